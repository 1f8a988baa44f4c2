//! A result's title and snippet, among the other words in its block.

use dom_query::NodeRef;
use privet_model::text::{clip, tidy};

use super::links::Link;
use crate::page::short_text;

/// In bytes, as are the next three.
pub(super) const SHORTEST_SNIPPET: usize = 25;
/// A line this long is the snippet by itself. Shorter ones may be a site's name, a date or a rating.
const WHOLE_SNIPPET: usize = 60;
const LONGEST_SNIPPET: usize = 600;
const LONGEST_TITLE: usize = 300;
/// Of one element, no more is read.
pub(super) const MOST_NODES: usize = 400;

const INLINE: &[&str] = &[
    "a", "abbr", "b", "bdi", "code", "em", "font", "i", "mark", "small", "span", "strong", "sub", "sup", "time", "wbr",
];

pub(super) fn title(node: &NodeRef) -> String {
    let is_trail = |part: &NodeRef| part.has_name("cite") || (part.has_name("span") && is_breadcrumbs(part));
    let mut lines = lines(node, &is_trail);
    if lines.iter().any(|line| !is_address(line)) {
        lines.retain(|line| !is_address(line));
    }
    clip(&lines.join(" "), LONGEST_TITLE).into()
}

fn is_breadcrumbs(node: &NodeRef) -> bool {
    let text = short_text(node);
    text.contains('›') && is_address(&text)
}

/// From the first of the `blocks` that has one.
pub(super) fn snippet<'a>(link: &Link, blocks: impl Iterator<Item = NodeRef<'a>>) -> String {
    let is_other = |part: &NodeRef| {
        part.id == link.title_node.id
            || (part.has_name("a") && !may_describe(part, link))
            || ["button", "cite", "form"].iter().any(|name| part.has_name(name))
    };
    let mut short = Vec::new();
    for block in blocks.filter(|block| !is_other(block)) {
        let lines = lines(&block, &is_other).into_iter();
        for line in lines.filter(|line| !is_address(line) && *line != link.title && line.contains(char::is_alphabetic))
        {
            if line.len() >= WHOLE_SNIPPET {
                return clip(&line, LONGEST_SNIPPET).into();
            }
            short.push(line);
        }
        if short.iter().any(|line| line.len() >= SHORTEST_SNIPPET) {
            break;
        }
    }
    clip(&short.join(" "), LONGEST_SNIPPET).into()
}

/// Some engines make the snippet a link too: to the result, or to their own preview of it.
fn may_describe(other: &NodeRef, link: &Link) -> bool {
    let (href, text) = (other.attr("href").unwrap_or_default(), short_text(other));
    let is_preview = href.starts_with('/') && !href.starts_with("//") && text.len() >= SHORTEST_SNIPPET;
    other.id == link.node.id || (!is_address(&text) && (is_preview || link.node.attr("href") == Some(href)))
}

/// As engines show one: `https://example.org/a`, or `example.org › a › b`.
pub(super) fn is_address(line: &str) -> bool {
    let start = line.split('›').next().unwrap_or_default().trim();
    let host = start.rsplit("://").next().unwrap_or_default().split('/').next().unwrap_or_default();
    let is_ending = |ending: &str| ending.len() >= 2 && ending.chars().all(|c| c.is_ascii_lowercase());
    !start.contains(' ')
        && (start.contains("://") || host.rsplit_once('.').is_some_and(|(_, ending)| is_ending(ending)))
}

/// The text of an element, broken where a browser would break it.
fn lines(root: &NodeRef, is_skipped: &dyn Fn(&NodeRef) -> bool) -> Vec<String> {
    fn gather(node: &NodeRef, is_skipped: &dyn Fn(&NodeRef) -> bool, text: &mut String, budget: &mut usize) {
        for child in node.children_it(false) {
            let Some(rest) = budget.checked_sub(1) else { return };
            *budget = rest;
            if child.is_text() {
                text.push_str(&clip(&child.text(), 4 * LONGEST_SNIPPET).replace('\n', " "));
            } else if child.has_name("br") {
                text.push(' ');
            } else if child.is_element() && !is_skipped(&child) {
                let gap = if INLINE.iter().any(|name| child.has_name(name)) { "" } else { "\n" };
                text.push_str(gap);
                gather(&child, is_skipped, text, budget);
                text.push_str(gap);
            }
        }
    }
    let mut text = String::new();
    gather(root, is_skipped, &mut text, &mut { MOST_NODES });
    text.lines().map(tidy).filter(|line| !line.is_empty()).collect()
}
