//! Ads that link straight to the advertiser. They must be declared to the reader, and that gives them away.

use std::collections::{HashMap, HashSet};

use dom_query::{NodeId, NodeRef};

use super::links::Link;
use super::text::MOST_NODES;

const LABELS: &[&str] = &[
    "ad",
    "ads",
    "advertentie",
    "advertisement",
    "annonce",
    "annons",
    "annuncio",
    "anuncio",
    "anzeige",
    "anúncio",
    "gesponsert",
    "gesponsord",
    "patrocinado",
    "publicité",
    "reklama",
    "sponsored",
    "sponsorisé",
    "sponsorizzato",
    "реклама",
    "スポンサー",
    "广告",
    "広告",
    "광고",
];
const SECTION_WORDS: &[&str] = &["ad", "ads", "advert", "advertisement", "sponsored"];
/// An element with links to more sites is the page's layout, whatever it says of ads: `class="results with-ads"`.
const MOST_ADVERTISERS: usize = 5;

pub(super) fn outside_ad_sections(mut links: Vec<Link<'_>>) -> Vec<Link<'_>> {
    let mut is_named: HashMap<NodeId, bool> = HashMap::new();
    let mut sections: HashMap<NodeId, HashSet<String>> = HashMap::new();
    for link in &links {
        for node in with_ancestors(link).filter(|node| *is_named.entry(node.id).or_insert_with(|| is_named_ad(node))) {
            sections.entry(node.id).or_default().insert(link.target.site().into());
        }
    }
    sections.retain(|_, sites| sites.len() <= MOST_ADVERTISERS);
    links.retain(|link| !with_ancestors(link).any(|node| sections.contains_key(&node.id)));
    links
}

fn with_ancestors<'a>(link: &Link<'a>) -> impl Iterator<Item = NodeRef<'a>> + use<'a> {
    std::iter::successors(Some(link.node), NodeRef::parent).take_while(|node| !node.has_name("body"))
}

fn is_named_ad(node: &NodeRef) -> bool {
    let says_ad = |name: &str| {
        name.split(|c: char| !c.is_ascii_alphanumeric())
            .any(|word| SECTION_WORDS.iter().any(|known| word.eq_ignore_ascii_case(known)) || word.ends_with("Ads"))
    };
    node.attrs().iter().any(|attribute| match &*attribute.name.local {
        "class" | "id" | "rel" | "data-layout" | "data-testid" | "data-type" => says_ad(&attribute.value),
        "aria-label" => !node.has_name("a") && is_label(&attribute.value),
        name => name.ends_with("-ad") && &*attribute.value != "false",
    })
}

fn is_label(text: &str) -> bool {
    text.len() < 40 && LABELS.contains(&text.trim_matches(|c: char| !c.is_alphabetic()).to_lowercase().as_str())
}

/// The label stands by itself. In a title, or set in bold within a snippet, it is a word of the query.
pub(super) fn is_labelled(block: &NodeRef, link: &Link) -> bool {
    let mut texts = block.descendants_it().take(MOST_NODES).filter(NodeRef::is_text);
    texts.any(|text| {
        let is_in_prose = |node: NodeRef| {
            node.id == link.title_node.id
                || ["b", "cite", "em", "mark", "strong"].iter().any(|name| node.has_name(name))
        };
        is_label(&text.text()) && !text.ancestors_it(Some(3)).any(is_in_prose) && !is_within_sentence(&text)
    })
}

fn is_within_sentence(text: &NodeRef) -> bool {
    let has_words = |node: Option<NodeRef>| node.is_some_and(|node| node.is_text() && !node.text().trim().is_empty());
    text.prev_sibling().is_some() || text.parent().is_some_and(|parent| has_words(parent.prev_sibling()))
}
