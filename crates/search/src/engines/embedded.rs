//! The engine over a folder on this machine. It is told no more than any other, and is in the ledger like them.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use privet_model::query::Operators;
use privet_outbound::{EngineSettings, Failure, FailureKind, Ledger, Outgoing, Purpose};
use privet_privacy::Hint;
use privet_profile::Result;
use privet_profile::folder::typed_path;
use privet_store::Library;

use super::{Found, Next};

const PAGE: usize = 20;
/// The folder is read again after this long.
const FRESH: Duration = Duration::from_secs(300);

pub(super) struct Embedded {
    label: String,
    folder: PathBuf,
    library: Mutex<Option<(Instant, Arc<Library>)>>,
}

fn failure(cause: impl ToString) -> Failure {
    Failure::new(FailureKind::Unreachable, cause.to_string())
}

impl Embedded {
    pub fn new(settings: &EngineSettings) -> Self {
        let folder = typed_path(settings.path.as_deref().unwrap_or_default());
        Self { label: settings.label(), folder, library: Mutex::default() }
    }

    pub fn library(&self) -> Result<Arc<Library>, Failure> {
        let mut kept = self.library.lock();
        if let Some((_, library)) = kept.as_ref().filter(|(built, _)| built.elapsed() < FRESH) {
            return Ok(library.clone());
        }
        if !self.folder.is_dir() {
            return Err(failure("cannot find its folder; check the folder in its settings (`path`)"));
        }
        let documents = privet_store::import::documents(&self.folder).filter_map(Result::ok).collect();
        let library = Arc::new(Library::build(documents).map_err(failure)?);
        *kept = Some((Instant::now(), library.clone()));
        Ok(library)
    }

    pub fn search(
        &self,
        ledger: &dyn Ledger,
        query: &str,
        hint: Option<&Hint>,
        start: usize,
    ) -> Result<Found, Failure> {
        let boosts = hint.map_or(&[][..], Hint::topics);
        let purpose = Purpose::of_search(hint.is_some(), start == 0);
        let topics = boosts.iter().map(|boost| boost.topic).collect();
        ledger
            .record(&Outgoing {
                recipient: self.label.clone(),
                purpose,
                text: query.into(),
                topics,
                filters: String::new(),
            })
            .map_err(failure)?;
        let boosts: Vec<_> = boosts.iter().map(|boost| (boost.words.as_str(), boost.weight)).collect();
        let ranks = start..start + PAGE + 1;
        let mut results =
            self.library()?.search(Operators::parse(query).plain_words(), &boosts, ranks).map_err(failure)?;
        let next = (results.len() > PAGE).then_some(Next::Embedded(start + PAGE));
        results.truncate(PAGE);
        Ok(Found { results, next, ..Found::default() })
    }
}
