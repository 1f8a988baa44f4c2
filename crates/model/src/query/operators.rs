//! `site:`, quotes and `-word`, applied here because some engines ignore them.

use std::cell::LazyCell;

use super::Fused;
use crate::text::{fold, is_unspaced, padded_words};
use crate::{Address, SearchResult, Site};

const QUOTES: [char; 6] = ['"', '“', '”', '„', '«', '»'];
/// Blogs set a flag's hyphen as a dash.
const DASHES: [char; 4] = ['-', '‑', '–', '−'];
const APOSTROPHES: [char; 2] = ['\'', '’'];
/// The ends of `I'm`, `it's` and the like.
const CONTRACTIONS: [&str; 7] = ["d", "ll", "m", "re", "s", "t", "ve"];

#[derive(Debug, Clone, Default)]
pub struct Operators {
    within: Vec<Place>,
    outside: Vec<Place>,
    /// A result must be from one of these too, if there are any.
    lens: Vec<Site>,
    phrases: Vec<Phrase>,
    unwanted: Vec<Phrase>,
    /// The query holds `OR`, so one phrase is enough.
    either: bool,
    plain: String,
    siteless: String,
}

impl Operators {
    pub fn parse(query: &str) -> Self {
        let mut operators = Self::default();
        let (mut plain, mut siteless) = (Vec::new(), Vec::new());
        for term in terms(query) {
            // `-5` and `--force` are text.
            let negated = term
                .strip_prefix('-')
                .filter(|rest| rest.starts_with(|c: char| c.is_alphabetic() || QUOTES.contains(&c)));
            let body = negated.unwrap_or(term);
            if let Some(place) = Place::parse(body) {
                if negated.is_some() { &mut operators.outside } else { &mut operators.within }.push(place);
                continue;
            }
            siteless.push(term);
            if negated.is_some() {
                operators.unwanted.extend(Phrase::new(body.trim_matches(QUOTES)));
            } else if term == "OR" {
                operators.either = true;
            } else if term.starts_with(QUOTES) && term.ends_with(QUOTES) {
                // In a phrase, `*` stands for any words.
                operators.phrases.extend(term.trim_matches(QUOTES).split('*').filter_map(Phrase::new));
                plain.push(term.trim_matches(QUOTES));
            } else {
                plain.push(term);
            }
        }
        Self { plain: plain.join(" "), siteless: siteless.join(" "), ..operators }
    }

    pub(super) fn through(self, lens: &[Site]) -> Self {
        Self { lens: lens.to_vec(), ..self }
    }

    /// The query has a `site:` of its own.
    pub fn names_a_site(&self) -> bool {
        !self.within.is_empty()
    }

    /// The query without its operators and unwanted words.
    pub fn plain_words(&self) -> &str {
        &self.plain
    }

    /// The query without `site:` and `-site:`.
    pub fn without_sites(&self) -> &str {
        &self.siteless
    }

    /// Each `site:`, with its path.
    pub fn sites(&self) -> impl Iterator<Item = (&Site, &str)> {
        self.within.iter().map(|place| (&place.site, &*place.path))
    }

    pub fn unwanted_sites(&self) -> impl Iterator<Item = (&Site, &str)> {
        self.outside.iter().map(|place| (&place.site, &*place.path))
    }

    pub fn phrases(&self) -> impl Iterator<Item = &str> {
        self.phrases.iter().map(|phrase| &*phrase.text)
    }

    pub fn takes_either_phrase(&self) -> bool {
        self.either
    }

    /// Each with whether it could be a command's flag instead.
    pub fn unwanted_words(&self) -> impl Iterator<Item = (&str, bool)> {
        self.unwanted.iter().map(|word| (&*word.text, word.looks_like_flag()))
    }

    /// Whether any page of this host could be admitted.
    pub fn may_admit_host(&self, host: &str) -> bool {
        (self.within.is_empty() || self.within.iter().any(|place| place.site.encloses(host)))
            && (self.lens.is_empty() || self.lens.iter().any(|site| site.encloses(host)))
            && !self.outside.iter().any(|place| place.path.is_empty() && place.site.encloses(host))
    }

    /// Judges the lens, `site:`, `-site:` and `-word`. Quotes are left to [`Operators::apply`], which sees the whole list.
    pub fn admits(&self, result: &SearchResult) -> bool {
        let holds = |place: &Place| place.holds(&result.address);
        if self.outside.iter().any(holds) || !(self.within.is_empty() || self.within.iter().any(holds)) {
            return false;
        }
        if !self.may_admit_host(result.address.site()) {
            return false;
        }
        self.unwanted.is_empty() || {
            let shown = Shown::of(result);
            !self.unwanted.iter().any(|word| word.is_in(&shown) && !word.is_flag_in(&shown))
        }
    }

    /// Whether the text has a word that the query does not want, or its plural.
    pub fn rules_out(&self, text: &str) -> bool {
        let words = padded_words(text);
        let forms = |word: &Phrase| [word.words.clone(), format!("{}s ", word.words.trim_end())];
        self.unwanted.iter().flat_map(forms).any(|word| words.contains(&word))
    }

    /// Someone who types `rm -rf` wants the pages that say `-rf`, and once one does, those that say `rf` too.
    fn without_flags(&self, results: &[Fused]) -> Self {
        let shown = LazyCell::new(|| results.iter().map(|fused| Shown::of(&fused.result)).collect::<Vec<_>>());
        let mut operators = self.clone();
        operators.unwanted.retain(|word| !(word.looks_like_flag() && shown.iter().any(|shown| word.is_flag_in(shown))));
        operators
    }

    /// A snippet is only part of a page, so results without a quoted phrase go only when others show it.
    pub fn apply(&self, mut results: Vec<Fused>) -> Vec<Fused> {
        let operators = self.without_flags(&results);
        results.retain(|fused| operators.admits(&fused.result));
        if !self.phrases.is_empty() && results.iter().any(|fused| self.shows_phrases(&fused.result)) {
            results.retain(|fused| self.shows_phrases(&fused.result));
        }
        results
    }

    pub fn shows_phrases(&self, result: &SearchResult) -> bool {
        let shown = LazyCell::new(|| Shown::of(result));
        let found = self.phrases.iter().filter(|phrase| phrase.is_in(&shown)).count();
        found == self.phrases.len() || (self.either && found > 0)
    }
}

/// Splits at spaces, but keeps `"a phrase"` and `-"a phrase"` whole. A quote that never closes is text, and so is a
/// string in pasted code: `from "a";`.
pub(super) fn terms(query: &str) -> Vec<&str> {
    let (mut terms, mut rest) = (Vec::new(), query.trim());
    while !rest.is_empty() {
        let inside = rest.strip_prefix('-').unwrap_or(rest).strip_prefix(QUOTES);
        let closed = inside.and_then(|inside| inside.split_once(QUOTES));
        let after_phrase =
            closed.filter(|(_, after)| !after.starts_with([';', ']', '}'])).map(|(_, after)| rest.len() - after.len());
        let (term, after) =
            rest.split_at(after_phrase.or_else(|| rest.find(char::is_whitespace)).unwrap_or(rest.len()));
        terms.push(term);
        rest = after.trim_start();
    }
    terms
}

/// A site, or the part of one below a path.
#[derive(Debug, Clone)]
struct Place {
    site: Site,
    path: String,
}

impl Place {
    fn parse(term: &str) -> Option<Self> {
        // As in `(site:a.org OR site:b.org)`.
        let term = term.trim_matches(['(', ')', ',']);
        let (_, typed) = term.split_once(':').filter(|(name, _)| name.eq_ignore_ascii_case("site"))?;
        let typed = typed.trim_matches(QUOTES);
        let rest = typed.split_once("://").map_or(typed, |(_, rest)| rest);
        let path = rest.split_once('/').and_then(|(_, path)| path.split(['*', '?', '#']).next());
        let path = path.unwrap_or_default().trim_end_matches('/');
        Some(Self { site: Site::parse(typed).ok()?, path: Self::folded(path) })
    }

    fn folded(path: &str) -> String {
        fold(&percent_encoding::percent_decode_str(path).decode_utf8_lossy())
    }

    fn holds(&self, address: &Address) -> bool {
        self.site.encloses(address.site())
            && Self::folded(address.url().path().trim_start_matches('/')).starts_with(&self.path)
    }
}

/// What a result shows, folded for comparing.
struct Shown {
    text: String,
    words: String,
}

impl Shown {
    fn of(result: &SearchResult) -> Self {
        let parts = [&result.title, &result.content, result.address.site()];
        Self { text: fold(&format!(" {}", parts.join(" "))), words: parts.map(padded_words).concat() }
    }
}

#[derive(Debug, Clone)]
struct Phrase {
    text: String,
    words: String,
}

impl Phrase {
    fn new(typed: &str) -> Option<Self> {
        let words = padded_words(typed);
        (!words.trim().is_empty()).then(|| Self { text: fold(typed.trim()), words })
    }

    fn is_in(&self, shown: &Shown) -> bool {
        let is_contracted = |before: &str| ends_a_word(before, &APOSTROPHES);
        shown.words.contains(&self.words)
            // `C++` and `C#` are not `C`.
            && (!self.text.ends_with(['+', '#']) || shown.text.contains(&self.text))
            && (!CONTRACTIONS.contains(&&*self.text) || self.leads_in(shown).any(|before| !is_contracted(before)))
    }

    fn looks_like_flag(&self) -> bool {
        self.text.is_ascii() && (self.text.len() <= 3 || !self.text.contains(['a', 'e', 'i', 'o', 'u', 'y']))
    }

    /// As in `"-rf"` and `[-rf]`, but not in `anti-rf`.
    fn is_flag_in(&self, shown: &Shown) -> bool {
        self.leads_in(shown).any(|before| before.ends_with(DASHES) && !ends_a_word(before, &DASHES))
    }

    /// The text before each place where this stands as a word.
    fn leads_in<'a>(&'a self, shown: &'a Shown) -> impl Iterator<Item = &'a str> {
        shown.text.match_indices(&self.text).filter_map(|(at, found)| {
            let (before, after) = (&shown.text[..at], &shown.text[at + found.len()..]);
            (!before.ends_with(in_word) && !after.starts_with(in_word)).then_some(before)
        })
    }
}

fn in_word(c: char) -> bool {
    c.is_alphanumeric() && !is_unspaced(c)
}

/// Whether the text ends in a word with one of the marks joined to it.
fn ends_a_word(text: &str, marks: &[char]) -> bool {
    text.strip_suffix(marks).is_some_and(|rest| rest.ends_with(in_word))
}

#[cfg(test)]
mod tests {
    use super::super::{List, fuse, result};
    use super::*;

    fn kept(query: &str, pages: &[(&str, &str)]) -> Vec<usize> {
        let results: Vec<_> = pages.iter().map(|(address, title)| result(address, title)).collect();
        let operators = Operators::parse(query);
        let kept = operators.apply(fuse(&[List::broad(&results)], &operators));
        kept.iter().map(|fused| results.iter().position(|result| *result == fused.result).unwrap()).collect()
    }

    fn kept_titles(query: &str, titles: &[&str]) -> Vec<usize> {
        let addresses: Vec<_> = (0..titles.len()).map(|n| format!("https://x.test/{n}")).collect();
        kept(query, &addresses.iter().map(String::as_str).zip(titles.iter().copied()).collect::<Vec<_>>())
    }

    #[test]
    fn sites_cover_subdomains_and_paths() {
        let pages =
            ["https://a.org/docs/x", "https://www.b.a.org/", "https://nota.org/", "https://c.edu/"].map(|a| (a, ""));
        assert_eq!(kept("x SITE:A.org", &pages), [0, 1]);
        assert_eq!(kept("x site:https://a.org/docs/", &pages), [0]);
        assert_eq!(kept("x site:.edu OR site:nota.org", &pages), [2, 3]);
        assert_eq!(kept("x site:a.org -site:b.a.org", &pages), [0]);
        assert_eq!(kept("x (site:c.edu OR site:nota.org OR site:b.a.org)", &pages), [1, 2, 3]);
        assert_eq!(kept("x site:a.org/docs/*/issues", &pages), [0]);
        assert_eq!(kept("x site:a.org/docs/x?v=", &pages), [0]);
        assert_eq!(kept("site: x", &pages), [0, 1, 2, 3]);
    }

    #[test]
    fn unwanted_words_are_whole_words_in_any_script() {
        let titles = ["Cast IRON pan", "Environment", "鉄瓶の店", "C++ and iron, cast", "C pan"];
        assert_eq!(kept_titles("pan -iron", &titles), [1, 2, 4]);
        assert_eq!(kept_titles("pan -\"cast iron\" -鉄瓶", &titles), [1, 3, 4]);
        assert_eq!(kept_titles("pan -c++", &titles), [0, 1, 2, 4]);
    }

    #[test]
    fn other_dashes_are_text() {
        let titles = ["What rm -rf does", "5 degrees", "force push", "cast iron"];
        for query in [
            "rm -rf",
            "-5 degrees",
            "push --force",
            "cast-iron",
            "cast - iron",
            "\"cast -iron\" OR \"x y\" OR \"rf\" OR \"5\" OR \"push\"",
        ] {
            assert_eq!(kept_titles(query, &titles), [0, 1, 2, 3], "{query}");
        }
    }

    #[test]
    fn a_flag_drops_no_page_about_it() {
        for (query, title) in [
            ("rm -rf", "What does \"-rf\" do in rm"),
            ("rm -rf", "rm [-rf] file"),
            ("rm -rf", "Never run rm –rf"),
            ("rm -rf", "rmの-rfとは"),
            ("git commit -m", "Use `-m` with git commit"),
            ("git commit -m", "git commit [-m <msg>]"),
            ("git commit -m", "I'm new to git commit"),
            ("ls -t", "Why doesn’t ls sort?"),
            ("find -name", "find (-name|-path)"),
        ] {
            assert_eq!(kept_titles(query, &[title]), [0], "{title}");
        }
        assert_eq!(kept_titles("tar -xzvf", &["tar -xzvf", "tar xzvf explained"]), [0, 1]);
    }

    #[test]
    fn a_word_that_is_no_flag_is_still_unwanted() {
        assert_eq!(kept_titles("pan -iron", &["Cast-iron", "Iron -ironing", "Iron's uses", "pan -iron"]), [3]);
        assert_eq!(kept_titles("size -m", &["Size M", "I'm size 'M'", "I'm size L"]), [2]);
    }

    #[test]
    fn a_phrase_narrows_the_list_but_never_empties_it() {
        let titles = ["Tea, green or black", "Green tea", "Coffee"];
        assert_eq!(kept_titles("“green tea” pot", &titles), [1]);
        assert_eq!(kept_titles("\"white tea\"", &titles), [0, 1, 2]);
        assert_eq!(kept_titles("\"green tea", &titles), [0, 1, 2]);
        assert_eq!(kept_titles("import pot from \"coffee\"; SyntaxError", &titles), [0, 1, 2]);
    }

    #[test]
    fn plain_words_drop_the_operators() {
        let operators = Operators::parse("\"green tea\"  pot -iron site:a.org 12\" wide");
        assert_eq!(operators.plain_words(), "green tea pot 12\" wide");
        assert_eq!(operators.without_sites(), "\"green tea\" pot -iron 12\" wide");
    }
}
