//! Completions for a keystroke, from the user's own queries and pages. Nothing is sent.

use privet_model::text::clip;
use privet_profile::{Person, Result};
use privet_store::TextWanted;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

const MOST: usize = 8;
const MOST_QUERIES: usize = 5;
/// Private ones are dropped afterwards, so more are fetched than shown.
const FETCHED: usize = 40;

#[derive(Deserialize, TS)]
pub struct Typed {
    pub typed: String,
    pub show_private: bool,
}

#[derive(Serialize, TS)]
pub struct Suggestion {
    /// An earlier query, or a page's title.
    pub text: String,
    /// For a page.
    pub url: Option<String>,
}

pub fn suggest(Person { profile, finder, .. }: &Person, typed: &str, show_private: bool) -> Result<Vec<Suggestion>> {
    let typed = clip(typed.trim_start(), 200);
    if typed.is_empty() {
        return Ok(Vec::new());
    }
    let mut queries = profile.store.queries_starting(typed, FETCHED as u32)?;
    // A keystroke cannot wait for the classifier, so what it has not read is left out.
    let pages = profile.pages();
    queries.retain(|&(id, _)| show_private || !pages.hides(id));
    drop(pages);
    queries.truncate(MOST_QUERIES);
    let titled = finder.completions(typed, MOST - queries.len(), show_private)?;
    let queries = queries.into_iter().map(|(_, text)| Suggestion { text, url: None });
    let titled = profile.store.pages(&titled, TextWanted::NONE)?.into_iter().filter(|page| !page.title.is_empty());
    Ok(queries.chain(titled.map(|page| Suggestion { text: page.title, url: Some(page.url) })).collect())
}
