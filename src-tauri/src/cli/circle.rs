use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::Subcommand;
use privet_core::api::Nothing;
use privet_features::circles::{
    CircleMembers, CircleSites, CircleView, Joining, Leaving, NewCircle, SharePreview, WhichCircle,
};
use privet_model::Site;

use super::terminal::{confirm, print_line, printable};
use crate::link::Link;

/// The pages that a first sync lists before it asks.
const LISTED: usize = 20;

/// FOLDER may be left out while you are in one circle only.
#[derive(Subcommand)]
pub enum Circle {
    /// Start a circle in a folder that a file-sync service carries, and print its invitation
    Create {
        folder: PathBuf,
        /// A site to share, with its subdomains; may be repeated
        #[arg(long = "site", value_name = "HOST", required = true, value_parser = Site::parse)]
        sites: Vec<Site>,
    },
    /// Join with the invitation on standard input
    Join {
        folder: PathBuf,
        /// Share these sites, and not those that the invitation names
        #[arg(long = "site", value_name = "HOST", value_parser = Site::parse)]
        sites: Vec<Site>,
    },
    /// Write your share and read the others'
    Sync {
        /// Do not ask before a site is first shared
        #[arg(long)]
        yes: bool,
    },
    /// List your circles
    List,
    /// Print what a sync would share
    Show {
        folder: Option<PathBuf>,
        /// The whole share, exactly as members can read it
        #[arg(long)]
        json: bool,
    },
    /// Print the invitation again
    Invite { folder: Option<PathBuf> },
    /// Opt sites in or out
    Sites {
        folder: Option<PathBuf>,
        #[arg(long, value_name = "HOST", value_parser = Site::parse)]
        add: Vec<Site>,
        #[arg(long, value_name = "HOST", value_parser = Site::parse)]
        remove: Vec<Site>,
    },
    /// Take your share out of the folder, and forget the circle
    Leave {
        folder: Option<PathBuf>,
        /// Leave even if the folder cannot be reached
        #[arg(long)]
        force: bool,
    },
}

impl Circle {
    pub async fn run(self, link: &Link) -> Result<()> {
        match self {
            Self::Create { folder, sites } => {
                let circle = link.call("create_circle", NewCircle { folder: whole(&folder)?, sites }).await?;
                eprintln!("Whoever has this invitation can read every member's share. Send it privately.");
                invite(link, &circle).await?;
                explain_waiting(&circle);
            }
            Self::Join { folder, sites } => {
                let joining =
                    Joining { folder: whole(&folder)?, invitation: super::terminal::read_invitation()?, sites };
                explain_waiting(&link.call("join_circle", joining).await?);
            }
            Self::Sync { yes } => sync_all(link, yes).await?,
            Self::List => {
                for circle in circles(link).await? {
                    print_line(format_args!("{}\t{}\t{}", circle.folder, circle.pseudonym, listed(&circle.sites)))?;
                }
            }
            Self::Show { folder, json } => {
                let share: SharePreview = link.call("circle_share", which(&find(link, folder).await?)).await?;
                print_line(if json { share.content } else { describe(&share, usize::MAX) })?;
            }
            Self::Invite { folder } => invite(link, &find(link, folder).await?).await?,
            Self::Sites { folder, add, remove } => {
                let CircleView { id, mut sites, .. } = find(link, folder).await?;
                if let Some(site) = remove.iter().find(|site| !sites.contains(site)) {
                    bail!("{site} is not one of your sites in this circle, which are: {}", listed(&sites));
                }
                sites.retain(|site| !remove.contains(site));
                sites.extend(add);
                let circle: CircleView = link.call("set_circle_sites", CircleSites { id, sites }).await?;
                circle.sites.iter().try_for_each(print_line)?;
                explain_waiting(&circle);
            }
            Self::Leave { folder, force } => {
                link.call::<()>("leave_circle", Leaving { id: find(link, folder).await?.id, force }).await?;
                eprintln!("You have left. What members have already copied cannot be recalled.");
            }
        }
        Ok(())
    }
}

async fn sync_all(link: &Link, yes: bool) -> Result<()> {
    let mut failures = Vec::new();
    for circle in some_circles(link).await? {
        failures.extend(sync(link, &circle, yes).await.err().map(|error| error.to_string()));
    }
    ensure!(failures.is_empty(), "{}", failures.join("\n"));
    Ok(())
}

async fn sync(link: &Link, circle: &CircleView, yes: bool) -> Result<()> {
    if !circle.waiting.is_empty() {
        eprintln!("{}", describe(&link.call("circle_share", which(circle)).await?, LISTED));
        let question = format!("Share this with “{}”, and keep it up to date?", circle.name);
        ensure!(yes || confirm(&question)?, "nothing new was shared with “{}”", circle.name);
    }
    let written: bool = link.call("sync_circle", which(circle)).await?;
    let CircleMembers { members, skipped, other_sites } = link.call("circle_members", which(circle)).await?;
    skipped.iter().for_each(|message| eprintln!("{}", printable(message)));
    let own = match written {
        _ if circle.sites.is_empty() => "you share no site",
        true => "your share was written",
        false => "your share is unchanged",
    };
    eprintln!("{}: {own}; other members read: {}.", circle.name, members.len());
    if !other_sites.is_empty() {
        eprintln!("Others also share {}. Opt in with `privet circle sites --add HOST`.", listed(&other_sites));
    }
    Ok(())
}

fn describe(share: &SharePreview, most: usize) -> String {
    let pages = share.pages.iter().take(most);
    let mut text: String = pages.map(|page| format!("{:.2}  {}  {}\n", page.interest, page.url, page.title)).collect();
    if share.pages.len() > most {
        text += "… `privet circle show` lists them all.\n";
    }
    let (pages, transitions) = (share.pages.len(), share.transitions);
    printable(&format!(
        "{text}Your share: {pages} pages with topic and interest, and {transitions} steps from one to another."
    ))
}

fn explain_waiting(circle: &CircleView) {
    if !circle.waiting.is_empty() {
        let sites = listed(&circle.waiting);
        eprintln!(
            "Not shared yet: {sites}. `privet circle show` prints your share, and `privet circle sync` writes it."
        );
    }
}

fn listed(items: impl IntoIterator<Item: ToString>) -> String {
    printable(&items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", "))
}

fn which(circle: &CircleView) -> WhichCircle {
    WhichCircle { id: circle.id }
}

async fn invite(link: &Link, circle: &CircleView) -> Result<()> {
    print_line(link.call::<String>("circle_invitation", which(circle)).await?)
}

/// The app may run in another working folder than this command.
fn whole(folder: &Path) -> Result<String> {
    let path = folder.canonicalize().or_else(|_| std::path::absolute(folder))?;
    Ok(path.to_str().context("the folder's path is not valid Unicode")?.into())
}

async fn circles(link: &Link) -> Result<Vec<CircleView>> {
    link.call("circles", Nothing {}).await
}

async fn some_circles(link: &Link) -> Result<Vec<CircleView>> {
    let all = circles(link).await?;
    ensure!(!all.is_empty(), "you are in no circle; see `privet circle create` and `privet circle join`");
    Ok(all)
}

async fn find(link: &Link, folder: Option<PathBuf>) -> Result<CircleView> {
    let (mut all, folder) = (some_circles(link).await?, folder.as_deref().map(whole).transpose()?);
    all.retain(|circle| folder.as_ref().is_none_or(|folder| circle.folder == *folder));
    ensure!(all.len() == 1, "give the folder of one of your circles; `privet circle list` shows them");
    Ok(all.remove(0))
}
