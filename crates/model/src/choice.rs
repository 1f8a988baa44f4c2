//! Everything that the user decides by hand. One type serves storing, undo, backups and syncing devices.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Address, Site};

/// Names a page in any data folder without spelling out its address.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
#[serde(try_from = "String", into = "String")]
#[ts(type = "string")]
pub struct Fingerprint(pub i64);

impl Fingerprint {
    /// Of an address that is already [`Address::without_secrets`].
    pub fn of(address: &Address) -> Self {
        Self::from_hash(blake3::hash(address.key().as_bytes()))
    }

    pub fn from_hash(hash: blake3::Hash) -> Self {
        Self(i64::from_le_bytes(std::array::from_fn(|i| hash.as_bytes()[i])))
    }
}

impl TryFrom<String> for Fingerprint {
    type Error = std::num::ParseIntError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        u64::from_str_radix(&text, 16).map(|bits| Self(bits.cast_signed()))
    }
}

impl From<Fingerprint> for String {
    fn from(fingerprint: Fingerprint) -> Self {
        format!("{:016x}", fingerprint.0)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum SitePrivacy {
    /// Judged by its topics, although its address looks like mail, banking or an intranet.
    Ordinary,
    Private,
    /// Nothing more is stored from it, and what was stored is private.
    NeverLearn,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum SiteRank {
    Block,
    Lower,
    Raise,
    Pin,
}

/// What Privet does about text that it has learned is hard to read.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum LegibilityMode {
    Off,
    Ask,
    Automatic,
}

/// Something that makes pages private.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum PrivacyRule {
    Site(String),
    /// The address looks like mail, banking or an intranet.
    PersonalSite,
    Word(String),
    OwnTopic(String),
    /// By the topic's lasting id.
    Mark(String),
}

impl PrivacyRule {
    pub fn is_about_site(&self) -> bool {
        matches!(self, Self::Site(_) | Self::PersonalSite)
    }
}

/// A subject and its setting. `None` and `false` mean the default.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Choice {
    /// By the topic's lasting id. A sensitivity of 0 takes a default or inherited mark off.
    Mark {
        topic: String,
        sensitivity: Option<f32>,
    },
    SitePrivacy {
        site: Site,
        privacy: Option<SitePrivacy>,
    },
    SiteRank {
        site: Site,
        rank: Option<SiteRank>,
        /// It was set on a private result, and would give that away.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        #[ts(as = "Option<bool>", optional)]
        private: bool,
    },
    /// For the results that a pattern matches, in uBlacklist's syntax. One that starts with `@` is an exception to the rank.
    PatternRank {
        pattern: String,
        rank: Option<SiteRank>,
    },
    PrivateWord {
        word: String,
        private: bool,
    },
    /// A private topic of the user's own, described by words or the titles of example pages.
    OwnTopic {
        name: String,
        examples: Option<Vec<String>>,
    },
    PrivatePage {
        page: Fingerprint,
        private: bool,
    },
    /// "This isn't private", of a page or a query. It holds against these rules alone.
    NotPrivatePage {
        page: Fingerprint,
        despite: Option<Vec<PrivacyRule>>,
    },
    NotPrivateSite {
        site: Site,
        despite: Option<Vec<PrivacyRule>>,
    },
    /// Corrects the classifier.
    PageTopic {
        page: Fingerprint,
        topic: Option<String>,
    },
    Bang {
        name: String,
        address: Option<String>,
    },
    SiteLegibility {
        site: Site,
        mode: Option<LegibilityMode>,
    },
    /// An entry of the user's glossary.
    Acronym {
        short: String,
        long: Option<String>,
    },
}

impl Choice {
    /// Equal for choices about the same thing.
    pub fn subject(&self) -> String {
        match self {
            Self::Mark { topic, .. } => format!("mark {topic}"),
            Self::SitePrivacy { site, .. } => format!("site_privacy {site}"),
            Self::SiteRank { site, .. } => format!("site_rank {site}"),
            Self::PatternRank { pattern, .. } => format!("pattern_rank {pattern}"),
            Self::PrivateWord { word, .. } => format!("private_word {word}"),
            Self::OwnTopic { name, .. } => format!("own_topic {name}"),
            Self::PrivatePage { page, .. } => format!("private_page {}", page.0),
            Self::NotPrivatePage { page, .. } => format!("not_private_page {}", page.0),
            Self::NotPrivateSite { site, .. } => format!("not_private_site {site}"),
            Self::PageTopic { page, .. } => format!("page_topic {}", page.0),
            Self::Bang { name, .. } => format!("bang {name}"),
            Self::SiteLegibility { site, .. } => format!("site_legibility {site}"),
            Self::Acronym { short, .. } => format!("acronym {short}"),
        }
    }

    /// The same subject at its default.
    pub fn cleared(&self) -> Self {
        let mut cleared = self.clone();
        match &mut cleared {
            Self::Mark { sensitivity, .. } => *sensitivity = None,
            Self::SitePrivacy { privacy, .. } => *privacy = None,
            Self::SiteRank { rank, private, .. } => (*rank, *private) = (None, false),
            Self::PatternRank { rank, .. } => *rank = None,
            Self::PrivateWord { private, .. } | Self::PrivatePage { private, .. } => *private = false,
            Self::NotPrivatePage { despite, .. } | Self::NotPrivateSite { despite, .. } => *despite = None,
            Self::OwnTopic { examples, .. } => *examples = None,
            Self::SiteLegibility { mode, .. } => *mode = None,
            Self::Acronym { long, .. } => *long = None,
            Self::PageTopic { topic: value, .. } | Self::Bang { address: value, .. } => *value = None,
        }
        cleared
    }
}
