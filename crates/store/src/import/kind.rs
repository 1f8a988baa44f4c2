//! Tells what a file is from its start, and from its name only where the content leaves it open.

use std::path::Path;

use super::documents::Markup;
use super::input::Input;
use super::sink::Sink;
use super::table::Layout;
use super::{Fault, activity, bookmarks, json, links};

pub(super) enum Kind {
    Database,
    Zip,
    FirefoxBackup,
    Export(Export),
    Table(Layout),
    Document(Markup),
}

/// The kinds that are recognised beyond doubt, and so are read inside folders and archives too.
#[derive(Clone, Copy)]
pub(super) enum Export {
    JsonLines,
    /// Google Takeout, Safari's export, a browser's or a service's bookmarks, or a list of visits.
    Json,
    HtmlLinks,
    TextLinks,
    Activity,
}

impl Kind {
    pub fn of(input: &Input, name: &Path) -> Result<Self, Fault> {
        match input.head[..] {
            _ if input.is_database() => return Ok(Self::Database),
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => return Ok(Self::Zip),
            _ if input.head.starts_with(bookmarks::FIREFOX_BACKUP) => return Ok(Self::FirefoxBackup),
            [0x1f, 0x8b, ..] => return Err(Fault::Gzip),
            _ => {}
        }
        if let Some(export) = Export::of(input) {
            return Ok(Self::Export(export));
        }
        let head = String::from_utf8_lossy(&input.head).trim().to_ascii_lowercase();
        let markup = Markup::of(name);
        let opens_object = |line: &str| line.trim() == "{" || line.contains("\"roots\":");
        let holds_list = || {
            let (dense, lists) = (dense(&head), [json::VISIT_LISTS, json::BOOKMARK_LISTS, json::OTHER_LISTS].concat());
            dense.starts_with('{') && lists.iter().any(|key| dense.contains(&format!("\"{key}\":")))
        };
        if head.is_empty() && name.extension().is_some_and(|ending| ending != "jsonl" && ending != "ndjson") {
            Err(Fault::Empty)
        } else if ["<!doctype html", "<html"].iter().any(|start| head.starts_with(start)) {
            Ok(Self::Document(Markup::Html))
        } else if let Some(markup @ (Markup::Markdown | Markup::Html)) = markup {
            Ok(Self::Document(markup))
        } else if let Some(layout) = Layout::find(&input.head).filter(|layout| markup.is_none() || layout.has_times()) {
            Ok(Self::Table(layout))
        } else if let Some(markup) = markup {
            Ok(Self::Document(markup))
        } else if head.starts_with('[')
            || ((head.lines().any(opens_object) || holds_list()) && !head.lines().any(json::is_visit))
        {
            Ok(Self::Export(Export::Json))
        } else if head.is_empty() || head.lines().any(|line| line.trim_start().starts_with('{')) {
            Ok(Self::Export(Export::JsonLines))
        } else {
            Err(Fault::UnknownKind)
        }
    }
}

impl Export {
    pub fn of(input: &Input) -> Option<Self> {
        let head = String::from_utf8_lossy(&input.head);
        let first_line = head.trim_start().split(['\n', '\r']).next().unwrap_or_default();
        let dense = dense(&head);
        let has = |parts: &[&str]| parts.iter().any(|part| dense.contains(part));
        let of_visits = has(&["\"browserhistory\":[", "\"history\":[{", "\"visits\":[{"]);
        let of_bookmarks = has(&["\"roots\":{", "\"text/x-moz-place", "\"bookmarks\":[{"]);
        let of_pages = has(&["\"url\":", "\"href\":"]) && has(&["\"time\":", "\"savedat\":", "\"is_archived\":"]);
        if dense.starts_with('<') {
            let is_list = || has(&["<!doctypenetscape-bookmark-file"]) || links::is_html_list(&input.head);
            if activity::is_activity(&head) { Some(Self::Activity) } else { is_list().then_some(Self::HtmlLinks) }
        } else if json::is_visit(first_line) {
            Some(Self::JsonLines)
        } else if (dense.starts_with('{') && (of_visits || of_bookmarks))
            || (dense.starts_with("[{") && (of_pages || has(&["\"titleurl\":"])))
        {
            Some(Self::Json)
        } else if !dense.starts_with('{')
            && links::text_list_heading(&head).is_some()
            && Layout::find(&input.head).is_none()
        {
            Some(Self::TextLinks)
        } else {
            None
        }
    }

    pub fn read(self, input: Input, sink: &mut Sink) -> Result<(), Fault> {
        match self {
            Self::JsonLines => json::read_lines(input, sink),
            Self::Json => json::read_whole(input, sink),
            Self::HtmlLinks => links::read_html(input, sink),
            Self::TextLinks => links::read_text(input, sink),
            Self::Activity => activity::read(input, sink),
        }
    }
}

/// The start, in small letters and without spaces.
fn dense(head: &str) -> String {
    head.chars().filter(|c| !c.is_whitespace()).take(32_000).map(|c| c.to_ascii_lowercase()).collect()
}
