//! The small commands: export, ledger, pause and pair.

use std::io::Write;

use anyhow::{Result, ensure};
use clap::Args;
use jiff::tz::TimeZone;
use privet_core::access::PairingCode;
use privet_core::api::Nothing;
use privet_profile::export::{ExportPart, ExportRequest};
use privet_profile::ledger_view::{LedgerPage, LedgerRequest};

use super::terminal::{print_json_lines, print_line, printable};
use crate::link::Link;

pub async fn export(link: &Link, searches: bool) -> Result<()> {
    let (mut after, mut left_out) = (None, 0);
    loop {
        let part: ExportPart = link.call("export", ExportRequest { after, searches: Some(searches) }).await?;
        std::io::stdout().write_all(part.lines.as_bytes())?;
        (after, left_out) = (part.next, left_out + part.searches_left_out);
        if after.is_none() {
            break;
        }
    }
    if left_out > 0 {
        eprintln!("Searches left out: {left_out}. --searches adds them.");
    }
    Ok(())
}

#[derive(Args)]
pub struct Ledger {
    /// Print one JSON object for each request
    #[arg(long)]
    json: bool,
    /// Print the text of private requests too
    #[arg(long)]
    show_private: bool,
}

impl Ledger {
    pub async fn run(self, link: &Link) -> Result<()> {
        let mut before = None;
        loop {
            let page: LedgerPage =
                link.call("ledger", LedgerRequest { before, show_private: self.show_private }).await?;
            if self.json {
                print_json_lines(&page.entries)?;
            }
            for entry in page.entries.iter().filter(|_| !self.json) {
                let (time, text) = (
                    entry.time.to_zoned_datetime(TimeZone::system()).strftime("%F %T"),
                    entry.text.as_deref().unwrap_or("(private)"),
                );
                let unsent = if entry.unsent { "(not sent: no connection)" } else { "" };
                let mut parts = vec![text, &entry.filters, unsent];
                parts.extend(entry.topics.iter().map(String::as_str));
                parts.retain(|part| !part.is_empty());
                let line = format!("{time}  {:<14} {:<25} {}", entry.recipient, entry.why, parts.join("  "));
                print_line(printable(&line))?;
            }
            before = page.next;
            if before.is_none() {
                return Ok(());
            }
        }
    }
}

pub async fn pause(link: &Link, paused: bool) -> Result<()> {
    link.call::<()>("pause", serde_json::json!({ "paused": paused })).await?;
    eprintln!("{}", if paused { "Paused: nothing is learned until `privet resume`." } else { "Learning again." });
    Ok(())
}

pub async fn pair(link: &Link) -> Result<()> {
    ensure!(link.is_resident()?, "start Privet first, with `privet` or `privet serve`");
    let pairing: PairingCode = link.call("pairing_code", Nothing {}).await?;
    eprintln!(
        "Type the code into the extension, or open {} in the browser. It works once, for {} minutes.",
        pairing.link, pairing.minutes
    );
    print_line(pairing.code)
}
