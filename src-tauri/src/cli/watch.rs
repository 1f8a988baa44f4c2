use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Subcommand;
use privet_core::api::{Nothing, Showing};
use privet_features::calendar::{FeedList, FeedsImported, SiteCheck, SiteToWatch, SuggestedFeed, Watched};

use super::progress::fetch_encoder;
use super::terminal::{print_line, printable};
use crate::link::Link;

/// In bytes.
const LARGEST_OPML: u64 = 8 << 20;

#[derive(Subcommand)]
pub enum Watch {
    /// Check a page for events and changes, or follow a feed, once a day while Privet runs
    Add {
        /// A feed, a site, or the page on it where the check begins. A feed that the page names is followed too
        url: String,
        /// Follow the page's feed, and look for no events or changes
        #[arg(long)]
        only_feed: bool,
    },
    /// Follow every feed in an OPML file, as feed readers export it
    Import { file: PathBuf },
    /// List the sites that you read most and do not follow; nothing is fetched
    Suggest,
    /// Stop watching a page or a feed. What was found there comes back if you add it again within a day
    Remove { url: String },
    /// List the watched pages and feeds
    List {
        /// Include private ones
        #[arg(long)]
        show_private: bool,
    },
    /// Check them all now; `privet calendar` and `privet recommend --liked` show what was found
    Check,
}

impl Watch {
    pub async fn run(self, link: &Link) -> Result<()> {
        let list = |show_private| link.call::<Vec<Watched>>("watched_sites", Showing { show_private });
        match self {
            Self::Add { url, only_feed } => {
                link.call::<Watched>("watch_site", SiteToWatch { url, only_feed }).await.map(drop)
            }
            Self::Import { file } => import(link, file).await,
            Self::Suggest => suggest(link).await,
            Self::Remove { url } => link.call("unwatch_site", SiteToWatch { url, only_feed: false }).await,
            Self::List { show_private } => {
                let listed = list(show_private).await?;
                listed.iter().try_for_each(|site| print_line(describe(site)))?;
                let hidden = list(true).await?.len().saturating_sub(listed.len());
                if hidden > 0 {
                    eprintln!("Private ones left out: {hidden}. --show-private lists them.");
                }
                Ok(())
            }
            Self::Check => {
                fetch_encoder(link).await?;
                link.call::<()>("check_watched_sites", SiteCheck { due_only: false }).await?;
                let failed: Vec<_> = list(true).await?.into_iter().filter(|site| site.trouble.is_some()).collect();
                for site in &failed {
                    match &site.trouble {
                        Some(trouble) if site.private => eprintln!("A private site  {}", printable(trouble)),
                        _ => eprintln!("{}", describe(site)),
                    }
                }
                ensure!(failed.is_empty(), "not every site could be checked; see `privet watch list --show-private`");
                Ok(())
            }
        }
    }
}

async fn import(link: &Link, file: PathBuf) -> Result<()> {
    let unreadable = || format!("{} cannot be read", file.display());
    let size = file.metadata().with_context(unreadable)?.len();
    ensure!(
        size <= LARGEST_OPML,
        "{} is larger than {} MB, which no list of feeds is",
        file.display(),
        LARGEST_OPML >> 20
    );
    let opml = String::from_utf8_lossy(&std::fs::read(&file).with_context(unreadable)?).into_owned();
    let FeedsImported { added, known, refused } = link.call("import_feeds", FeedList { opml }).await?;
    refused.iter().for_each(|refusal| eprintln!("Left out {}", printable(refusal)));
    eprintln!("Feeds added: {added}. Followed already: {known}.");
    ensure!(added + known > 0, "none of the feeds in this file can be followed");
    Ok(())
}

async fn suggest(link: &Link) -> Result<()> {
    let suggested: Vec<SuggestedFeed> = link.call("suggested_feeds", Nothing {}).await?;
    for SuggestedFeed { url, articles, .. } in &suggested {
        print_line(printable(&format!("{url}  you have read {articles} pages there")))?;
    }
    match suggested.is_empty() {
        true => eprintln!("Nothing to suggest yet. Sites appear here once you have read several of their articles."),
        false => eprintln!("Follow one with `privet watch add --only-feed ADDRESS`."),
    }
    Ok(())
}

fn describe(site: &Watched) -> String {
    let checked = site.checked.map_or("not checked yet".into(), |time| format!("checked {time:.0}"));
    let kind = match (site.only_feed, site.has_feed) {
        (true, _) => " (feed)",
        (false, true) => " (page and feed)",
        (false, false) => "",
    };
    printable(&format!("{}  {}{kind}", site.url, site.trouble.as_ref().unwrap_or(&checked)))
}
