//! Where a search looks: a kind of result, and a lens.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Operators;
use crate::Site;

const LONGEST_LENS_NAME: usize = 40;
const MOST_LENS_SITES: usize = 1_000;

const BUILTIN_LENSES: [(&str, &str); 3] = [
    (
        "Docs",
        "developer.mozilla.org docs.python.org docs.rs doc.rust-lang.org learn.microsoft.com pkg.go.dev \
         cppreference.com readthedocs.io man7.org wiki.archlinux.org",
    ),
    (
        "Forums",
        "reddit.com stackoverflow.com stackexchange.com superuser.com askubuntu.com news.ycombinator.com \
         lobste.rs metafilter.com",
    ),
    ("Papers", "arxiv.org ncbi.nlm.nih.gov nature.com sciencedirect.com springer.com acm.org ieee.org jstor.org"),
];

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Category {
    #[default]
    General,
    Images,
    News,
    Videos,
}

impl Category {
    pub const ALL: [Self; 4] = [Self::General, Self::Images, Self::News, Self::Videos];

    /// As SearXNG names it.
    pub fn name(self) -> &'static str {
        match self {
            Self::General => "general",
            Self::Images => "images",
            Self::News => "news",
            Self::Videos => "videos",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|category| category.name() == name)
    }
}

/// A named set of sites.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct Lens {
    pub name: String,
    pub sites: Vec<Site>,
}

impl Lens {
    pub fn defaults() -> Vec<Self> {
        let sites = |list: &str| list.split_whitespace().filter_map(|site| Site::parse(site).ok()).collect();
        BUILTIN_LENSES.map(|(name, list)| Self { name: name.into(), sites: sites(list) }).into()
    }

    pub fn is_named(&self, name: &str) -> bool {
        self.name.trim().to_lowercase() == name.trim().to_lowercase()
    }

    pub fn check_all(lenses: &[Self]) -> Result<(), String> {
        for (place, Self { name, sites }) in lenses.iter().enumerate() {
            if name.trim().is_empty() || name.chars().count() > LONGEST_LENS_NAME {
                return Err(format!("a lens needs a name of 1 to {LONGEST_LENS_NAME} characters"));
            }
            if !(1..=MOST_LENS_SITES).contains(&sites.len()) {
                return Err(format!("the lens “{name}” needs 1 to {MOST_LENS_SITES} sites"));
            }
            if lenses[..place].iter().any(|earlier| earlier.is_named(name)) {
                return Err(format!("there is already a lens named “{name}”; choose another name"));
            }
        }
        Ok(())
    }
}

#[derive(Debug, Default, Clone, PartialEq, Eq)]
pub struct Scope {
    pub category: Category,
    pub lens: Option<Lens>,
}

impl Scope {
    /// The query's operators, held to the lens.
    pub fn operators(&self, query: &str) -> Operators {
        Operators::parse(query).through(self.sites())
    }

    /// Empty without a lens.
    pub fn sites(&self) -> &[Site] {
        self.lens.as_ref().map_or(&[], |lens| &lens.sites)
    }
}

#[cfg(test)]
mod tests {
    use super::super::result;
    use super::*;

    #[test]
    fn a_lens_narrows_what_the_query_admits() {
        let scope =
            Scope { lens: Lens::defaults().into_iter().find(|lens| lens.is_named("forums")), ..Scope::default() };
        let admits = |query, address| scope.operators(query).admits(&result(address, ""));
        assert!(admits("tea", "https://cooking.stackexchange.com/q/1") && !admits("tea", "https://a.example/"));
        assert!(
            !admits("tea site:reddit.com", "https://lobste.rs/") && !admits("site:a.example", "https://a.example/")
        );
        assert!(!scope.operators("tea").may_admit_host("en.wikipedia.org"));
    }

    #[test]
    fn lenses_need_sites_and_names_of_their_own() {
        let mut lenses = Lens::defaults();
        assert_eq!(Lens::check_all(&lenses), Ok(()));
        lenses[1].name = " docs".into();
        assert!(Lens::check_all(&lenses).unwrap_err().contains("already"));
        lenses[0].sites.clear();
        assert!(Lens::check_all(&lenses).unwrap_err().contains("sites"));
    }
}
