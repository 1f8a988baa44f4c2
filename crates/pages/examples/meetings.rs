//! Precision and recall of the days found on saved meeting pages. `scripts/label-meetings` writes the labels.
//!
//! Usage: `meetings LABELS [--each]`. Each line has a file, relative to the labels, the day it was saved and the start
//! of each meeting, parted by tabs.

use std::collections::BTreeSet;
use std::error::Error;
use std::fs;
use std::path::Path;

use jiff::civil::{Date, DateTime};
use privet_pages::Page;

#[derive(Default)]
struct Tally {
    found: usize,
    labelled: usize,
    right: usize,
}

impl Tally {
    fn add(&mut self, found: &BTreeSet<Date>, labelled: &BTreeSet<Date>, from: Date) {
        self.found += found.range(from..).count();
        self.labelled += labelled.range(from..).count();
        self.right += found.range(from..).filter(|day| labelled.contains(day)).count();
    }

    fn print(&self, name: &str) {
        let Self { found, labelled, right } = *self;
        let (precision, recall) = (right as f64 / found as f64, right as f64 / labelled as f64);
        println!(
            "{name}: {right} right of {found} found and {labelled} labelled: precision {precision:.2}, recall {recall:.2}"
        );
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let labels = Path::new(arguments.first().ok_or("name the file of labels")?);
    let (mut all, mut upcoming, mut times) = (Tally::default(), Tally::default(), Tally::default());
    for line in fs::read_to_string(labels)?.lines() {
        let [file, saved, starts] = line.split('\t').collect::<Vec<_>>()[..] else { Err("three cells a line")? };
        let saved: Date = saved.parse()?;
        let starts: BTreeSet<DateTime> = starts.split(' ').map(str::parse).collect::<Result<_, _>>()?;
        let html = fs::read(labels.with_file_name(file))?;
        let mut events = Page::parse(&privet_pages::decode(&html, None), None)?.events(saved);
        events.retain(|event| !event.cancelled);

        let found: BTreeSet<_> = events.iter().map(|event| event.start.date).collect();
        let labelled: BTreeSet<_> = starts.iter().map(|start| start.date()).collect();
        // Scrapers skip old meetings, so nothing is known of the days before their first.
        let first = labelled.first().map_or(saved, |&first| first.min(saved));
        all.add(&found, &labelled, first);
        upcoming.add(&found, &labelled, saved);
        for day in found.intersection(&labelled) {
            let that_day = events.iter().filter(|event| event.start.date == *day);
            let timed: Vec<_> = that_day.filter_map(|event| Some(day.to_datetime(event.start.time?))).collect();
            times.labelled += 1;
            times.found += usize::from(!timed.is_empty());
            times.right += usize::from(timed.iter().any(|start| starts.contains(start)));
        }
        if arguments.iter().any(|argument| argument == "--each") {
            println!("{file}, saved {saved}");
            for event in events.iter().filter(|event| event.start.date >= first) {
                let label = starts.iter().find(|start| start.date() == event.start.date);
                let label = label.map_or("WRONG".into(), |start| start.strftime("%R").to_string());
                let time = event.start.time.map(|time| time.strftime("%R").to_string()).unwrap_or_default();
                println!("  {label} {} {time} {:?} {:?}", event.start.date, event.title, event.place);
            }
            labelled.difference(&found).for_each(|day| println!("  MISSED {day}"));
        }
    }
    all.print("days");
    upcoming.print("days still to come");
    times.print("times of day, on right days");
    Ok(())
}
