//! A folder that some file-sync service carries, in which each member keeps one file encrypted with `age`.
//!
//! Nobody writes another's file, so there is nothing to merge and no protocol. The service may deliver a file late,
//! in part or twice: whatever cannot be read whole is skipped, with the reason.

mod keys;
#[cfg(test)]
mod tests;

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::marker::PhantomData;
use std::path::PathBuf;
use std::time::UNIX_EPOCH;

use privet_model::message::{aside, file_trouble};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

pub use keys::{FolderKey, Pseudonym};

/// The size of one member's file.
pub const LARGEST_FILE: u64 = 8 << 20;
/// The members whose files are read.
pub const MOST_MEMBERS: usize = 128;
const RESERVED: &str = ".privet-reserved";
const MOST_ENTRIES: usize = 4096;
const EXTENSION: &str = "age";

/// What the files of a folder hold.
pub trait Content: Serialize + DeserializeOwned {
    /// Keeps one use of a folder from reading the files of another.
    const KIND: &'static str;
    /// Files of a higher version are skipped.
    const VERSION: u32;
}

#[derive(Debug, thiserror::Error)]
pub enum SealedError {
    #[error("the invitation holds no key; paste all of it")]
    NoKey,
    #[error("the key in the invitation is cut short or mistyped; copy it again")]
    DamagedKey,
    #[error("the synced folder cannot be used: {}", file_trouble(.0))]
    Folder(#[from] io::Error),
    #[error("the synced folder holds more than {MOST_ENTRIES} files; give Privet a folder of its own")]
    Crowded,
    #[error("the file to write would be larger than {} MiB", LARGEST_FILE >> 20)]
    TooLarge,
    #[error("the file could not be written{}; try again", aside(.0))]
    Encode(#[from] serde_json::Error),
    #[error("the file could not be encrypted{}; try again", aside(.0))]
    Encrypt(#[from] age::EncryptError),
}

/// Why a file was not read.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Flaw {
    #[error("it is half-synced or damaged")]
    Incomplete,
    #[error("it is larger than {} MiB", LARGEST_FILE >> 20)]
    Oversized,
    #[error("it is a conflicting copy of a member's file")]
    Conflict,
    #[error("it is not a member's file")]
    Foreign,
    #[error("it was written with another invitation")]
    OtherKey,
    #[error("it was written by a newer Privet")]
    Newer,
    #[error("its content is not in the expected form")]
    Malformed,
    #[error("it cannot be opened ({0})")]
    Unreadable(io::ErrorKind),
    #[error("the folder already has {MOST_MEMBERS} members")]
    Surplus,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("Skipped {file:?}: {flaw}.")]
pub struct Skipped {
    pub file: String,
    pub flaw: Flaw,
}

/// A member's file, not yet opened.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Entry {
    pub member: Pseudonym,
    /// Changes whenever the file does, so that a caller who keeps it can leave the file unread.
    pub stamp: String,
}

#[derive(Serialize, Deserialize)]
struct Envelope<'a, C> {
    kind: &'a str,
    version: u32,
    member: Pseudonym,
    content: C,
}

pub struct SealedFolder<C> {
    path: PathBuf,
    key: FolderKey,
    me: Pseudonym,
    content: PhantomData<fn() -> C>,
}

/// This member's next file. It exists so that the ledger can be written before the folder is.
pub struct Pending<'a, C> {
    folder: &'a SealedFolder<C>,
    sealed: Vec<u8>,
}

impl<C: Content> SealedFolder<C> {
    pub fn new(path: impl Into<PathBuf>, key: FolderKey, me: Pseudonym) -> Self {
        Self { path: path.into(), key, me, content: PhantomData }
    }

    /// `None` when this member's file already holds the content.
    pub fn prepare(&self, content: &C) -> Result<Option<Pending<'_, C>>, SealedError> {
        let envelope = Envelope { kind: C::KIND, version: C::VERSION, member: self.me.clone(), content };
        let plain = serde_json::to_vec(&envelope)?;
        if self.decrypt(&self.me).is_ok_and(|written| written == plain) {
            return Ok(None);
        }
        let sealed = age::encrypt(&self.key.0.to_public(), &plain)?;
        if sealed.len() as u64 > LARGEST_FILE {
            return Err(SealedError::TooLarge);
        }
        Ok(Some(Pending { folder: self, sealed }))
    }

    /// Claims a folder in which no member has written yet, with an empty file. Gives false if it is claimed already.
    pub fn reserve(&self) -> Result<bool, SealedError> {
        match File::create_new(self.path.join(RESERVED)) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
            outcome => Ok(outcome.map(|_| true)?),
        }
    }

    /// Once a member's file shows that the folder is taken, or its founder has left.
    pub fn end_reservation(&self) {
        let _ = fs::remove_file(self.path.join(RESERVED));
    }

    /// Whether this member's file is there. The folder of a drive that is not mounted may well exist, but is empty.
    pub fn is_in_reach(&self) -> bool {
        self.path.join(file_name(&self.me)).exists()
    }

    /// Removes this member's file, and the copies that the sync service made of it.
    pub fn leave(&self) -> Result<(), SealedError> {
        self.remove_own(|_| true)
    }

    fn remove_own(&self, is_meant: impl Fn(&str) -> bool) -> Result<(), SealedError> {
        for name in self.names()?.iter().filter(|name| name.starts_with(self.me.as_str()) && is_meant(name)) {
            fs::remove_file(self.path.join(name))?;
        }
        Ok(())
    }

    /// The other members' files, by name. `known` members keep their places when there are too many.
    pub fn list(&self, known: impl Fn(&Pseudonym) -> bool) -> Result<(Vec<Entry>, Vec<Skipped>), SealedError> {
        let (mut entries, mut skipped) = (Vec::new(), Vec::new());
        for file in self.names()? {
            match self.entry(&file) {
                Ok(entry) if entry.member == self.me => {}
                Ok(entry) => entries.push(entry),
                Err(flaw) => skipped.push(Skipped { file, flaw }),
            }
        }
        entries.sort_by_key(|entry| !known(&entry.member));
        let surplus = entries.split_off(entries.len().min(MOST_MEMBERS - 1));
        skipped.extend(surplus.iter().map(|entry| Skipped { file: file_name(&entry.member), flaw: Flaw::Surplus }));
        entries.sort_by(|a, b| a.member.cmp(&b.member));
        Ok((entries, skipped))
    }

    pub fn read(&self, member: &Pseudonym) -> Result<C, Skipped> {
        self.decrypt(member)
            .and_then(|plain| Self::unwrap(&plain, member))
            .map_err(|flaw| Skipped { file: file_name(member), flaw })
    }

    fn unwrap(plain: &[u8], member: &Pseudonym) -> Result<C, Flaw> {
        let envelope: Envelope<&RawValue> = serde_json::from_slice(plain).map_err(|_| Flaw::Malformed)?;
        match envelope {
            Envelope { kind, .. } if kind != C::KIND => Err(Flaw::Foreign),
            Envelope { version, .. } if version > C::VERSION => Err(Flaw::Newer),
            Envelope { member: writer, .. } if writer != *member => Err(Flaw::Conflict),
            Envelope { content, .. } => serde_json::from_str(content.get()).map_err(|_| Flaw::Malformed),
        }
    }

    fn decrypt(&self, member: &Pseudonym) -> Result<Vec<u8>, Flaw> {
        let name = file_name(member);
        self.entry(&name)?;
        let mut sealed = Vec::new();
        let read = File::open(self.path.join(name)).and_then(|file| file.take(LARGEST_FILE).read_to_end(&mut sealed));
        read.map_err(|error| Flaw::Unreadable(error.kind()))?;
        age::decrypt(&self.key.0, &sealed).map_err(|error| match error {
            age::DecryptError::NoMatchingKeys => Flaw::OtherKey,
            _ => Flaw::Incomplete,
        })
    }

    fn entry(&self, file: &str) -> Result<Entry, Flaw> {
        let stem = file.strip_suffix(EXTENSION).and_then(|rest| rest.strip_suffix('.')).ok_or(Flaw::Foreign)?;
        let Some(member) = Pseudonym::parse(stem) else {
            // Sync services name a conflicting copy after its original.
            let original = stem.split(|c: char| !c.is_ascii_alphanumeric()).next().and_then(Pseudonym::parse);
            return Err(if original.is_some() { Flaw::Conflict } else { Flaw::Foreign });
        };
        let about = fs::symlink_metadata(self.path.join(file)).map_err(|error| Flaw::Unreadable(error.kind()))?;
        if !about.is_file() {
            return Err(Flaw::Foreign);
        }
        if about.len() > LARGEST_FILE {
            return Err(Flaw::Oversized);
        }
        let modified = about.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
        Ok(Entry { member, stamp: format!("{}@{}", about.len(), modified.unwrap_or_default().as_nanos()) })
    }

    /// Sorted, without the hidden files that sync services and file managers keep for themselves.
    fn names(&self) -> Result<Vec<String>, SealedError> {
        let entries = fs::read_dir(&self.path)?.take(MOST_ENTRIES + 1).collect::<Result<Vec<_>, _>>()?;
        if entries.len() > MOST_ENTRIES {
            return Err(SealedError::Crowded);
        }
        let mut names: Vec<_> = entries.iter().map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
        names.retain(|name| !name.starts_with(['.', '~']) && !name.eq_ignore_ascii_case("desktop.ini"));
        names.sort();
        Ok(names)
    }
}

impl<C: Content> Pending<'_, C> {
    /// Others see the old file or the new one, never a part. Conflicting copies go, since they hold what was taken out.
    pub fn write(self) -> Result<(), SealedError> {
        let mut file = tempfile::Builder::new().prefix(".privet-").suffix(".tmp").tempfile_in(&self.folder.path)?;
        // The service may run under another account, and the content is encrypted. Some drives have no permissions.
        #[cfg(unix)]
        let _ = file.as_file().set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o644));
        file.write_all(&self.sealed)?;
        file.as_file().sync_all()?;
        let name = file_name(&self.folder.me);
        file.persist(self.folder.path.join(&name)).map_err(|failed| failed.error)?;
        self.folder.end_reservation();
        self.folder.remove_own(|copy| copy != name)
    }
}

pub fn file_name(member: &Pseudonym) -> String {
    format!("{member}.{EXTENSION}")
}
