//! Opens a data folder, and makes each part of the profile from those that it depends on.

use std::sync::Arc;

use privet_model::Clock;

use crate::backlog::Backlog;
use crate::backup::Backups;
use crate::choices::Choices;
use crate::clicks::HiddenClicks;
use crate::encoder::Encoder;
use crate::excerpts::Excerpts;
use crate::export::Exporter;
use crate::finding::Finder;
use crate::folder::HeldFolder;
use crate::forget::Eraser;
use crate::history::History;
use crate::learning::Learner;
use crate::ledger::Ledger;
use crate::ledger_view::LedgerView;
use crate::review::Review;
use crate::settings::Config;
use crate::topics::Topics;
use crate::upkeep::Upkeep;
use crate::{Profile, Result};

/// The parts of one person's profile. Whoever depends on some of them keeps those, and not the whole.
pub struct Person {
    pub upkeep: Arc<Upkeep>,
    pub config: Arc<Config>,
    pub profile: Arc<Profile>,
    pub ledger: Arc<Ledger>,
    pub encoder: Arc<Encoder>,
    pub backlog: Arc<Backlog>,
    pub learner: Arc<Learner>,
    pub clicks: Arc<HiddenClicks>,
    pub choices: Arc<Choices>,
    pub excerpts: Arc<Excerpts>,
    pub history: Arc<History>,
    pub finder: Arc<Finder>,
    pub eraser: Arc<Eraser>,
    pub backups: Arc<Backups>,
    pub topics: Topics,
    pub review: Review,
    pub exporter: Exporter,
    pub ledger_view: LedgerView,
}

impl Person {
    pub fn open(folder: HeldFolder, clock: Clock) -> Result<Self> {
        let upkeep = Arc::new(Upkeep::default());
        let config = Arc::new(Config::load(folder.path(), &upkeep)?);
        let profile = upkeep.subscribe(Profile::open(folder, clock, &upkeep)?);
        let ledger = Arc::new(Ledger::new(&profile));
        let encoder = Arc::new(Encoder::new(&profile, &config, &ledger, &upkeep));
        let backlog = upkeep.subscribe(Backlog::new(&profile, &encoder, &upkeep));
        let choices = Arc::new(Choices::new(&profile, &encoder));
        let excerpts = upkeep.subscribe(Excerpts::new(&profile, &config, &encoder));
        let eraser = upkeep.subscribe(Eraser::new(&profile, &config, &encoder, &backlog, &excerpts, &ledger, &upkeep));
        let history = Arc::new(History::new(&profile, &backlog));
        Ok(Self {
            learner: Arc::new(Learner::new(&profile, &config, &encoder, &backlog)),
            clicks: Arc::new(HiddenClicks::new(&profile)),
            finder: upkeep.subscribe(Finder::new(&profile, &encoder, &backlog, &history, &excerpts, &upkeep)),
            backups: upkeep
                .subscribe(Backups::new(&profile, &config, &encoder, &backlog, &excerpts, &choices, &eraser)),
            topics: Topics::new(&profile, &encoder, &choices),
            review: Review::new(&profile, &encoder, &backlog, &history, &choices),
            exporter: Exporter::new(&profile, &backlog),
            ledger_view: LedgerView::new(&profile, &ledger, &backlog, &excerpts),
            upkeep,
            config,
            profile,
            ledger,
            encoder,
            backlog,
            choices,
            excerpts,
            eraser,
            history,
        })
    }
}
