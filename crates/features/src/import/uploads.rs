//! A file picked in the window or a browser, which knows its content but not its path. It arrives in parts.

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use parking_lot::Mutex;
use privet_profile::{Error, Result};
use privet_store::files::scratch_file;
use serde::Deserialize;
use tempfile::NamedTempFile;
use ts_rs::TS;

use super::{ImportReport, Importer, Source};

/// In bytes.
const LARGEST_UPLOAD: u64 = 2 << 30;

/// One at a time: a new upload takes the place of one that was given up.
#[derive(Default)]
pub(super) struct Uploads(Mutex<(u32, Option<NamedTempFile>)>);

impl Uploads {
    pub fn clear(&self) {
        self.0.lock().1 = None;
    }
}

#[derive(Deserialize, TS)]
pub struct UploadPart {
    /// What the first part gave back.
    upload: Option<u32>,
    base64: String,
}

#[derive(Deserialize, TS)]
pub struct UploadedFile {
    upload: u32,
    name: String,
}

fn gone() -> Error {
    Error::NotFound("the upload was interrupted; pick the file again".into())
}

impl Importer {
    pub fn upload_part(&self, part: UploadPart) -> Result<u32> {
        let bytes = BASE64_STANDARD.decode(part.base64).map_err(|_| Error::invalid("the part is not in base64"))?;
        let (number, kept) = &mut *self.uploads.0.lock();
        let mut file = match part.upload {
            Some(upload) => kept.take_if(|_| upload == *number).ok_or_else(gone)?,
            None => scratch_file(self.profile.folder.path()).inspect(|_| *number += 1)?,
        };
        if file.as_file().metadata()?.len() + bytes.len() as u64 > LARGEST_UPLOAD {
            return Err(Error::invalid(format!(
                "the file is larger than {} GB; type its path instead",
                LARGEST_UPLOAD >> 30
            )));
        }
        file.write_all(&bytes)?;
        *kept = Some(file);
        Ok(*number)
    }

    /// The file is deleted when it is dropped.
    pub fn take_upload(&self, upload: u32) -> Result<NamedTempFile> {
        let (number, kept) = &mut *self.uploads.0.lock();
        kept.take_if(|_| upload == *number).ok_or_else(gone)
    }

    pub fn import_upload(&self, UploadedFile { upload, name }: UploadedFile) -> Result<ImportReport> {
        let file = self.take_upload(upload)?;
        let _turn = self.turn.lock();
        self.import_whole(Source::Upload { name, copy: file }, None)
    }
}
