use std::io::IsTerminal;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use privet_profile::backup::{BackupRequest, LeftOut, LeftOutBecause, RestoreRequest, Restored};
use privet_store::Counted;

use super::forget_lists::{SENT, counted, enumerated};
use super::terminal::{InputLines, confirm, printable};
use crate::link::Link;

#[derive(Args)]
#[command(after_help = "The passphrase is asked for on a terminal, and is otherwise the first line of standard input.")]
pub struct BackupFile {
    file: PathBuf,
}

#[derive(Args)]
pub struct Restore {
    #[command(flatten)]
    backup: BackupFile,
    /// Also bring back the visits that you have forgotten here
    #[arg(long)]
    bring_back: bool,
    /// Also take over the choices that make something public that is private here
    #[arg(long)]
    take_marks_off: bool,
}

impl Restore {
    pub async fn run(self, link: &Link) -> Result<()> {
        let (backup, take_marks_off) = (self.backup.request("Passphrase: ")?, self.take_marks_off);
        let restore = async |bring_back| {
            let request = RestoreRequest { backup: backup.clone(), bring_back, take_marks_off };
            let restored: Restored = link.call("restore", request).await?;
            eprintln!("{}", printable(&report(&restored).join("\n")));
            anyhow::Ok(restored.history.forgotten_visits)
        };
        let is_offered = restore(self.bring_back).await? > 0 && std::io::stdin().is_terminal();
        if is_offered && confirm("Bring the forgotten visits back now?")? {
            restore(true).await?;
        }
        Ok(())
    }
}

fn report(Restored { history, choices, choices_left_out, unapplied, without_private }: &Restored) -> Vec<String> {
    let visits = |count| counted(count, "visit", "visits");
    let restored = [
        Counted::new(history.visits, ("visit", "visits")),
        Counted::new(*choices, ("private topic or rule", "private topics and rules")),
        Counted::new(history.ledger_entries, SENT),
    ];
    let mut lines = vec![format!("Restored {}.", enumerated(restored.iter().chain(&history.others)))];
    for (count, why) in [
        (history.known_visits, "Here already"),
        (history.expired_visits, "Left out as older than `privacy.retention_days`"),
        (history.private_visits, "Left out as private"),
        (history.forgotten_visits, "Left out since you forgot them here (--bring-back restores them)"),
    ] {
        lines.extend((count > 0).then(|| format!("{why}: {}.", visits(count))));
    }
    for LeftOut { because, topics, count } in choices_left_out {
        let why = match because {
            LeftOutBecause::HidesLess => "they would make something public (--take-marks-off applies them)",
            LeftOutBecause::ChosenHere => "you have chosen otherwise here",
            LeftOutBecause::Unusable => "this version cannot use them",
        };
        let topics = if topics.is_empty() { String::new() } else { format!(", among them {}", topics.join(", ")) };
        lines.push(format!(
            "Left out since {why}: {}{topics}.",
            counted(*count, "private topic or rule", "private topics and rules")
        ));
    }
    for (count, what) in [
        (history.forgets, "that now keep later imports out here too"),
        (history.declined_forgets, "that were left out, since they cover something that is here"),
    ] {
        lines.extend((count > 0).then(|| format!("The backup's forgets and pauses {what}: {count}.")));
    }
    if !unapplied.is_empty() {
        lines
            .push(format!("These settings stay as they are here, and differ in the backup: {}.", unapplied.join(", ")));
    }
    if *without_private {
        lines.push("The backup's private pages were left out, since `privacy.store_private` is false.".into());
    }
    lines
}

impl BackupFile {
    pub async fn write(self, link: &Link) -> Result<()> {
        let request = self.request("Passphrase: ")?;
        if std::io::stdin().is_terminal() {
            ensure!(self.request("Once more: ")?.passphrase == request.passphrase, "the passphrases differ");
        }
        link.call::<()>("back_up", request).await?;
        eprintln!("Wrote {}. Without the passphrase nobody can open it, you included.", self.file.display());
        Ok(())
    }

    fn request(&self, prompt: &str) -> Result<BackupRequest> {
        let passphrase = match std::io::stdin().is_terminal() {
            true => rpassword::prompt_password(prompt)?,
            false => InputLines::new().batch(1)?.unwrap_or_default().concat(),
        };
        Ok(BackupRequest { file: std::path::absolute(&self.file)?.to_string_lossy().into(), passphrase })
    }
}
