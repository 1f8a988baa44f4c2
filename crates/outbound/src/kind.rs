//! The kinds of engine, as people choose among them.

use privet_model::query::Category;
use privet_privacy::Channel;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum EngineKind {
    Duckduckgo,
    Brave,
    Wikipedia,
    Mwmbl,
    BraveApi,
    Kagi,
    Marginalia,
    #[serde(alias = "searx")]
    Searxng,
    /// Any site with an OpenSearch description.
    Description,
    /// An OpenSearch or Elasticsearch cluster.
    #[serde(alias = "elasticsearch")]
    Opensearch,
    /// The embedded engine, over the folder in `path`.
    Local,
}

impl EngineKind {
    pub const ALL: [Self; 11] = [
        Self::Duckduckgo,
        Self::Brave,
        Self::Wikipedia,
        Self::Mwmbl,
        Self::BraveApi,
        Self::Kagi,
        Self::Marginalia,
        Self::Searxng,
        Self::Description,
        Self::Opensearch,
        Self::Local,
    ];

    /// As written in `config.toml`.
    pub fn name(self) -> &'static str {
        self.names().0
    }

    /// As shown to people.
    pub fn title(self) -> &'static str {
        self.names().1
    }

    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Duckduckgo => ("duckduckgo", "DuckDuckGo"),
            Self::Brave => ("brave", "Brave"),
            Self::Wikipedia => ("wikipedia", "Wikipedia"),
            Self::Mwmbl => ("mwmbl", "Mwmbl"),
            Self::BraveApi => ("brave-api", "Brave Search API"),
            Self::Kagi => ("kagi", "Kagi API"),
            Self::Marginalia => ("marginalia", "Marginalia"),
            Self::Searxng => ("searxng", "SearXNG"),
            Self::Description => ("description", "A site with an OpenSearch description"),
            Self::Opensearch => ("opensearch", "OpenSearch or Elasticsearch cluster"),
            Self::Local => ("local", "A folder on this machine"),
        }
    }

    /// The keys of [`EngineSettings`] that this kind cannot do without.
    pub fn needs(self) -> &'static [&'static str] {
        match self {
            Self::BraveApi | Self::Kagi => &["key"],
            Self::Searxng | Self::Description => &["url"],
            Self::Opensearch => &["url", "index"],
            Self::Local => &["path"],
            _ => &[],
        }
    }

    /// The other keys that a form should offer for this kind.
    pub fn takes(self) -> &'static [&'static str] {
        match self {
            Self::Wikipedia => &["url"],
            Self::Marginalia | Self::Searxng | Self::Description => &["key"],
            Self::Opensearch => &["key", "url_field", "title_field", "content_field"],
            _ => &[],
        }
    }

    /// Whether Privet can get results of this category from it.
    pub fn has(self, category: Category) -> bool {
        match self {
            Self::Searxng | Self::BraveApi | Self::Kagi => true,
            Self::Wikipedia => matches!(category, Category::General | Category::Images),
            _ => category == Category::General,
        }
    }

    /// It covers the whole web, and takes `site:a OR site:b`.
    pub fn is_broad(self) -> bool {
        matches!(self, Self::Duckduckgo | Self::Brave | Self::BraveApi | Self::Kagi | Self::Searxng)
    }

    pub(crate) fn has_small_index(self) -> bool {
        matches!(self, Self::Wikipedia | Self::Mwmbl | Self::Marginalia)
    }

    /// How the engine takes a hint. Small indexes that need every word to match would only lose results to one.
    pub fn channel(self) -> Option<Channel> {
        match self {
            _ if self.has_small_index() => None,
            Self::Opensearch | Self::Local => Some(Channel::Boosts),
            _ => Some(Channel::Words),
        }
    }

    pub fn sees(self) -> &'static str {
        match self {
            Self::Duckduckgo | Self::Brave | Self::Description => {
                "Sees your query, any hint that you allow, and your network address unless you set a proxy."
            }
            Self::Wikipedia | Self::Marginalia => {
                "Sees your query, and your network address unless you set a proxy. It never gets a hint."
            }
            Self::Mwmbl => {
                "Sees your query, which it may pass on to Wikipedia, and your network address unless you set a proxy."
            }
            Self::BraveApi | Self::Kagi => {
                "Sees your query and any hint that you allow. The key ties them to your account, even through a proxy."
            }
            Self::Searxng => {
                "Sees your query and any hint that you allow, and passes them to its engines from its own address."
            }
            Self::Opensearch => {
                "Sees your query, and any hint that you allow, of up to five topics. Its owner can log them."
            }
            Self::Local => "Runs on this machine. Nothing leaves it.",
        }
    }
}
