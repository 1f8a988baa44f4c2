use std::path::{Path, PathBuf};

use privet_model::message::{aside, file_trouble};

#[derive(Debug, thiserror::Error)]
pub enum ClassifyError {
    #[error("the language model's file {} cannot be used: {}", path.display(), file_trouble(cause))]
    Unreadable { path: PathBuf, cause: std::io::Error },
    #[error("the language model's file {} is damaged{}; delete it and download it again", path.display(), aside(cause))]
    Damaged { path: PathBuf, cause: String },
    #[error("the language model could not start{}; close some programs and start Privet again", aside(.0))]
    Threads(#[from] rayon::ThreadPoolBuildError),
    #[error("the list of topics could not be prepared{}; start Privet again", aside(.0))]
    Index(#[from] tantivy::TantivyError),
}

impl ClassifyError {
    pub(crate) fn unreadable(path: &Path, cause: std::io::Error) -> Self {
        Self::Unreadable { path: path.into(), cause }
    }

    pub(crate) fn damaged(path: &Path, cause: impl ToString) -> Self {
        Self::Damaged { path: path.into(), cause: cause.to_string() }
    }
}
