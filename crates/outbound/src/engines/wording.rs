//! Keeps the user's text from being read as an engine's commands.

use privet_model::Site;
use privet_model::query::Operators;

use crate::{Failure, FailureKind};

/// What Brave's API takes, which is the least among the engines that know `site:`.
pub(super) const MOST_CHARACTERS: usize = 400;
pub(super) const MOST_WORDS: usize = 50;

/// Names a lens's sites, if they all fit. Otherwise the lens is applied to the results alone.
pub(crate) fn within(query: String, sites: &[Site]) -> String {
    let sites: Vec<_> = sites.iter().map(|site| format!("site:{}", site.as_str())).collect();
    let narrowed = format!("{query} {}", sites.join(" OR "));
    let fits = narrowed.chars().count() <= MOST_CHARACTERS && narrowed.split(' ').count() <= MOST_WORDS;
    if fits && !sites.is_empty() { narrowed } else { query }
}

/// Quotes each word that `is_command`. Inside a quoted phrase it gets brackets, which engines pass over.
pub(super) fn shielded(query: &str, is_command: impl Fn(&str) -> bool) -> String {
    let mut in_phrase = false;
    let words = query.split(' ').map(|word| {
        let written = match (is_command(word), in_phrase || word.contains('"')) {
            (false, _) => word.into(),
            (true, false) => format!("\"{word}\""),
            (true, true) => word.strip_suffix('"').map_or(format!("({word})"), |last| format!("({last})\"")),
        };
        in_phrase ^= word.matches('"').count() % 2 == 1;
        written
    });
    words.collect::<Vec<_>>().join(" ")
}

/// `!w`, `w!` and `\word` would send the search to another site.
pub(super) fn without_bangs(query: &str) -> String {
    shielded(query, |word| word.starts_with(['!', '\\']) || word.ends_with('!'))
}

/// For engines that know no operators. Those are then applied locally.
pub(super) fn plain(query: &str) -> String {
    Some(Operators::parse(query).plain_words()).filter(|words| !words.is_empty()).unwrap_or(query).into()
}

pub(super) fn check_length(text: &str, most: usize) -> Result<(), Failure> {
    if text.chars().count() > most {
        return Err(Failure::new(FailureKind::Refused, format!("takes {most} characters at most; shorten the query")));
    }
    Ok(())
}
