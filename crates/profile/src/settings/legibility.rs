use privet_model::LegibilityMode;
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use url::Url;

use crate::{Error, Result};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
pub struct LegibilitySettings {
    /// For the sites that have no rule of their own.
    pub mode: LegibilityMode,
    /// Empty for none, `browser`, or the address of a LibreTranslate server.
    pub translator: String,
    pub translator_key: String,
    /// To translate into, such as `en` or `pt-BR`.
    pub language: String,
}

pub enum Translator {
    Browser,
    Server(Url),
}

impl Default for LegibilitySettings {
    fn default() -> Self {
        Self {
            mode: LegibilityMode::Ask,
            translator: String::new(),
            translator_key: String::new(),
            language: "en".into(),
        }
    }
}

impl LegibilitySettings {
    pub(crate) fn check(&self) -> Result<()> {
        let is_tag =
            |part: &str| (2..=8).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_alphanumeric());
        if !self.language.split('-').all(is_tag) || self.language.split('-').next().is_some_and(|code| code.len() > 3) {
            return Err(Error::invalid(
                "the language to translate into (`legibility.language`) must be a code such as en or pt-BR",
            ));
        }
        self.translator().map(drop)
    }

    pub fn translator(&self) -> Result<Option<Translator>> {
        Ok(match self.translator.trim() {
            "" => None,
            word if word.eq_ignore_ascii_case("browser") => Some(Translator::Browser),
            server => {
                let endpoint = format!("{}/translate", server.trim_end_matches('/').trim_end_matches("/translate"));
                let url = Url::parse(&endpoint).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
                let problem =
                    "the translation server's address (`legibility.translator`) must begin with http:// or https://";
                Some(Translator::Server(url.ok_or_else(|| Error::invalid(problem))?))
            }
        })
    }
}
