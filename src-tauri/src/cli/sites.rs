//! Rules that pin, raise, lower or block results.

use anyhow::{Result, ensure};
use clap::{Args, Subcommand};
use privet_core::api::Showing;
use privet_model::{Choice, Site, SiteRank};
use privet_profile::choices::{PastedSites, RankedSites};

use super::terminal::{print_line, printable};
use crate::link::Link;

#[derive(Subcommand)]
pub enum Sites {
    /// Put their results first
    Pin(Entries),
    /// Move their results up
    Raise(Entries),
    /// Move their results down
    Lower(Entries),
    /// Leave their results out
    Block(Entries),
    /// Print the rules
    List {
        /// Also those for private sites, and those set on a private result
        #[arg(long)]
        show_private: bool,
    },
    /// Take a rule off
    Remove {
        /// The site or pattern, as `list` prints it
        subject: String,
    },
}

#[derive(Args)]
pub struct Entries {
    /// Sites, addresses or uBlacklist rules [default: a list on standard input]
    entries: Vec<String>,
}

impl Sites {
    pub async fn run(self, link: &Link) -> Result<()> {
        match self {
            Self::Pin(entries) => entries.add(link, SiteRank::Pin).await,
            Self::Raise(entries) => entries.add(link, SiteRank::Raise).await,
            Self::Lower(entries) => entries.add(link, SiteRank::Lower).await,
            Self::Block(entries) => entries.add(link, SiteRank::Block).await,
            Self::List { show_private } => {
                rules(link, show_private).await?.iter().try_for_each(|(subject, rank, _)| {
                    print_line(format!("{:<5}  {}", format!("{rank:?}").to_lowercase(), printable(subject)))
                })
            }
            Self::Remove { subject } => {
                let site = Site::parse(&subject).ok().filter(|_| !subject.contains(['/', '@']));
                let subject = site.map_or(subject, String::from);
                let rules = rules(link, true).await?.into_iter().filter(|(listed, ..)| *listed == subject);
                let removals: Vec<_> = rules.map(|(.., choice)| choice.cleared()).collect();
                ensure!(
                    !removals.is_empty(),
                    "there is no such rule; `privet sites list --show-private` prints them all"
                );
                link.call::<Vec<Choice>>("choose", removals).await?;
                eprintln!("Removed.");
                Ok(())
            }
        }
    }
}

impl Entries {
    async fn add(self, link: &Link, rank: SiteRank) -> Result<()> {
        let list =
            if self.entries.is_empty() { std::io::read_to_string(std::io::stdin())? } else { self.entries.join("\n") };
        let ranked: RankedSites = link.call("rank_sites", PastedSites { list: list.clone(), rank }).await?;
        let lines: Vec<_> = list.lines().collect();
        for number in &ranked.unread_lines {
            eprintln!("Line {number} is not a site or a rule that Privet can apply: {}", printable(lines[number - 1]));
        }
        ensure!(
            !ranked.undo.is_empty() || ranked.unread_lines.is_empty(),
            "no rule was saved; write a site like example.org"
        );
        eprintln!("Rules saved: {}.", ranked.undo.len());
        Ok(())
    }
}

/// Each with its subject and rank.
async fn rules(link: &Link, show_private: bool) -> Result<Vec<(String, SiteRank, Choice)>> {
    let choices: Vec<Choice> = link.call("choices", Showing { show_private }).await?;
    let rule = |choice: Choice| match &choice {
        Choice::SiteRank { site, rank, .. } => Some((site.to_string(), (*rank)?, choice)),
        Choice::PatternRank { pattern, rank } => Some((pattern.clone(), (*rank)?, choice)),
        _ => None,
    };
    Ok(choices.into_iter().filter_map(rule).collect())
}
