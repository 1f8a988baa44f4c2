//! Two real Syncthing instances that know each other's loopback address, and talk to nothing else.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use crate::support::free_port;

/// Killed when dropped.
pub struct Syncthing {
    pub folder: PathBuf,
    child: Child,
}

impl Drop for Syncthing {
    fn drop(&mut self) {
        let _ = (self.child.kill(), self.child.wait());
    }
}

impl Syncthing {
    /// It carries nothing meanwhile, as on a laptop that is off the network.
    pub fn while_away(&self, work: impl FnOnce()) {
        let signal = |name: &str| {
            assert!(Command::new("kill").args([name, &self.child.id().to_string()]).status().unwrap().success())
        };
        signal("-STOP");
        work();
        signal("-CONT");
    }
}

fn syncthing(action: &str, scratch: &Path) -> Command {
    let mut command = Command::new("syncthing");
    // STMONITORED keeps it one process, which dropping can end.
    command.arg(action).arg("--home").arg(scratch.join("syncthing")).env("HOME", scratch).env("STMONITORED", "yes");
    command.stdout(Stdio::null());
    command
}

/// Each lives in one of the scratch folders.
pub fn pair(scratches: [&Path; 2]) -> [Syncthing; 2] {
    let peers = scratches.map(|scratch| {
        let made = syncthing("generate", scratch).arg("--no-default-folder").stderr(Stdio::null()).status();
        assert!(made.expect("syncthing is installed").success());
        let generated = fs::read_to_string(scratch.join("syncthing/config.xml")).unwrap();
        let id = generated.split("<device id=\"").nth(1).unwrap().split('"').next().unwrap().to_owned();
        (id, format!("tcp://127.0.0.1:{}", free_port()))
    });
    [0, 1].map(|me| {
        let folder = scratches[me].join("club");
        fs::create_dir_all(folder.join(".stfolder")).unwrap();
        fs::write(scratches[me].join("syncthing/config.xml"), config(&folder, &peers, &peers[me].1)).unwrap();
        let child = syncthing("serve", scratches[me]).args(["--no-browser", "--no-restart", "--no-upgrade"]).spawn();
        Syncthing { folder, child: child.unwrap() }
    })
}

/// By default Syncthing stops when under 1% of the disk is free, which on a large disk is gigabytes.
fn config(folder: &Path, peers: &[(String, String); 2], listen: &str) -> String {
    let devices =
        peers.each_ref().map(|(id, at)| format!("<device id='{id}'><address>{at}</address></device>")).concat();
    let sharers = peers.each_ref().map(|(id, _)| format!("<device id='{id}'/>")).concat();
    format!(
        "<configuration version='36'>
          <folder id='club' path='{}' rescanIntervalS='1' fsWatcherEnabled='false'>
            {sharers}<minDiskFree unit='MB'>10</minDiskFree>
          </folder>
          {devices}
          <gui enabled='false'/>
          <options>
            <listenAddress>{listen}</listenAddress>
            <globalAnnounceEnabled>false</globalAnnounceEnabled>
            <localAnnounceEnabled>false</localAnnounceEnabled>
            <relaysEnabled>false</relaysEnabled>
            <natEnabled>false</natEnabled>
            <stunKeepaliveStartS>0</stunKeepaliveStartS>
            <urAccepted>-1</urAccepted>
            <crashReportingEnabled>false</crashReportingEnabled>
            <autoUpgradeIntervalH>0</autoUpgradeIntervalH>
            <minHomeDiskFree unit='MB'>10</minHomeDiskFree>
            <reconnectionIntervalS>5</reconnectionIntervalS>
          </options>
        </configuration>",
        folder.display()
    )
}
