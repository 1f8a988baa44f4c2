//! Lists of links as HTML, Markdown or plain text: what browsers and read-later services export, and people keep.

use privet_model::text::tidy;
use privet_pages::dates::mentions;

use super::bookmarks::added;
use super::input::{Input, is_remark};
use super::markup::{self, Piece, attribute};
use super::sink::Sink;
use super::{Entry, Fault, Place};

/// In bytes. With more beside it, a link is part of a text.
const LONGEST_NOTE: usize = 300;
const MOST_BRACKETS: usize = 8;
const DATES: [&str; 2] = ["add_date", "time_added"];

fn is_web(url: &str) -> bool {
    url.split_once("://").is_some_and(|(scheme, _)| ["http", "https"].iter().any(|it| it.eq_ignore_ascii_case(scheme)))
}

/// Its links have dates, or it has little else than links to the web, and none of a web page's furniture.
pub(super) fn is_html_list(head: &[u8]) -> bool {
    let (mut linked, mut other, mut is_dated, mut is_page) = (0, 0, false, false);
    let (mut in_link, mut in_label) = (false, false);
    let _ = markup::read(head, |piece, _| {
        match piece {
            Piece::Open(tag) => match &*tag.name {
                "a" => {
                    in_link = attribute(&tag, "href").is_some_and(is_web);
                    is_dated |= DATES.iter().any(|name| attribute(&tag, name).is_some());
                }
                "script" | "img" | "nav" | "form" | "article" | "main" => is_page = true,
                name => in_label = matches!(name, "title" | "h1" | "h2" | "h3" | "h4" | "dd"),
            },
            Piece::Close(tag) => (in_link, in_label) = (in_link && &*tag.name != "a", false),
            Piece::Text(text) if in_link => linked += text.trim().len(),
            Piece::Text(text) => other += if in_label { 0 } else { text.trim().len() },
        }
        Ok(())
    });
    is_dated || (!is_page && linked > 3 * other)
}

pub(super) fn read_html(input: Input, sink: &mut Sink) -> Result<(), Fault> {
    let Input { text, gauge, modified, .. } = input;
    let (mut open, mut title) = (None::<(String, String, u64)>, String::new());
    let mut close = |link: Option<(String, String, u64)>, title: &str| {
        let Some((url, date, line)) = link else { return Ok(()) };
        sink.advance(gauge.next_entry());
        let entry = match [&url, title].iter().any(|text| text.contains(char::REPLACEMENT_CHARACTER)) {
            true => Err(Fault::Encoding),
            false => Entry::bookmark(&url, &tidy(title), added(&date), modified),
        };
        sink.put(Place::Line(line), entry)
    };
    let ends_link = |name: &str| matches!(name, "a" | "dt" | "dd" | "dl" | "li");
    markup::read(text, |piece, line| {
        match piece {
            Piece::Text(text) if open.is_some() => title.push_str(&text),
            Piece::Close(tag) if ends_link(&tag.name) => close(open.take(), &title)?,
            Piece::Open(tag) if ends_link(&tag.name) => {
                close(open.take(), &std::mem::take(&mut title))?;
                let date = DATES.iter().find_map(|name| attribute(&tag, name)).unwrap_or_default();
                open = attribute(&tag, "href").map(|url| (url.into(), date.into(), line));
            }
            _ => {}
        }
        Ok(())
    })?;
    close(open, &title)
}

/// Without any bullet, number or tick box.
fn item(line: &str) -> &str {
    let line = line.trim().trim_start_matches(['-', '*', '+', '•', ' ']);
    let line = line.trim_start_matches(char::is_numeric).strip_prefix(['.', ')']).unwrap_or(line);
    line.trim_start().trim_start_matches("[ ] ").trim_start_matches("[x] ")
}

fn is_markdown(item: &str) -> bool {
    item.starts_with('[') && item.contains("](")
}

fn is_mark(c: char) -> bool {
    c.is_whitespace() || "|-–—:;,\"<>".contains(c)
}

/// Each address with its title. None, if the line is no item of a list of links.
fn links_in(line: &str) -> Vec<(&str, &str)> {
    let item = item(line);
    let mut links = if is_markdown(item) { markdown_links(item).unwrap_or_default() } else { bare_links(item) };
    links.retain(|(url, title)| is_web(url) && title.len() <= LONGEST_NOTE);
    links
}

/// `[title](address "tooltip")`, once or more. A short note may follow after a dash or a colon, but no sentence.
fn markdown_links(mut rest: &str) -> Option<Vec<(&str, &str)>> {
    // The text up to here closes all the brackets that it opens, and no other.
    let is_balanced = |text: &str, (open, close): (char, char)| {
        let step = |depth: usize, c: char| (depth + usize::from(c == open)).checked_sub(usize::from(c == close));
        text.chars().try_fold(0, step) == Some(0)
    };
    let mut links = Vec::new();
    while let Some(link) = rest.trim_start_matches(is_mark).strip_prefix('[') {
        let (title, after) = link.split_once("](").filter(|(title, _)| is_balanced(title, ('[', ']')))?;
        let mut ends = after.match_indices(')').take(MOST_BRACKETS).map(|(end, _)| end);
        let end = ends.find(|&end| is_balanced(&after[..end], ('(', ')')))?;
        links.push((after[..end].split(" \"").next()?.trim_matches(['<', '>', ' ']), title));
        rest = &after[end + 1..];
    }
    let note = rest.trim();
    let is_note = note.starts_with(['-', '–', '—', ':', '|']) && note.len() <= LONGEST_NOTE;
    (note.is_empty() || is_note).then_some(links).filter(|_| !note.contains("]("))
}

/// Addresses alone, or one at either end of its title.
fn bare_links(line: &str) -> Vec<(&str, &str)> {
    let (line, parts_them) = (line.trim_matches(is_mark), [' ', '\t', '|', '"']);
    let words = line.split(parts_them).map(|word| word.trim_matches(is_mark)).filter(|word| !word.is_empty());
    if words.clone().all(is_web) {
        return words.map(|url| (url, "")).collect();
    }
    let last = line.rsplit_once(parts_them).map(|(title, url)| (url, title));
    let link = line.split_once(parts_them).filter(|(url, _)| is_web(url)).or(last);
    link.map(|(url, title)| (url.trim_end_matches([',', ';']), title.trim_matches(is_mark))).into_iter().collect()
}

/// It may as well be a row of a table that has no header, or a paragraph.
fn has_cells(line: &str) -> bool {
    let line = item(line);
    if is_markdown(line) {
        return false;
    }
    let is_parted = |word: &str| is_web(word) && word.trim_matches(is_mark).contains([',', ';']);
    let is_no_title = |cell: &str| cell.matches(char::is_alphabetic).count() <= 2 || !mentions(cell).dates.is_empty();
    let cells: Vec<_> = line.trim().split('\t').collect();
    line.split([' ', '\t']).any(is_parted)
        || line.matches([',', ';']).count() > 2
        || line.split(['|', '"']).any(|cell| !is_web(cell.trim()) && added(cell).is_some())
        || cells.len() > 2
        || (cells.len() == 2 && cells.iter().all(|cell| is_web(cell) || is_no_title(cell)))
}

fn is_item(line: &str) -> bool {
    line.contains(char::is_alphanumeric) && !is_remark(line)
}

/// How many lines of a heading stand above the list, if this is one: below them, four lines in five are links.
pub(super) fn text_list_heading(head: &str) -> Option<usize> {
    let lines: Vec<_> = head.split(['\n', '\r']).filter(|line| is_item(line)).collect();
    let heading = lines.iter().position(|line| !links_in(line).is_empty())?;
    let links: Vec<_> = lines.iter().filter(|line| !links_in(line).is_empty()).collect();
    let (count, is_table) = (links.len(), 2 * links.iter().filter(|line| has_cells(line)).count() >= links.len());
    (!is_table && heading <= count.min(3) && (heading == 0 || count > 1) && 5 * count >= 4 * (lines.len() - heading))
        .then_some(heading)
}

pub(super) fn read_text(mut input: Input, sink: &mut Sink) -> Result<(), Fault> {
    let heading = text_list_heading(&String::from_utf8_lossy(&input.head)).unwrap_or_default();
    let (mut buffer, mut number, mut items) = (Vec::new(), 0, 0);
    while let Some(line) = input.line(&mut buffer)? {
        let is_item = line.as_ref().map_or(true, |line| is_item(line));
        (number, items) = (number + 1, items + usize::from(is_item));
        if is_item && items > heading {
            sink.advance(input.gauge.next_entry());
            let links = line.map(links_in);
            match links.and_then(|links| if links.is_empty() { Err(Fault::NotALink) } else { Ok(links) }) {
                Ok(links) => links.into_iter().try_for_each(|(url, title)| {
                    sink.put(Place::Line(number), Entry::bookmark(url, title, None, input.modified))
                })?,
                Err(fault) => sink.put(Place::Line(number), Err(fault))?,
            }
        }
    }
    Ok(())
}
