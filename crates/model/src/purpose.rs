//! Why something left the machine, as the ledger records it.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Purpose {
    Search,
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
