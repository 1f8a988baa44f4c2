//! What an entry of a list is called, and where it takes place.

use super::lines::{Line, TALLEST_ENTRY};
use super::section::Section;
use super::{cues, places};

/// Lines after a date that may hold its time or place, where no element groups them.
pub(super) const FOLLOWING: usize = 3;
/// An entry with more links than this lists its papers.
const FEW_LINKS: usize = 3;
const FILES: &[&str] = &[".pdf", ".doc", ".docx", ".mp3", ".mp4", ".ics"];

/// A title, and the link that it stands in.
type Named<'a> = (String, Option<&'a str>);

/// From the entry's own lines, or else from what stands above it.
pub(super) fn of_entry<'a>(lines: &'a [Line], line: &'a Line, entry: &'a [Line]) -> Option<Named<'a>> {
    let has_many_links = entry.iter().filter(|other| other.link.is_some()).count() > FEW_LINKS;
    let is_paper =
        |other: &Line| links_file(other) || (has_many_links && other.link.is_some() && other.heading.is_none());
    let others = || {
        let short = entry.iter().filter(|other| !other.is_prose && !cues::denies(&other.text));
        short.filter(|other| labelled_place(other).is_none() && !is_paper(other))
    };
    let (headed, linked) =
        (others().filter(|other| other.heading.is_some()), others().filter(|other| other.link.is_some()));
    let telling = others().filter(|other| cues::names_occasion(&other.text) && !cues::speaks_of_place(&other.text));
    let own = headed.chain([line]).chain(own_heading(lines, &entry[0]));
    own.chain(telling)
        .chain(linked)
        .chain(others())
        .filter_map(named)
        .find(|(name, _)| cues::names_occasion(name) || !cues::is_generic(name))
}

/// As in "Minutes of 3 March", which tells of a meeting that the page may also list.
pub(super) fn names_paper(line: &Line) -> bool {
    line.found.clocks.is_empty() && line.link.is_some() && cues::names_paper(&line.text)
}

fn links_file(line: &Line) -> bool {
    line.link.as_ref().is_some_and(|link| FILES.iter().any(|ending| link.to_lowercase().ends_with(ending)))
}

/// The nearest heading may be the site's name, where the page's title names the event.
pub(super) fn of_section<'a>(section: &Section<'a>, page_title: &str) -> Named<'a> {
    let above = || section.titles().filter_map(named).chain([(page_title.into(), None)]);
    let (name, link) =
        above().find(|(name, _)| cues::names_occasion(name)).or_else(|| above().next()).unwrap_or_default();
    // "Meeting schedule" does not say whose.
    match above().find(|(owner, _)| !cues::is_generic(owner)).filter(|_| cues::is_generic(&name)) {
        Some((owner, link)) if cues::names_events(&owner) => (owner, link),
        Some((owner, _)) => (format!("{owner}: {name}"), link),
        None => (name, link),
    }
}

fn named(line: &Line) -> Option<Named<'_>> {
    Some((name_in(line)?, line.link.as_deref()))
}

/// The heading right above an entry, unless it heads a whole list.
fn own_heading<'a>(lines: &'a [Line], first: &Line) -> Option<&'a Line> {
    let at = lines.element_offset(first)?;
    let below = lines[at..].iter().take(2 * TALLEST_ENTRY).take_while(|line| line.heading.is_none());
    let dated = below.filter(|line| line.is_dated() && !line.is_prose).count();
    lines[..at].last().filter(|above| above.heading.is_some() && dated == 1 && !cues::is_generic(&above.text))
}

/// The words of a line around its dates and times.
fn pieces(line: &Line) -> impl Iterator<Item = &str> {
    let edge = |c: char| c.is_whitespace() || "-–—:,;|·•@/".contains(c);
    line.found.rest(&line.text).into_iter().filter(|piece| !cues::is_filler(piece)).map(move |piece| {
        let piece = piece.trim_end_matches(|c| edge(c) || c == '(').trim_start_matches(|c| edge(c) || c == ')');
        [" on", " at", " from", " am", " le"].iter().find_map(|link| piece.strip_suffix(link)).unwrap_or(piece)
    })
}

pub(super) fn name_in(line: &Line) -> Option<String> {
    let named = pieces(line).filter(|piece| !places::is_place(piece)).map(cues::without_papers);
    let named = named.map(|piece| piece.trim_end_matches(" and").trim_end_matches(" &"));
    let name = named.filter(|piece| !cues::is_filler(piece)).collect::<Vec<_>>().join(" ");
    Some(name).filter(|name| !cues::without_cancelling(name).trim().is_empty())
}

/// What follows a label such as "Where:" before the next date, or else an address in the entry.
pub(super) fn place<'a>(after: &'a [Line], entry: &'a [Line]) -> Option<&'a str> {
    let mut near = after.iter().enumerate().take(FOLLOWING + 1).take_while(|(_, line)| !line.is_dated());
    let labelled = near.find_map(|(n, line)| match labelled_place(line)? {
        "" => after.get(n + 1).map(|next| &*next.text),
        place => Some(place),
    });
    let address = || entry.iter().filter(|line| !line.is_prose).flat_map(pieces).find(|piece| places::is_place(piece));
    labelled.or_else(|| address().map(|address| address.trim_start_matches("at ")))
}

fn labelled_place(line: &Line) -> Option<&str> {
    let (label, place) = line.text.split_once(':').unwrap_or((&line.text, ""));
    cues::labels_place(label).then_some(place.trim())
}
