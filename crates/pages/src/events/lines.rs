//! A page as the lines that a reader sees, each knowing the blocks around it.

use std::ops::Range;

use dom_query::{Matcher, NodeRef};
use privet_model::text::{clip, tidy};

use super::{When, cues};
use crate::Page;
use crate::dates::{Mentions, mentions};
use crate::document::{ADS, NOT_PROSE};
use crate::page::short_text;
use crate::stamps;

const BLOCKS: &str = "address article aside blockquote body caption dd details div dl dt fieldset figcaption figure \
    footer form h1 h2 h3 h4 h5 h6 header li main ol p pre section summary table tbody td th tr ul";
const UNREAD: &str = "head, nav, [role=navigation], [role=contentinfo], [hidden], del, s, strike, code, cite, \
    #comments, .comments, .comment, .references, .dt-start, .dt-end, .dtstart, .dtend";
/// In bytes; the rest of a line is not read.
const LONGEST_LINE: usize = 4000;
/// In lines: one entry of a list, such as a row or a card.
pub(super) const TALLEST_ENTRY: usize = 10;
/// In words, dates aside.
const LONGEST_ENTRY: usize = 16;

pub(super) struct Line {
    pub text: String,
    pub found: Mentions,
    pub block: usize,
    /// The level, if the line is a heading.
    pub heading: Option<u8>,
    /// The first link in the line.
    pub link: Option<String>,
    /// Sentences, and not an entry in a list.
    pub is_prose: bool,
    /// All its words are set off, as in a header cell.
    pub is_bold: bool,
}

impl Line {
    fn new(text: &str, block: usize, heading: Option<u8>, link: Option<String>) -> Self {
        let found = mentions(text);
        // "17 August – Posted 12 August 4:54 pm" gives the meeting no time.
        if let [.., day, stamp] = &found.dates[..]
            && let between = &text[day.place.end..stamp.place.start]
            && between.split_whitespace().count() <= 3
            && stamps::introduces(between)
            && !text[stamp.place.end..]
                .split_whitespace()
                .any(|word| word.len() > 2 && word.starts_with(char::is_alphabetic))
            && found.clocks.iter().all(|clock| !(day.place.end..stamp.place.start).contains(&clock.place.start))
        {
            return Self::new(&text[..day.place.end], block, heading, link);
        }
        let rest = found.rest(text);
        let words = rest.iter().flat_map(|piece| piece.split_whitespace()).count();
        let full_stop = rest.last().is_some_and(|end| end.ends_with(['.', '!']) && !end.ends_with(".."));
        let is_prose = words > LONGEST_ENTRY || (words > 4 && full_stop);
        Self { text: text.into(), found, block, heading, link, is_prose, is_bold: false }
    }

    /// "Board meetings in 2027", where a colon and the dates follow on the same line.
    pub fn lead(&self) -> Option<&str> {
        let lead = self.text[..self.found.dates.first()?.place.start].trim_end().strip_suffix(':')?;
        Some(lead).filter(|lead| self.found.dates.len() > 1 && cues::names_occasion(lead))
    }

    pub fn word_count(&self) -> usize {
        self.text.split(' ').count()
    }

    pub fn is_dated(&self) -> bool {
        !self.found.dates.is_empty()
    }
}

pub(super) struct Block {
    pub parent: Option<usize>,
    pub lines: Range<usize>,
    /// Its class or id speaks of events.
    pub named_for_events: bool,
}

#[derive(Default)]
pub(super) struct Layout {
    pub lines: Vec<Line>,
    pub blocks: Vec<Block>,
}

impl Layout {
    pub fn of(page: &Page) -> Self {
        let unread =
            Matcher::new(&format!("{NOT_PROSE}, {ADS}, {UNREAD}, {}", stamps::ELEMENTS)).expect("a constant selector");
        let mut walk = Walk {
            layout: Self::default(),
            unread,
            text: String::new(),
            link: None,
            bold_depth: 0,
            has_plain_words: false,
        };
        walk.layout.blocks.push(Block { parent: None, lines: 0..0, named_for_events: false });
        walk.visit(&page.dom.root(), 0, None);
        walk.layout
    }

    /// From the line's own block outwards.
    pub fn around(&self, line: usize) -> impl Iterator<Item = &Block> {
        std::iter::successors(Some(&self.blocks[self.lines[line].block]), |block| Some(&self.blocks[block.parent?]))
    }
}

struct Walk {
    layout: Layout,
    unread: Matcher,
    text: String,
    link: Option<String>,
    bold_depth: usize,
    has_plain_words: bool,
}

impl Walk {
    fn visit(&mut self, node: &NodeRef, block: usize, heading: Option<u8>) {
        let name = node.node_name().unwrap_or_default();
        let is_bold = matches!(&*name, "b" | "strong" | "u" | "th" | "caption" | "summary" | "legend");
        self.bold_depth += usize::from(is_bold);
        if node.is_text() {
            // Figures in two elements are two numbers, as a year and the hour after it.
            let text = node.text();
            if self.text.ends_with(|c: char| c.is_ascii_digit()) && text.starts_with(|c: char| c.is_ascii_digit()) {
                self.text.push(' ');
            }
            self.text.push_str(&text);
            self.has_plain_words |= self.bold_depth == 0 && text.contains(char::is_alphanumeric);
        } else if node.is_match(&self.unread) {
            self.text.push(' ');
        } else if matches!(&*name, "br" | "hr") {
            self.end_line(block, heading);
        } else if let Some(exact) = exact_time(node) {
            self.text.push_str(&exact);
        } else if BLOCKS.split(' ').any(|block| block == &*name) {
            self.end_line(block, heading);
            let (inner, first) = (self.layout.blocks.len(), self.layout.lines.len());
            let names = format!("{} {}", node.attr_or("class", ""), node.attr_or("id", ""));
            let named_for_events = &*name != "body" && cues::names_events(&names);
            self.layout.blocks.push(Block { parent: Some(block), lines: first..first, named_for_events });
            let heading = name.strip_prefix('h').and_then(|level| level.parse().ok()).or(heading);
            node.children_it(false).for_each(|child| self.visit(&child, inner, heading));
            self.end_line(inner, heading);
            self.join_leaf(first, inner);
            self.layout.blocks[inner].lines.end = self.layout.lines.len();
        } else {
            // Style sheets often set neighbouring elements apart where the source has no space.
            if node.prev_sibling().is_some_and(|before| before.is_element()) {
                self.text.push(' ');
            }
            node.children_it(false).for_each(|child| self.visit(&child, block, heading));
        }
        self.bold_depth -= usize::from(is_bold);
        if &*name == "a" && self.link.is_none() && !self.text.trim().is_empty() {
            self.link = node.attr("href").map(String::from);
        }
    }

    fn end_line(&mut self, block: usize, heading: Option<u8>) {
        let (text, link) = (tidy(&std::mem::take(&mut self.text).replace('\u{200b}', "")), self.link.take());
        let is_bold = !std::mem::take(&mut self.has_plain_words);
        if !text.is_empty() {
            self.layout.lines.push(Line { is_bold, ..Line::new(clip(&text, LONGEST_LINE), block, heading, link) });
        }
    }

    /// A date drawn as a calendar's leaf has its weekday, day and month each on a line.
    fn join_leaf(&mut self, first: usize, block: usize) {
        let parts = &self.layout.lines[first..];
        if (2..=4).contains(&parts.len()) && parts.iter().all(|part| part.text.len() <= 10 && !part.is_dated()) {
            let text = parts.iter().map(|part| &*part.text).collect::<Vec<_>>().join(" ");
            let joined = Line::new(&text, block, None, None);
            if joined.is_dated() {
                self.layout.lines.splice(first.., [joined]);
            }
        }
    }
}

/// What a `time` element says to machines, in place of its text, which may lack the year.
fn exact_time(node: &NodeRef) -> Option<String> {
    let value = node.attr("datetime").filter(|_| node.has_name("time"))?;
    let (when, text) = (When::parse(&value)?, short_text(node));
    // The text has the time of day as it is at the place, and its end.
    Some(match mentions(&text) {
        Mentions { dates, clocks } if dates.is_empty() && !clocks.is_empty() && when.time.is_some() => text,
        // Publishing tools give a day without a time as noon or midnight in UTC.
        Mentions { clocks, .. }
            if clocks.is_empty() && ["T12:00:00Z", "T00:00:00Z"].iter().any(|end| value.ends_with(end)) =>
        {
            format!(" {} ", when.date)
        }
        Mentions { clocks, .. } => match clocks.first().filter(|_| when.offset.is_none()) {
            Some(clock) => format!(" {} {} ", when.date, &text[clock.place.clone()]),
            None => format!(" {value} "),
        },
    })
}
