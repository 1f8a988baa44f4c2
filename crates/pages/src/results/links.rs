//! The links that lead away from the engine, each with its title and the shape of the markup around it.

use dom_query::NodeRef;
use privet_model::Address;
use url::Url;

use super::{targets, text};
use crate::Page;

const MOST_LINKS: usize = 1500;
/// How far above its link a heading may begin.
const HEADING_LEVELS: usize = 3;

pub(super) struct Link<'a> {
    pub node: NodeRef<'a>,
    /// Among the page's links.
    pub place: usize,
    pub target: Address,
    pub key: String,
    pub title: String,
    pub title_node: NodeRef<'a>,
    pub shape: Shape,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Titling {
    /// With the heading's tag.
    InHeading(String),
    AroundHeading(String),
    /// The link, its parent or a part of it has "title" in its class.
    Named,
    Bare,
}

#[derive(PartialEq, Eq, Hash)]
pub(super) struct Shape {
    pub titling: Titling,
    /// These three are tags with their classes.
    link: String,
    title: String,
    parent: String,
}

impl Shape {
    /// An engine sets its first result, or one with a picture, in other markup, but keeps the kind of heading.
    pub fn is_kindred(&self, main: &Self) -> bool {
        self.titling == main.titling
            && (matches!(self.titling, Titling::InHeading(_) | Titling::AroundHeading(_)) || self.is_styled_as(main))
    }

    pub fn is_styled_as(&self, main: &Self) -> bool {
        let shares = |own: &str, other: &str| own == other && own.contains('.');
        self == main || shares(&self.title, &main.title) || shares(&self.link, &main.link)
    }
}

pub(super) fn outgoing<'a>(page: &'a Page, address: &Url) -> Vec<Link<'a>> {
    page.dom.select("nav, footer, [role=navigation], [role=contentinfo], [role=menu]").remove();
    page.dom.select("script, noscript, style, template, svg, select").remove();
    let anchors = page.dom.select("a[href]");
    let link = |(place, node): (usize, &NodeRef<'a>)| {
        let target = targets::of(node, address)?;
        let (titling, title_node) = titling(node);
        let title = text::title(if matches!(titling, Titling::InHeading(_)) { node } else { &title_node });
        let parent = node.parent().map(|parent| style(&parent)).unwrap_or_default();
        let shape = Shape { titling, link: style(node), title: style(&title_node), parent };
        (!title.is_empty()).then(|| Link { node: *node, place, key: target.key(), target, title, title_node, shape })
    };
    anchors.nodes().iter().take(4 * MOST_LINKS).enumerate().filter_map(link).take(MOST_LINKS).collect()
}

fn titling<'a>(link: &NodeRef<'a>) -> (Titling, NodeRef<'a>) {
    let tag = |node: &NodeRef| node.node_name().unwrap_or_default().to_string();
    let parts = || link.descendants_it().take(text::MOST_NODES).filter(NodeRef::is_element);
    if let Some(heading) = parts().find(is_heading) {
        (Titling::AroundHeading(tag(&heading)), heading)
    } else if let Some(heading) = link.ancestors_it(Some(HEADING_LEVELS)).find(is_heading) {
        (Titling::InHeading(tag(&heading)), heading)
    } else if let Some(named) = parts().find(is_named_title) {
        (Titling::Named, named)
    } else if is_named_title(link) || link.parent().is_some_and(|parent| is_named_title(&parent)) {
        (Titling::Named, *link)
    } else {
        (Titling::Bare, *link)
    }
}

fn is_heading(node: &NodeRef) -> bool {
    ["h1", "h2", "h3", "h4", "h5", "h6"].iter().any(|name| node.has_name(name))
        || node.attr("role").is_some_and(|role| &*role == "heading")
}

fn is_named_title(node: &NodeRef) -> bool {
    let names = node.attr("class").unwrap_or_default().to_ascii_lowercase();
    names.contains("title") && !names.contains("subtitle") && !text::title(node).is_empty()
}

/// Classes that end in a number often count the results, and so differ among them.
fn style(node: &NodeRef) -> String {
    let classes = node.attr("class").unwrap_or_default();
    let classes = classes.split_whitespace().map(|class| class.trim_end_matches(|c: char| c.is_ascii_digit()));
    classes.fold(node.node_name().unwrap_or_default().to_string(), |all, class| all + "." + class)
}
