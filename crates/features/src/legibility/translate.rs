//! One passage, on request, by a server that speaks LibreTranslate's API.

use std::sync::Arc;

use privet_model::{Address, Fingerprint};
use privet_outbound::{Fetch, Purpose};
use privet_profile::excerpts::Excerpts;
use privet_profile::learning::Learner;
use privet_profile::ledger::{Ledger, Trace};
use privet_profile::settings::{Config, LegibilitySettings, Translator};
use privet_profile::{Error, Person, Profile, Result, blocking};
use privet_store::Excerpt;
use serde::{Deserialize, Serialize};
use serde_json::json;
use ts_rs::TS;

use super::OnPage;

const LONGEST_PASSAGE: usize = 5_000;

pub struct Translations {
    profile: Arc<Profile>,
    config: Arc<Config>,
    learner: Arc<Learner>,
    excerpts: Arc<Excerpts>,
    ledger: Arc<Ledger>,
}

#[derive(Serialize, TS)]
pub(super) struct TranslationOffer {
    language: String,
    /// The host that gets the passage; `null` when the browser translates by itself.
    server: Option<String>,
}

pub(super) fn offer(settings: &LegibilitySettings) -> Option<TranslationOffer> {
    let server = match settings.translator().ok()?? {
        Translator::Browser => None,
        Translator::Server(url) => url.host_str().map(String::from),
    };
    Some(TranslationOffer { language: settings.language.clone(), server })
}

#[derive(Deserialize, TS)]
pub struct PassageToTranslate {
    #[serde(flatten)]
    on: OnPage,
    text: String,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Reply {
    translated_text: Option<String>,
    error: Option<String>,
}

impl Translations {
    pub fn new(person: &Person) -> Self {
        Self {
            profile: person.profile.clone(),
            config: person.config.clone(),
            learner: person.learner.clone(),
            excerpts: person.excerpts.clone(),
            ledger: person.ledger.clone(),
        }
    }

    /// In memory if the passage or its page is private, and private things are not to be stored.
    fn traced(&self, page: Option<&Address>, text: &str) -> Result<Trace> {
        if !self.config.settings().privacy.store_private {
            let mut excerpts = vec![Excerpt::translation(text)];
            excerpts.extend(page.map(|page| Excerpt::paragraph(page, &page.words())));
            let known =
                page.map(|page| self.profile.store.page_id(Fingerprint::of(&page.without_secrets()))).transpose()?;
            if known.flatten().is_some_and(|page| self.profile.pages().hides(page))
                || self.excerpts.judge(&excerpts).iter().any(|judged| judged.private)
            {
                return Ok(Trace::InMemory);
            }
        }
        Ok(Trace::Stored(page.map(|page| self.learner.mention(page, "", "")).transpose()?))
    }

    pub async fn translate(&self, PassageToTranslate { on, text }: PassageToTranslate) -> Result<String> {
        let client = blocking(|| self.config.client())?;
        let settings = self.config.settings().legibility.clone();
        let Some(Translator::Server(url)) = settings.translator()? else {
            return Err(Error::invalid("no translation server is set; name one under Settings › Legibility"));
        };
        if text.trim().is_empty() || text.chars().nth(LONGEST_PASSAGE).is_some() {
            return Err(Error::invalid(format!("a passage to translate has 1 to {LONGEST_PASSAGE} characters")));
        }
        // The ledger's entry is hidden and forgotten by its page, and by its own words.
        let ledger = self.ledger.recorder(blocking(|| self.traced(on.address()?.as_ref(), &text))?);
        let mut body = json!({ "q": text, "source": "auto", "target": target(&settings.language), "format": "text" });
        if !settings.translator_key.is_empty() {
            body["api_key"] = settings.translator_key.into();
        }
        let fetch = Fetch::post_json(url, body, text);
        let fetched = client.fetch(&ledger, Purpose::Translation, fetch).await;
        let fetched = fetched.map_err(|cause| Error::failed(format!("the translation server {cause}")))?;
        let reply: Reply = serde_json::from_slice(&fetched.body).unwrap_or_default();
        reply.translated_text.ok_or_else(|| match reply.error {
            Some(reason) => Error::failed(format!("the translation server refused: {reason:.200}")),
            None => Error::failed(format!(
                "the server gave no translation (status {}); is it LibreTranslate?",
                fetched.status
            )),
        })
    }
}

/// LibreTranslate has no regions but Brazil, and tells Chinese apart by its script. Old versions know only `zh` and `zt`.
fn target(language: &str) -> String {
    let lower = language.to_lowercase();
    match lower.split('-').collect::<Vec<_>>()[..] {
        ["pt", "br", ..] => "pt-BR".into(),
        ["zh", "hant" | "tw" | "hk" | "mo", ..] => "zt".into(),
        ["no", ..] => "nb".into(),
        [code, ..] => code.into(),
        [] => lower,
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_language_is_named_as_libretranslate_knows_it() {
        assert_eq!(["de-DE", "pt-BR", "pt-PT", "zh-CN", "zh-TW"].map(super::target), ["de", "pt-BR", "pt", "zh", "zt"]);
    }
}
