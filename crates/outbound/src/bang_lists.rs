//! The public lists of bangs. DuckDuckGo's and Kagi's have the same shape.

use std::collections::BTreeMap;

use privet_model::message::aside;
use privet_model::query::{Bang, check_bang};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::engines::reply::line;

/// In bytes. Kagi's list has about 2 MB.
pub const LARGEST_BANG_LIST: usize = 8 << 20;
const LONGEST_TITLE: usize = 100;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum PublicBangList {
    Duckduckgo,
    Kagi,
}

impl PublicBangList {
    pub fn address(self) -> &'static str {
        match self {
            Self::Duckduckgo => "https://duckduckgo.com/bang.js",
            Self::Kagi => "https://raw.githubusercontent.com/kagisearch/bangs/main/data/bangs.json",
        }
    }
}

#[derive(Debug, PartialEq)]
pub struct BangList {
    pub bangs: Vec<Bang>,
    /// Entries that only the list's own engine can follow.
    pub skipped: usize,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Entry {
    #[serde(rename = "t")]
    name: String,
    #[serde(rename = "ts")]
    other_names: Vec<String>,
    #[serde(rename = "s")]
    title: Option<String>,
    #[serde(rename = "u")]
    address: String,
    #[serde(rename = "fmt")]
    flags: Option<Vec<String>>,
}

impl BangList {
    pub fn read(json: &str) -> Result<Self, String> {
        if json.len() > LARGEST_BANG_LIST {
            return Err(format!("a list of bangs has at most {} MB", LARGEST_BANG_LIST >> 20));
        }
        let json = json.trim_start_matches('\u{feff}').trim_end();
        let wrong = "this is not a list of bangs; Privet reads DuckDuckGo's bang.js and Kagi's bangs.json";
        let unreadable = |error: serde_json::Error| match error.is_data() || !json.trim_start().starts_with('[') {
            true => wrong.into(),
            false => format!(
                "this list of bangs is damaged in line {}; mend it, or download it again{}",
                error.line(),
                aside(&error)
            ),
        };
        let entries: Vec<Entry> = serde_json::from_str(json).map_err(unreadable)?;
        let (mut bangs, mut skipped) = (BTreeMap::new(), 0);
        for entry in entries {
            let address = entry.address.replace("{{{s}}}", "{q}");
            let is_encoded = entry.flags.is_none_or(|flags| flags.iter().any(|flag| flag == "url_encode_placeholder"));
            let names = std::iter::once(entry.name).chain(entry.other_names).map(|name| name.to_lowercase());
            let usable: Vec<_> = names.filter(|name| is_encoded && check_bang(name, &address).is_ok()).collect();
            skipped += usize::from(usable.is_empty());
            let title = line(&entry.title.unwrap_or_default(), LONGEST_TITLE);
            for name in usable {
                bangs.entry(name.clone()).or_insert(Bang { name, title: title.clone(), address: address.clone() });
            }
        }
        if bangs.is_empty() {
            return Err(wrong.into());
        }
        Ok(Self { bangs: bangs.into_values().collect(), skipped })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn entries_that_need_their_own_engine_are_skipped() {
        let list = BangList::read(
            r#"[{"s": "Teas", "t": "Tea", "ts": ["cha"], "u": "https://tea.example/?q={{{s}}}", "r": 3},
                {"s": "Site search", "t": "pot", "u": "/search?q={{{s}}}+site:pot.example"},
                {"s": "Pattern", "t": "cup", "u": "https://cup.example/$1", "x": "(\\w+)"},
                {"s": "Raw", "t": "raw", "u": "https://raw.example/{{{s}}}", "fmt": []},
                {"s": "Script", "t": "js", "u": "javascript:{{{s}}}"}]"#,
        )
        .unwrap();
        let found: Vec<_> = list.bangs.iter().map(|bang| (&*bang.name, &*bang.address)).collect();
        assert_eq!(found, ["cha", "tea"].map(|name| (name, "https://tea.example/?q={q}")));
        assert_eq!(list.skipped, 4);
        for wrong in ["", "{}", "[]", r#"[{"url": "https://a.example/"}]"#] {
            assert!(BangList::read(wrong).unwrap_err().contains("bangs.json"));
        }
    }
}
