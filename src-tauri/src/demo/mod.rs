//! A throwaway data folder with a sample person, and a library for the embedded engine.

mod news;
mod year;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use anyhow::{Result, bail};
use jiff::Timestamp;
use privet_core::Privet;
use privet_core::api::Context;
use privet_model::Clock;
use privet_profile::blocking;
use privet_profile::folder::{Claim, claim};
use privet_profile::settings::Settings;
use serde_json::{Value, json};

use crate::cli::progress::with_download_bar;
use year::Year;

/// A line `@ host` names the site of the lines below it, which are each a title, a bar and a text.
const LIBRARY: &str = include_str!("../../demo/library.txt");

const WELCOME: &str = "\
This sample person has spent a year on wildlife, programming, baking and astronomy. Nothing here is kept.
Words with several meanings: jaguar, mercury, python, crane, swift, rust, saturn.
Everyday searches: best beginner telescope, fix a dripping tap, lisbon to porto train, sourdough starter.
A private one: migraine triggers.
The sites are made up, so open a page in History with \"Kept text\".";

/// Returns the data folder. The proxy of the user's own folder carries the encoder's download.
pub async fn prepare(scratch: &Path, own_folder: &Path) -> Result<PathBuf> {
    let (folder, library) = (scratch.join("data"), scratch.join("library"));
    write_library(&library)?;
    std::fs::create_dir(&folder)?;
    let proxy = Settings::read(own_folder)?.proxy.map(|proxy| format!("proxy = {}\n", json!(proxy)));
    // Untrusted, it is offered hints as an engine on the web is.
    let engine =
        format!("[[engines]]\nkind = \"local\"\nname = \"demo library\"\ntrusted = false\npath = {}\n", json!(library));
    std::fs::write(folder.join(privet_profile::settings::FILE), proxy.unwrap_or_default() + &engine)?;

    let sample = Sample::open(&folder)?;
    let encoder = &sample.privet.person.encoder;
    if let Err(error) = with_download_bar(encoder.fetch(), || async { Some(encoder.state()) }).await {
        eprintln!("privet: {error}");
    }
    sample.live_a_year(scratch).await?;
    news::follow(&sample).await?;
    sample.start_circle(scratch).await?;
    sample.call("finish_setup", json!({})).await?;
    blocking(|| sample.privet.person.upkeep.settle())?;
    eprintln!("{WELCOME}");
    Ok(folder)
}

fn slug(title: &str) -> String {
    privet_model::text::padded_words(title).trim().replace(' ', "-")
}

fn page_address(site: &str, title: &str) -> String {
    format!("https://{site}/{}", slug(title))
}

/// Each site is a folder, so that a result's address reads like one on the web.
fn write_library(library: &Path) -> Result<()> {
    let mut site = library.to_owned();
    for line in LIBRARY.lines() {
        if let Some(host) = line.strip_prefix("@ ") {
            site = library.join(host);
            std::fs::create_dir_all(&site)?;
        } else if let Some((title, text)) = line.split_once(" | ") {
            std::fs::write(site.join(slug(title) + ".md"), format!("# {title}\n\n{text}\n"))?;
        }
    }
    Ok(())
}

/// Privet with a clock that can be set back, so that the person's searches are really made, each on its day.
struct Sample {
    privet: Arc<Privet>,
    now: Timestamp,
    clock_seconds: Arc<AtomicI64>,
}

impl Sample {
    fn open(folder: &Path) -> Result<Self> {
        let Claim::Held(held) = claim(folder)? else { bail!("another Privet holds {}", folder.display()) };
        let now = Timestamp::from_second(Timestamp::now().as_second())?;
        let clock_seconds = Arc::new(AtomicI64::new(now.as_second()));
        let seconds = clock_seconds.clone();
        let clock = Clock::new(move || Timestamp::from_second(seconds.load(Ordering::Relaxed)).unwrap_or(now));
        Ok(Self { privet: Privet::open(held, clock)?, now, clock_seconds })
    }

    fn set_clock(&self, time: Timestamp) {
        self.clock_seconds.store(time.as_second(), Ordering::Relaxed);
    }

    async fn call(&self, name: &str, input: Value) -> Result<Value> {
        let output = Context::owner(self.privet.clone()).call(name, &serde_json::to_vec(&input)?).await?;
        Ok(serde_json::from_slice(&output)?)
    }

    async fn live_a_year(&self, scratch: &Path) -> Result<()> {
        let choices = json!([
            { "kind": "private_word", "word": "surprise party", "private": true },
            { "kind": "site_rank", "site": "docs.codebook.example", "rank": "raise" },
            { "kind": "site_rank", "site": "shops.example", "rank": "lower" },
            { "kind": "acronym", "short": "CSV", "long": "comma-separated values" },
        ]);
        self.call("choose", choices).await?;

        let Year { searches, visits } = Year::until(self.now)?;
        for (time, query) in searches {
            self.set_clock(time);
            self.call("search_json", json!({ "query": query })).await?;
        }
        let last_search = self.privet.person.profile.now();
        self.set_clock(self.now);
        let history = scratch.join("history.jsonl");
        std::fs::write(&history, visits.iter().map(|visit| format!("{visit}\n")).collect::<String>())?;
        self.call("import", json!({ "path": history })).await?;
        // One accepted hint, for the ledger to show.
        self.set_clock(last_search);
        self.call("search_json", json!({ "query": "crane", "hint": true })).await?;
        self.set_clock(self.now);
        Ok(())
    }

    async fn start_circle(&self, scratch: &Path) -> Result<()> {
        let circle = json!({ "folder": scratch.join("Bird club"), "sites": ["fieldnotes.example"] });
        let circle = self.call("create_circle", circle).await?;
        self.call("sync_circle", json!({ "id": circle["id"] })).await.map(drop)
    }
}
