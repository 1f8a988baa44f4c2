//! Reads the results page of any search engine.
//!
//! Engines rename their classes every few months, but the layout stays: a result is a titled link to another site with
//! a snippet after it, and results repeat. So links are grouped by the markup around them, the group that looks most
//! like a list of results is taken, and links of a kindred shape join it. Class names are only compared with others on
//! the same page, or searched for plain words such as "title" and "ad".

mod ads;
mod links;
mod targets;
#[cfg(test)]
mod tests;
mod text;

use std::collections::{HashMap, HashSet};

use dom_query::{NodeId, NodeRef};
use privet_model::SearchResult;
use url::Url;

use crate::{Page, PageError};
use links::{Link, Shape, Titling};

/// No engine lists more on a page.
pub const MOST_RESULTS: usize = 100;
/// How far above its link a result's block may begin.
const MOST_LEVELS: usize = 8;

/// The results in the page's order, without ads and redirects. `address` is where the page was.
pub fn read(html: &str, address: &Url) -> Result<Vec<SearchResult>, PageError> {
    let page = Page::parse(html, Some(address.as_str()))?;
    let links = ads::outside_ad_sections(links::outgoing(&page, address));
    let mut groups: HashMap<&Shape, Vec<&Link>> = HashMap::new();
    for link in &links {
        groups.entry(&link.shape).or_default().push(link);
    }
    let lists = groups.values().map(|group| entries(group)).filter(|list| is_list(list));
    // Of two equally good lists, the earlier one is taken.
    let Some(main) = lists.max_by_key(|list| (likeness(list), std::cmp::Reverse(list[0].link.place))) else {
        return Ok(Vec::new());
    };
    let shape = &main[0].link.shape;
    let kindred: Vec<_> = links.iter().filter(|link| link.shape.is_kindred(shape)).collect();
    let results =
        entries(&kindred).into_iter().filter(|entry| entry.has_snippet() || entry.link.shape.is_styled_as(shape));
    Ok(results.take(MOST_RESULTS).map(Entry::into_result).collect())
}

struct Entry<'a> {
    link: &'a Link<'a>,
    snippet: String,
}

impl Entry<'_> {
    fn has_snippet(&self) -> bool {
        self.snippet.len() >= text::SHORTEST_SNIPPET
    }

    fn into_result(self) -> SearchResult {
        SearchResult { address: self.link.target.clone(), title: self.link.title.clone(), content: self.snippet }
    }
}

/// Takes the links for one list, and gives each target once, with the text of its block.
fn entries<'a>(links: &[&'a Link<'a>]) -> Vec<Entry<'a>> {
    let owners = Owners::of(links);
    let mut seen = HashSet::new();
    let entry = |link: &&'a Link<'a>| {
        let block = owners.block_of(link);
        if ads::is_labelled(&block, link) || !seen.insert(&link.key) {
            return None;
        }
        // In a table or a definition list, the snippet is in the next row.
        let next_rows = std::iter::successors(block.next_element_sibling(), NodeRef::next_element_sibling);
        let next_rows = next_rows.take(2).take_while(|row| !owners.0.contains_key(&row.id));
        Some(Entry { link, snippet: text::snippet(link, std::iter::once(block).chain(next_rows)) })
    };
    links.iter().filter_map(entry).collect()
}

/// For each element above a link, whether it holds links to only one page.
struct Owners<'a>(HashMap<NodeId, Owner<'a>>);

#[derive(PartialEq)]
enum Owner<'a> {
    One(&'a str),
    Several,
}

impl<'a> Owners<'a> {
    fn of(links: &[&'a Link<'a>]) -> Self {
        let mut owners = HashMap::new();
        for link in links {
            for node in std::iter::once(link.node).chain(link.node.ancestors_it(Some(2 * MOST_LEVELS))) {
                let owner = owners.entry(node.id).or_insert(Owner::One(&link.key));
                if *owner != Owner::One(&link.key) {
                    *owner = Owner::Several;
                }
            }
        }
        Self(owners)
    }

    /// The largest element that holds this link and none of the others.
    fn block_of<'b>(&self, link: &Link<'b>) -> NodeRef<'b> {
        let is_own = |node: &NodeRef| self.0[&node.id] != Owner::Several && !node.has_name("body") && node.is_element();
        link.node.ancestors_it(Some(MOST_LEVELS)).take_while(is_own).last().unwrap_or(link.node)
    }
}

/// A few bare links, as in a notice or a challenge, are no results. Nor are "Cached" links, which repeat one title.
fn is_list(list: &[Entry]) -> bool {
    let titles: HashSet<_> = list.iter().map(|entry| &entry.link.title).collect();
    let described = list.iter().filter(|entry| entry.has_snippet()).count();
    list.first().is_some_and(|first| match first.link.shape.titling {
        Titling::InHeading(_) | Titling::AroundHeading(_) => described >= 1 || list.len() >= 3,
        _ if 3 * titles.len() <= list.len() => false,
        Titling::Named => described >= 2 || list.len() >= 3,
        Titling::Bare => described >= 2 && 2 * described >= list.len(),
    })
}

/// Results have titles of their own and snippets, and come from many sites. A carousel has no snippets, and the
/// links into one result's site have no other sites among them.
fn likeness(list: &[Entry]) -> usize {
    let (mut titles, mut sites) = (HashSet::new(), HashSet::new());
    let worth = |entry: &Entry| {
        let titled = match entry.link.shape.titling {
            _ if text::is_address(&entry.link.title) => 1,
            Titling::Bare => 2,
            Titling::Named => 4,
            Titling::InHeading(_) | Titling::AroundHeading(_) => 6,
        };
        let described = if entry.has_snippet() { 4 } else { 1 };
        let varied = if sites.insert(entry.link.target.site().to_owned()) { 2 } else { 1 };
        if titles.insert(entry.link.title.clone()) { titled * described * varied } else { 0 }
    };
    list.iter().map(worth).sum()
}
