//! One encrypted file that holds everything: the database with the settings inside, compressed, under `age`.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

use age::secrecy::SecretString;
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use rusqlite::Connection;
use tempfile::NamedTempFile;

use crate::decisions::choices;
use crate::{DatedChoice, Result, Store, StoreError, files, meta, open, set_meta, transact};

const LARGEST_DATABASE: u64 = 32 << 30;
/// The logarithm of scrypt's cost, as in the `age` program. The library would go by how busy the machine is just now.
const WORK_FACTOR: u8 = 18;
const SETTINGS: &str = "backed_up_settings";

/// A backup, decrypted and checked.
pub struct OpenBackup {
    /// The text of its `config.toml`.
    pub settings: String,
    pub choices: Vec<DatedChoice>,
    pub(crate) db: Connection,
    _file: NamedTempFile,
}

impl Store {
    /// Finish any forget first. Pairings and circles stay out: they belong to this machine's browsers and folders.
    pub fn write_backup(&self, to: &Path, passphrase: &str, settings: &str) -> Result<()> {
        let snapshot = files::scratch_file(&self.folder)?;
        self.read(|db| Ok(db.execute("VACUUM INTO ?", [snapshot.path().to_string_lossy()])?))?;
        transact(&mut open::connect(snapshot.path())?, |db| {
            db.execute_batch("DELETE FROM credentials; DELETE FROM circles; DELETE FROM device_pairing")?;
            set_meta(db, SETTINGS, settings)
        })?;
        files::replace_with(to, |file| {
            let mut recipient = age::scrypt::Recipient::new(SecretString::from(passphrase));
            recipient.set_work_factor(WORK_FACTOR);
            let encryptor = age::Encryptor::with_recipients(std::iter::once(&recipient as _));
            let sealed = encryptor.map_err(io::Error::other)?.wrap_output(file)?;
            let mut packed = GzEncoder::new(sealed, Compression::fast());
            io::copy(&mut File::open(snapshot.path())?, &mut packed)?;
            packed.finish()?.finish()?;
            Ok(())
        })
    }

    pub fn open_backup(&self, from: &Path, passphrase: &str) -> Result<OpenBackup> {
        let mut staged = files::scratch_file(&self.folder)?;
        unseal(from, passphrase, staged.as_file_mut())?;
        let mut db = open::connect(staged.path()).map_err(|_| StoreError::NotABackup)?;
        open::check_integrity(&db).map_err(|_| StoreError::NotABackup)?;
        let settings: String = meta(&db, SETTINGS).ok().flatten().ok_or(StoreError::NotABackup)?;
        open::upgrade_to_current(&mut db)?;
        Ok(OpenBackup { settings, choices: choices(&db)?, db, _file: staged })
    }
}

fn unseal(from: &Path, passphrase: &str, to: &mut File) -> Result<()> {
    let sealed = age::Decryptor::new_buffered(BufReader::new(File::open(from)?)).map_err(|_| StoreError::NotABackup)?;
    let mut identity = age::scrypt::Identity::new(SecretString::from(passphrase));
    // Version 0.1.0 chose the cost by the speed of the machine.
    identity.set_max_work_factor(22);
    let packed = sealed.decrypt(std::iter::once(&identity as _)).map_err(|_| StoreError::WrongPassphrase)?;
    match io::copy(&mut GzDecoder::new(packed).take(LARGEST_DATABASE), to).map_err(StoreError::from) {
        Err(StoreError::Io(_)) => Err(StoreError::NotABackup),
        outcome => outcome.map(drop),
    }
}
