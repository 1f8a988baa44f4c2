use std::io::IsTerminal;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use privet_profile::backup::{BackupRequest, Restored};

use super::terminal::InputLines;
use crate::link::Link;

#[derive(Args)]
#[command(after_help = "The passphrase is asked for on a terminal, and is otherwise the first line of standard input.")]
pub struct BackupFile {
    file: PathBuf,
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

    pub async fn restore(self, link: &Link) -> Result<()> {
        let Restored { unapplied, without_private } = link.call("restore", self.request("Passphrase: ")?).await?;
        eprintln!("Restored.");
        if !unapplied.is_empty() {
            eprintln!("These settings stay as they are here, and differ in the backup: {}.", unapplied.join(", "));
        }
        if without_private {
            eprintln!("The backup's private pages were left out, since `privacy.store_private` is false.");
        }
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
