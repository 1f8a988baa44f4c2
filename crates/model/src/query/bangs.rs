//! `!w teapot` goes straight to a site's own search. Privet sends nothing for it.

use std::collections::BTreeMap;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::Category;
use crate::Address;

const PLACEHOLDERS: [&str; 3] = ["{q}", "{searchTerms}", "%s"];
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

const BUILTIN: &[(&str, &str, &str)] = &[
    ("maps", "Maps", "https://www.openstreetmap.org/search?query={q}"),
    ("a", "Amazon", "https://www.amazon.com/s?k={q}"),
    ("archive", "Internet Archive", "https://archive.org/search?query={q}"),
    ("arxiv", "arXiv", "https://arxiv.org/search/?searchtype=all&query={q}"),
    ("aw", "ArchWiki", "https://wiki.archlinux.org/index.php?search={q}"),
    ("b", "Bing", "https://www.bing.com/search?q={q}"),
    ("brave", "Brave Search", "https://search.brave.com/search?q={q}"),
    ("crates", "crates.io", "https://crates.io/search?q={q}"),
    ("ddg", "DuckDuckGo", "https://duckduckgo.com/?q={q}"),
    ("debian", "Debian packages", "https://packages.debian.org/search?keywords={q}"),
    ("docsrs", "Docs.rs", "https://docs.rs/releases/search?query={q}"),
    ("ebay", "eBay", "https://www.ebay.com/sch/i.html?_nkw={q}"),
    ("g", "Google", "https://www.google.com/search?q={q}"),
    ("gh", "GitHub", "https://github.com/search?q={q}"),
    ("gi", "Google Images", "https://www.google.com/search?tbm=isch&q={q}"),
    ("gm", "Google Maps", "https://www.google.com/maps/search/?api=1&query={q}"),
    ("hn", "Hacker News", "https://hn.algolia.com/?q={q}"),
    ("imdb", "IMDb", "https://www.imdb.com/find/?q={q}"),
    ("kagi", "Kagi", "https://kagi.com/search?q={q}"),
    ("mdn", "MDN", "https://developer.mozilla.org/en-US/search?q={q}"),
    ("mojeek", "Mojeek", "https://www.mojeek.com/search?q={q}"),
    ("npm", "npm", "https://www.npmjs.com/search?q={q}"),
    ("osm", "OpenStreetMap", "https://www.openstreetmap.org/search?query={q}"),
    ("pubmed", "PubMed", "https://pubmed.ncbi.nlm.nih.gov/?term={q}"),
    ("py", "Python documentation", "https://docs.python.org/3/search.html?q={q}"),
    ("pypi", "PyPI", "https://pypi.org/search/?q={q}"),
    ("r", "Reddit", "https://www.reddit.com/search/?q={q}"),
    ("rust", "Rust standard library", "https://doc.rust-lang.org/std/?search={q}"),
    ("scholar", "Google Scholar", "https://scholar.google.com/scholar?q={q}"),
    ("so", "Stack Overflow", "https://stackoverflow.com/search?q={q}"),
    ("sp", "Startpage", "https://www.startpage.com/sp/search?query={q}"),
    ("w", "Wikipedia", "https://en.wikipedia.org/w/index.php?search={q}"),
    ("wa", "Wolfram Alpha", "https://www.wolframalpha.com/input?i={q}"),
    ("wde", "Wikipedia in German", "https://de.wikipedia.org/w/index.php?search={q}"),
    ("wes", "Wikipedia in Spanish", "https://es.wikipedia.org/w/index.php?search={q}"),
    ("wfr", "Wikipedia in French", "https://fr.wikipedia.org/w/index.php?search={q}"),
    ("wja", "Wikipedia in Japanese", "https://ja.wikipedia.org/w/index.php?search={q}"),
    ("wt", "Wiktionary", "https://en.wiktionary.org/w/index.php?search={q}"),
    ("yt", "YouTube", "https://www.youtube.com/results?search_query={q}"),
];

/// Name, title and address.
pub fn builtin_bangs() -> &'static [(&'static str, &'static str, &'static str)] {
    BUILTIN
}

/// One of an imported list.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Bang {
    /// In lower case, without the `!`.
    pub name: String,
    pub title: String,
    pub address: String,
}

#[derive(Debug, PartialEq)]
pub enum Banged {
    Site(Address),
    /// `!images` and its like stay in Privet. The text is the rest of the query.
    Category(Category, String),
}

/// Where the first known bang outside quotes leads. The user's own come first, then the built-in ones, and then those
/// whose address `imported` gives.
pub fn bang(query: &str, own: &BTreeMap<String, String>, imported: impl Fn(&str) -> Option<String>) -> Option<Banged> {
    let terms = super::operators::terms(query);
    terms.iter().enumerate().find_map(|(place, term)| {
        let name = term.strip_prefix(['!', '！'])?.to_lowercase();
        let rest = [&terms[..place], &terms[place + 1..]].concat().join(" ");
        let own = own.iter().map(|(name, address)| (name.as_str(), address.as_str()));
        let mut known = own.chain(BUILTIN.iter().map(|&(name, _, address)| (name, address)));
        let template = match (known.find(|(known, _)| bare(known).to_lowercase() == name), Category::named(&name)) {
            (Some((_, template)), _) => template.into(),
            (None, Some(category)) => return (!rest.is_empty()).then_some(Banged::Category(category, rest)),
            (None, None) => imported(&name)?,
        };
        let address = Address::parse_web(&fill_template(&template, &rest)).ok()?;
        let front_page = || Address::parse_web(address.url().join("/").ok()?.as_str()).ok();
        Some(Banged::Site(if rest.is_empty() { front_page()? } else { address }))
    })
}

/// Puts the query, percent-encoded, in place of `{q}`, `{searchTerms}` or `%s`.
pub fn fill_template(template: &str, query: &str) -> String {
    let encoded = utf8_percent_encode(query, RESERVED).to_string();
    PLACEHOLDERS.iter().fold(template.trim().to_owned(), |address, placeholder| address.replace(placeholder, &encoded))
}

pub fn check_bang(name: &str, address: &str) -> Result<(), String> {
    let name = bare(name);
    if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || "-_.+#".contains(c)) {
        return Err("a bang's name is one word, such as wiki".into());
    }
    let filled = |query| Address::parse_web(&fill_template(address, query));
    let (Ok(one), Ok(other)) = (filled("a"), filled("b")) else {
        return Err(format!("the address of !{name} must start with https:// or http://"));
    };
    if one == other {
        return Err(format!("the address of !{name} needs {{q}} where the query goes"));
    }
    Ok(())
}

fn bare(name: &str) -> &str {
    name.trim().trim_start_matches('!')
}

#[cfg(test)]
mod tests {
    use super::*;

    fn target(query: &str) -> Option<String> {
        let own = [("!Tea", "https://tea.example/find/%s"), ("g", "https://mine.example/?q={q}")];
        let imported = |name: &str| ["pot", "w", "news"].contains(&name).then(|| "https://list.example/{q}".into());
        Some(match bang(query, &own.map(|(name, address)| (name.into(), address.into())).into(), imported)? {
            Banged::Site(address) => address.into(),
            Banged::Category(category, rest) => format!("{}: {rest}", category.name()),
        })
    }

    #[test]
    fn imported_bangs_come_last_and_a_category_stays_in_privet() {
        assert_eq!(target("lid !POT").unwrap(), "https://list.example/lid");
        assert_eq!(target("green !news tea").unwrap(), "news: green tea");
    }

    #[test]
    fn a_bang_works_in_any_place_and_case_and_the_query_stays_text() {
        for query in ["!tea B&Q 100%s/#", "B&Q !TEA 100%s/#", "B&Q\u{3000}100%s/# ！Tea"] {
            assert_eq!(target(query).unwrap(), "https://tea.example/find/B%26Q%20100%25s%2F%23");
        }
        assert_eq!(target("!nosuch !g x").unwrap(), "https://mine.example/?q=%21nosuch%20x");
        assert_eq!(target("!w").unwrap(), "https://en.wikipedia.org/");
    }

    #[test]
    fn anything_else_is_text() {
        for query in ["!nosuch tea", "tea!", "a!w", "!!w tea", "!", "\"css !w rule\"", "x != y"] {
            assert_eq!(target(query), None, "{query}");
        }
    }

    #[test]
    fn bangs_are_checked() {
        for (name, _, address) in BUILTIN {
            assert_eq!(check_bang(name, address), Ok(()));
        }
        assert!(check_bang("two words", "https://a.example/{q}").is_err());
        assert!(check_bang("x", "javascript:{q}").is_err());
        assert!(check_bang("x", "https://a.example/").unwrap_err().contains("{q}"));
    }
}
