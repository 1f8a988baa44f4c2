use std::io::Write;

use anyhow::{Result, ensure};
use clap::{Args, Subcommand};
use privet_core::api::Showing;
use privet_features::calendar::{
    self, CalendarEvent, CalendarRequest, ChangedPage, Doubt, EventKind, Piece, SiteCheck, SiteToWatch, Watched,
};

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

#[derive(Subcommand)]
pub enum Watch {
    /// Check a site once a day, while Privet runs, for events and changes
    Add {
        /// The site, or the page on it where the check begins
        url: String,
    },
    /// Stop watching a site, and drop what was found there
    Remove { url: String },
    /// List the watched sites
    List {
        /// Include private sites
        #[arg(long)]
        show_private: bool,
    },
    /// Check the watched sites now; `privet calendar` shows what was found
    Check,
}

impl Watch {
    pub async fn run(self, link: &Link) -> Result<()> {
        let list = |show_private| link.call::<Vec<Watched>>("watched_sites", Showing { show_private });
        match self {
            Self::Add { url } => link.call("watch_site", SiteToWatch { url }).await,
            Self::Remove { url } => link.call("unwatch_site", SiteToWatch { url }).await,
            Self::List { show_private } => {
                list(show_private).await?.iter().try_for_each(|site| print_line(describe_site(site)))
            }
            Self::Check => {
                fetch_encoder(link).await?;
                link.call::<()>("check_watched_sites", SiteCheck { due_only: false }).await?;
                let failed: Vec<_> = list(true).await?.into_iter().filter(|site| site.trouble.is_some()).collect();
                failed.iter().filter(|site| !site.private).for_each(|site| eprintln!("{}", describe_site(site)));
                ensure!(failed.is_empty(), "not every site could be checked; see `privet watch list --show-private`");
                Ok(())
            }
        }
    }
}

fn describe_site(site: &Watched) -> String {
    let checked = site.checked.map_or("not checked yet".into(), |time| format!("checked {time:.0}"));
    printable(&format!("{}  {}", site.url, site.trouble.as_ref().unwrap_or(&checked)))
}
