use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, Subcommand};
use privet_core::api::Nothing;
use privet_features::devices::{DevicesView, JoiningDevice, Left, NewDevice};

use super::printable;
use super::terminal::print_line;
use crate::link::Link;

#[derive(Subcommand)]
pub enum Devices {
    /// Start syncing through a folder, and print the invitation for your other devices
    Create(Place),
    /// Join with the invitation on standard input
    Join(Place),
    /// Print the invitation again
    Invite,
    /// Read the other devices' changes and write this one's
    Sync,
    /// List the devices
    List,
    /// Stop syncing, and remove this device's file
    Leave,
}

#[derive(Args)]
pub struct Place {
    /// A folder of its own, which a file-sync service carries
    folder: PathBuf,
    /// What your other devices call this one
    #[arg(long)]
    name: Option<String>,
}

impl Place {
    fn device(self) -> Result<NewDevice> {
        Ok(NewDevice { folder: std::path::absolute(self.folder)?, name: self.name.unwrap_or_default() })
    }
}

impl Devices {
    pub async fn run(self, link: &Link) -> Result<()> {
        match self {
            Self::Create(place) => {
                let invitation: String = link.call("devices_create", place.device()?).await?;
                eprintln!("Give this to your own devices only: it opens your private topics and words.");
                print_line(invitation)
            }
            Self::Join(place) => {
                let joining =
                    JoiningDevice { device: place.device()?, invitation: super::terminal::read_invitation()? };
                list(link.call("devices_join", joining).await?)
            }
            Self::Invite => print_line(link.call::<String>("devices_invitation", Nothing {}).await?),
            Self::Sync => list(link.call("devices_sync", Nothing {}).await?),
            Self::List => list(link.call("devices", Nothing {}).await?),
            Self::Leave => {
                if let Left { file_left: Some(file) } = link.call("devices_leave", Nothing {}).await? {
                    eprintln!("The folder is out of reach. Delete {} from it yourself.", file.display());
                }
                Ok(())
            }
        }
    }
}

fn list(view: Option<DevicesView>) -> Result<()> {
    let Some(view) = view else {
        eprintln!("This device syncs with no other.");
        return Ok(());
    };
    view.notes.iter().for_each(|note| eprintln!("{}", printable(note)));
    print_line(format!("{} (this device)", printable(&view.name)))?;
    view.others.iter().try_for_each(|device| print_line(printable(&device.name)))
}
