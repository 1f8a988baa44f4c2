//! Why something left the machine, as the ledger records it.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Purpose {
    Search,
    /// Of the results of a plain query.
    FurtherPage,
    HintedSearch,
    EngineTest,
    Description,
    Download,
    Thumbnail,
    Watch,
    Translation,
    DeviceSync,
    Share,
}

impl Purpose {
    pub fn of_search(has_hint: bool, is_first_page: bool) -> Self {
        match (has_hint, is_first_page) {
            (true, _) => Self::HintedSearch,
            (false, true) => Self::Search,
            (false, false) => Self::FurtherPage,
        }
    }

    pub fn in_words(self) -> &'static str {
        match self {
            Self::Search => "Your search",
            Self::FurtherPage => "A further page of results",
            Self::HintedSearch => "Your search, with a hint",
            Self::EngineTest => "Test of the engine",
            Self::Description => "Reading an engine’s description",
            Self::Download => "Download",
            Self::Thumbnail => "Picture of a result",
            Self::Watch => "Check of a watched page",
            Self::Translation => "Translation",
            Self::DeviceSync => "Sync with your devices",
            Self::Share => "Share with a circle",
        }
    }
}
