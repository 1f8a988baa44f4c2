//! One `[[engines]]` entry of `config.toml`.

use std::fmt;

use privet_model::Address;
use privet_privacy::Channel;
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use url::Url;

use crate::EngineKind;
use crate::client::web_url;

#[derive(Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct EngineSettings {
    pub kind: EngineKind,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Takes the place of the kind's own address.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub index: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    /// The fields of a cluster's documents, when they are not `url`, `title` and `content`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url_field: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title_field: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub content_field: Option<String>,
    /// How many seconds to wait for an answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timeout: Option<f64>,
    /// It gets hints without the user being asked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trusted: Option<bool>,
    #[serde(default = "yes")]
    pub enabled: bool,
}

fn yes() -> bool {
    true
}

impl EngineSettings {
    pub fn of(kind: EngineKind) -> Self {
        Self {
            kind,
            name: None,
            url: None,
            key: None,
            index: None,
            path: None,
            url_field: None,
            title_field: None,
            content_field: None,
            timeout: None,
            trusted: None,
            enabled: true,
        }
    }

    /// The engines that need no key.
    pub fn defaults() -> Vec<Self> {
        [EngineKind::Duckduckgo, EngineKind::Brave, EngineKind::Wikipedia, EngineKind::Mwmbl].map(Self::of).into()
    }

    pub fn label(&self) -> String {
        given(&self.name).unwrap_or(self.kind.name()).into()
    }

    /// Names the key at fault, and never repeats its value.
    pub fn check(&self) -> Result<(), String> {
        let fault = |text: &str| Err(format!("{}: {text}", given(&self.name).unwrap_or(self.kind.title())));
        for (name, what, value) in [
            ("url", "address", &self.url),
            ("key", "key", &self.key),
            ("index", "index", &self.index),
            ("path", "folder", &self.path),
        ] {
            if self.enabled && given(value).is_none() && self.kind.needs().contains(&name) {
                return fault(&format!("its {what} (`{name}`) is missing"));
            }
        }
        if given(&self.url).is_some_and(|url| web_url(url).is_err()) {
            return fault("its address (`url`) must start with https:// or http://");
        }
        if given(&self.key).is_some_and(|key| key.contains(char::is_control)) {
            return fault("its key (`key`) must be on one line");
        }
        if self.timeout.is_some_and(|seconds| !(0.1..=120.0).contains(&seconds)) {
            return fault("`timeout` must be from 0.1 to 120 seconds");
        }
        Ok(())
    }

    /// By default only a folder or a cluster is. A SearXNG passes queries on, wherever it runs.
    pub fn is_trusted(&self) -> bool {
        self.trusted.unwrap_or(matches!(self.kind, EngineKind::Local | EngineKind::Opensearch))
    }

    pub fn channel(&self) -> Option<Channel> {
        self.kind.channel()
    }

    /// A public engine that knows a small part of the web. At another address it may be the user's main corpus.
    pub fn is_narrow(&self) -> bool {
        self.kind.has_small_index() && given(&self.url).is_none()
    }

    /// The server that gets the requests: the kind, with the host and port of `url`.
    pub fn server(&self) -> String {
        let origin = given(&self.url).and_then(|url| web_url(url).ok()).map(|url| url.origin().ascii_serialization());
        format!("{} {}", self.kind.name(), origin.unwrap_or_default()).trim_end().into()
    }

    pub fn has_key(&self) -> bool {
        given(&self.key).is_some()
    }

    /// The form that may be shown or exported: no key, and no password or token in the address.
    pub fn without_secrets(&self) -> Self {
        Self { key: None, url: self.url.as_deref().map(shown_address), ..self.clone() }
    }

    /// Reads a form that was filled from `old.without_secrets()`: what it never showed stays, and an empty field clears.
    pub fn edited_from(mut self, old: &Self) -> Result<Self, String> {
        if self.url == old.without_secrets().url {
            self.url.clone_from(&old.url);
        }
        if self.key.is_none() && old.has_key() {
            if self.server() != old.server() {
                return Err("a key is not carried over to another server; type it again, or remove it".into());
            }
            self.key.clone_from(&old.key);
        }
        Ok(self.tidied())
    }

    /// Without the empty fields and stray spaces of a form.
    pub fn tidied(mut self) -> Self {
        let Self { name, url, key, index, path, url_field, title_field, content_field, .. } = &mut self;
        for field in [name, url, key, index, path, url_field, title_field, content_field] {
            *field = given(field).map(String::from);
        }
        self
    }
}

impl fmt::Debug for EngineSettings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("EngineSettings").field("kind", &self.kind).field("name", &self.name).finish_non_exhaustive()
    }
}

/// A form's empty field counts as not given.
pub(crate) fn given(value: &Option<String>) -> Option<&str> {
    value.as_deref().map(str::trim).filter(|value| !value.is_empty())
}

/// As typed, unless it holds a password or a token.
pub(crate) fn shown_address(typed: &str) -> String {
    match Address::parse_web(typed.trim()).map(|address| (address.as_spelled(), address)) {
        Ok((kept, whole)) if kept != whole => kept.as_str().replace("%7B", "{").replace("%7D", "}"),
        _ => without_credentials(typed),
    }
}

pub(crate) fn without_credentials(address: &str) -> String {
    let Some(mut url) = Url::parse(address).ok().filter(|url| url.authority().contains('@')) else {
        return address.into();
    };
    // These fail only for addresses without a host.
    let _ = (url.set_username(""), url.set_password(None));
    url.into()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_fault_names_its_key_and_no_secret_is_repeated() {
        for (entry, key) in [
            (json!({"kind": "searxng"}), "`url`"),
            (json!({"kind": "searxng", "url": "me:secret@localhost:8888"}), "`url`"),
            (json!({"kind": "kagi", "key": " "}), "`key`"),
            (json!({"kind": "kagi", "key": "secret\r\nHost: x"}), "`key`"),
            (json!({"kind": "elasticsearch", "url": "http://me:secret@localhost"}), "`index`"),
            (json!({"kind": "brave", "timeout": -1}), "`timeout`"),
        ] {
            let settings: EngineSettings = serde_json::from_value(entry).unwrap();
            let shown = format!("{settings:?} {}", settings.check().unwrap_err());
            assert!(shown.contains(key) && !shown.contains("secret"), "{shown}");
        }
    }

    #[test]
    fn an_edit_keeps_unseen_secrets_but_not_for_another_server() {
        let url = "https://me:secret@a.example/find?q={searchTerms}&api_key=secret";
        let old = EngineSettings {
            url: Some(url.into()),
            key: Some("secret".into()),
            ..EngineSettings::of(EngineKind::Description)
        };
        let shown = old.without_secrets();
        assert_eq!(shown.url.as_deref(), Some("https://a.example/find?q={searchTerms}"));
        assert_eq!(shown.clone().edited_from(&old), Ok(old.clone()));
        assert!(!EngineSettings { key: Some(String::new()), ..shown.clone() }.edited_from(&old).unwrap().has_key());
        assert!(EngineSettings { url: Some("https://b.example/".into()), ..shown }.edited_from(&old).is_err());
    }

    #[test]
    fn kinds_are_named_as_they_are_written() {
        for kind in EngineKind::ALL {
            assert_eq!(json!(EngineSettings::of(kind)), json!({"kind": kind.name(), "enabled": true}));
        }
    }
}
