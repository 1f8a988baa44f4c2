//! What `config.toml` may hold.

mod config;
mod entering;
mod file;
mod legibility;
mod mistakes;

use std::path::Path;

use jiff::{SignedDuration, Timestamp};
use privet_classify::Model;
use privet_model::Site;
use privet_model::query::{Filters, Lens};
use privet_outbound::{EngineSettings, Proxy};
use privet_privacy::{Generalizer, Policy};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use config::{Config, SettingsPatch};
pub use file::FILE;
pub use legibility::{LegibilitySettings, Translator};

use crate::{Error, Result};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub port: u16,
    /// For all that Privet itself sends.
    pub proxy: Option<String>,
    pub encoder: Model,
    pub privacy: PrivacySettings,
    /// The filters that a search starts with.
    pub search: Filters,
    pub results: ResultSettings,
    pub desktop: DesktopSettings,
    pub browser: BrowserSettings,
    pub legibility: LegibilitySettings,
    pub engines: Vec<EngineSettings>,
    pub lenses: Vec<Lens>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
pub struct PrivacySettings {
    pub hints: Hints,
    /// From 0, which allows no hint, to 4, the most helpful.
    pub level: u8,
    pub generalizer: Generalizer,
    pub private_queries: PrivateRoute,
    pub store_private: bool,
    /// 0 keeps everything.
    pub retention_days: u16,
}

/// What becomes of a hint for an engine that is not trusted.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Hints {
    Offer,
    Send,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
pub struct ResultSettings {
    pub order: Order,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Order {
    #[default]
    Personal,
    Engines,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum PrivateRoute {
    OneEngine,
    Ask,
    Proxy,
    Local,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
pub struct DesktopSettings {
    pub start_at_login: bool,
    /// Such as `Ctrl+Alt+Space`; empty for none.
    pub shortcut: String,
    pub close_to_tray: bool,
}

/// The `[browser]` table of `config.toml`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
pub struct BrowserSettings {
    /// The only sites whose pages the proxy changes.
    pub sites: Vec<Site>,
    /// Whether it may do so inside HTTPS, once the user has installed its authority.
    pub https: bool,
    /// Signed-in sites whose text is kept all the same.
    pub full_text: Vec<Site>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            port: 7483,
            proxy: None,
            encoder: Model::default(),
            privacy: PrivacySettings::default(),
            search: Filters::default(),
            results: ResultSettings::default(),
            desktop: DesktopSettings::default(),
            browser: BrowserSettings::default(),
            legibility: LegibilitySettings::default(),
            engines: EngineSettings::defaults(),
            lenses: Lens::defaults(),
        }
    }
}

impl Default for PrivacySettings {
    fn default() -> Self {
        Self {
            hints: Hints::Offer,
            level: Policy::DEFAULT_LEVEL,
            generalizer: Generalizer::default(),
            private_queries: PrivateRoute::OneEngine,
            store_private: true,
            retention_days: 0,
        }
    }
}

impl Settings {
    pub fn read(folder: &Path) -> Result<Self> {
        file::read(folder)
    }

    pub fn proxy(&self) -> Result<Option<Proxy>> {
        let given = self.proxy.as_deref().filter(|proxy| !proxy.trim().is_empty());
        given.map(Proxy::parse).transpose().map_err(Error::invalid)
    }

    pub fn policy(&self) -> Policy {
        Policy { generalizer: self.privacy.generalizer, ..Policy::for_level(self.privacy.level) }
    }

    /// Without asking.
    pub fn sends_hints_to(&self, engine: &EngineSettings) -> bool {
        engine.is_trusted() || self.privacy.hints == Hints::Send
    }

    /// Anything older is past the retention period.
    pub fn oldest_kept(&self, now: Timestamp) -> Timestamp {
        match self.privacy.retention_days {
            0 => Timestamp::MIN,
            days => now - SignedDuration::from_hours(24 * i64::from(days)),
        }
    }

    fn check(&self) -> Result<()> {
        if self.privacy.level > Policy::HIGHEST_LEVEL {
            return Err(Error::invalid(format!("`privacy.level` must be from 0 to {}", Policy::HIGHEST_LEVEL)));
        }
        self.proxy()?;
        self.legibility.check()?;
        Lens::check_all(&self.lenses).map_err(Error::Invalid)?;
        self.search
            .check()
            .and_then(|()| self.engines.iter().try_for_each(EngineSettings::check))
            .map_err(Error::Invalid)
    }
}
