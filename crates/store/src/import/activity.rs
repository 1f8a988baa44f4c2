//! Google's My Activity and YouTube's history as HTML: a card for each thing done, with a link and then its time.

use privet_model::text::tidy;
use privet_model::{Visit, Wording};

use super::input::Input;
use super::markup::{self, Piece, attribute};
use super::sink::{Sink, page_address};
use super::time::Times;
use super::{Entry, Fault, Place};

/// As in "From Google Ads", in the languages of most accounts.
const ADVERTS: &str = "ads anzeigen annonces anuncios anúncios annunci advertenties reklam реклам 広告 广告 광고";

/// Whether a line of an activity's details says that it was an advert.
pub(super) fn tells_of_advert(detail: &str) -> bool {
    let detail = detail.trim().to_lowercase();
    let mut words = detail.split(|c: char| !c.is_alphabetic());
    detail == "ads"
        || detail.contains("google") && words.any(|word| ADVERTS.split(' ').any(|advert| word.starts_with(advert)))
}

pub(super) fn is_activity(head: &str) -> bool {
    head.contains("class=\"outer-cell") && head.contains("class=\"content-cell")
}

#[derive(Default)]
struct Card {
    /// The first link of the first cell.
    url: Option<String>,
    title: String,
    /// Of the first cell, which ends with the time, and of the caption.
    lines: String,
    details: String,
}

impl Card {
    fn time(&self) -> &str {
        self.lines.trim_end().rsplit('\n').next().unwrap_or_default()
    }

    fn entry(&self, times: &Times) -> Result<Entry, Fault> {
        let url = self.url.as_deref().filter(|_| !self.details.lines().any(tells_of_advert));
        let Some(address) = url.map(page_address).transpose()?.flatten() else { return Ok(Entry::Skipped) };
        let time = times.read(self.time());
        let time = time.map_err(|fault| if matches!(fault, Fault::Time) { Fault::ActivityTime } else { fault })?;
        // A page that had no title has its address in that place.
        let title = if self.title.starts_with("http") && !self.title.contains(' ') { "" } else { &self.title };
        Ok(Entry::Visit(Visit { title: tidy(title), wording: Wording::Whole, ..Visit::new(address, time) }))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Within {
    Nothing,
    FirstCell,
    Link,
    Caption,
}

fn each_card(html: impl std::io::BufRead, mut take: impl FnMut(Card) -> Result<(), Fault>) -> Result<(), Fault> {
    let (mut open, mut within) = (None::<Card>, Within::Nothing);
    markup::read(html, |piece, _| {
        let class = if let Piece::Open(tag) = &piece { attribute(tag, "class").unwrap_or_default() } else { "" };
        if class.contains("outer-cell") {
            return open.replace(Card::default()).map_or(Ok(()), &mut take);
        }
        let Some(card) = &mut open else { return Ok(()) };
        match (&piece, within) {
            _ if class.contains("--caption") => within = Within::Caption,
            _ if class.contains("content-cell") && card.lines.is_empty() => within = Within::FirstCell,
            (Piece::Close(tag), _) if &*tag.name == "div" => within = Within::Nothing,
            (Piece::Close(tag), Within::Link) if &*tag.name == "a" => within = Within::FirstCell,
            // A link on a later line is a channel or a suggestion.
            (Piece::Open(tag), Within::FirstCell) if &*tag.name == "a" && !card.lines.contains('\n') => {
                card.url = attribute(tag, "href").map(String::from);
                card.title.clear();
                within = Within::Link;
            }
            (Piece::Open(tag), Within::FirstCell) if &*tag.name == "br" => card.lines.push('\n'),
            (Piece::Open(tag), Within::Caption) if &*tag.name == "br" => card.details.push('\n'),
            (Piece::Text(text), Within::Link) => card.title.push_str(text),
            (Piece::Text(text), Within::FirstCell) => card.lines.push_str(&text.replace('\n', " ")),
            (Piece::Text(text), Within::Caption) => card.details.push_str(text),
            _ => {}
        }
        Ok(())
    })?;
    open.map_or(Ok(()), take)
}

pub(super) fn read(input: Input, sink: &mut Sink) -> Result<(), Fault> {
    let mut sample = Vec::new();
    each_card(&input.head[..], |card| {
        sample.push(card.time().to_owned());
        Ok(())
    })?;
    let (times, mut count) = (Times::new(sink.options.date_order, sample.into_iter()), 0);
    each_card(input.text, |card| {
        count += 1;
        sink.advance(input.gauge.next_entry());
        sink.put(Place::Entry(count), card.entry(&times))
    })
}
