use std::io::Write;

use anyhow::Result;
use clap::Args;
use privet_features::calendar::{self, CalendarEvent, CalendarRequest, ChangedPage, Doubt, EventKind, Piece};

use super::progress::fetch_encoder;
use super::terminal::{print_json_lines, print_line, printable};
use crate::link::Link;

#[derive(Args)]
pub struct Calendar {
    /// Print the events as an iCalendar file
    #[arg(long, conflicts_with = "json")]
    ics: bool,
    /// Print events and changes as one JSON object
    #[arg(long)]
    json: bool,
    /// Only this topic and those below it
    #[arg(long, value_name = "PATH")]
    topic: Option<String>,
    /// Include private events and changes
    #[arg(long)]
    show_private: bool,
}

impl Calendar {
    pub async fn run(self, link: &Link) -> Result<()> {
        fetch_encoder(link).await?;
        let request = CalendarRequest { show_private: self.show_private, topic: self.topic, ..Default::default() };
        if self.ics {
            return Ok(std::io::stdout().write_all(link.call::<String>("export_calendar", request).await?.as_bytes())?);
        }
        let calendar: calendar::Calendar = link.call("calendar", request).await?;
        if self.json {
            return print_json_lines([calendar]);
        }
        if calendar.events.is_empty() && calendar.changes.is_empty() {
            eprintln!("Nothing is coming up. Events come from pages that you read, and from `privet watch add SITE`.");
        }
        let entries = calendar.events.iter().map(describe_event).chain(calendar.changes.iter().map(describe_change));
        entries.into_iter().try_for_each(|entry| print_line(printable(&entry)))
    }
}

fn describe_event(CalendarEvent { kind, why, event, .. }: &CalendarEvent) -> String {
    let time = event.start.time.map(|time| time.strftime(" %H:%M").to_string()).unwrap_or_default();
    let zone = event.start.offset.and_then(|seconds| jiff::tz::Offset::from_seconds(seconds).ok());
    let notes = [
        Some(&*event.place).filter(|place| !place.is_empty()),
        event.cancelled.then_some("cancelled"),
        event.doubt.map(|doubt| match doubt {
            Doubt::Year => "the year is a guess",
            Doubt::DayOrMonth => "day and month may be swapped",
            Doubt::Zone => "the time zone is unclear",
        }),
    ];
    let kind = match kind {
        EventKind::Reminder => "Reminder",
        EventKind::Recommended => "Recommended",
        EventKind::Other => "Also on",
    };
    format!(
        "{}{time}{}  {}{}\n  {kind}: {why}\n  {}",
        event.start.date,
        zone.map(|zone| format!(" UTC{zone}")).unwrap_or_default(),
        event.title,
        notes.iter().flatten().map(|note| format!(" ({note})")).collect::<String>(),
        event.link.as_ref().map_or("", |link| link.as_str())
    )
}

fn describe_change(change: &ChangedPage) -> String {
    let piece = |piece: &Piece| match piece {
        Piece::Kept(text) => format!(" {text}"),
        Piece::Removed(text) => format!(" [-{text}-]"),
        Piece::Added(text) => format!(" {{+{text}+}}"),
    };
    let passages =
        change.passages.iter().map(|passage| format!("\n {}", passage.iter().map(piece).collect::<String>()));
    format!(
        "Changed {}: {}\n  {}{}",
        change.time.strftime("%F"),
        change.title,
        change.url,
        passages.collect::<String>()
    )
}
