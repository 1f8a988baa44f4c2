//! A throwaway data folder with a sample person, and a library for the embedded engine.

use std::path::{Path, PathBuf};

use anyhow::Result;
use jiff::{SignedDuration, Timestamp};
use privet_core::api::Nothing;
use privet_profile::settings::Settings;
use serde_json::{Value, json};

use crate::cli::progress::fetch_encoder;
use crate::link::Link;

/// In both files a line is a title, a bar and a text.
const LIBRARY: &str = include_str!("../demo/library.txt");
const READING: &str = include_str!("../demo/reading.txt");

fn entries(file: &str) -> impl Iterator<Item = (&str, &str)> {
    file.lines().filter_map(|line| line.split_once(" | "))
}

fn slug(title: &str) -> String {
    privet_model::text::padded_words(title).trim().replace(' ', "-")
}

/// Returns the data folder. The proxy of the user's own folder carries the encoder's download.
pub async fn prepare(scratch: &Path, own_folder: &Path) -> Result<PathBuf> {
    let (folder, library, history) = (scratch.join("data"), scratch.join("library"), scratch.join("history.jsonl"));
    std::fs::create_dir(&folder)?;
    std::fs::create_dir(&library)?;
    for (title, text) in entries(LIBRARY) {
        std::fs::write(library.join(slug(title) + ".md"), format!("# {title}\n\n{text}\n"))?;
    }
    let proxy = Settings::read(own_folder)?.proxy.map(|proxy| format!("proxy = {}\n", json!(proxy)));
    let engine = format!("[[engines]]\nkind = \"local\"\nname = \"demo library\"\npath = {}\n", json!(library));
    std::fs::write(folder.join(privet_profile::settings::FILE), proxy.unwrap_or_default() + &engine)?;

    // Sittings of four pages, a few minutes apart, twice a day.
    let visit = |(number, (title, text))| {
        let time = Timestamp::now() - SignedDuration::from_mins(30 + number / 4 * 12 * 60 + (3 - number % 4) * 4);
        format!(
            "{}\n",
            json!({ "url": format!("file:///reading/{}.md", slug(title)), "title": title, "text": text, "time": time })
        )
    };
    std::fs::write(&history, (0_i64..).zip(entries(READING)).map(visit).collect::<String>())?;

    let link = Link::new(folder.clone());
    if let Err(error) = fetch_encoder(&link).await {
        eprintln!("privet: {error}");
    }
    link.call::<Value>("import", json!({ "path": history })).await?;
    link.call::<()>("finish_setup", Nothing {}).await?;
    link.close().await?;
    eprintln!(
        "The sample person reads about wildlife, astronomy, programming and baking. Try: jaguar, mercury, python, crane, apple."
    );
    Ok(folder)
}
