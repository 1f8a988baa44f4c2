use anyhow::Result;
use clap::{Args, Subcommand};
use privet_model::{Choice, Standing};
use privet_profile::review::{Explanation, Matter, NotPrivate, ReviewRequest};
use serde_json::Value;

use super::terminal::{print_json_lines, print_line};
use crate::link::Link;

#[derive(Subcommand)]
pub enum Private {
    /// Say whether a page or a query is private, and why
    Why {
        #[command(flatten)]
        named: Named,
        /// Print a JSON object
        #[arg(long)]
        json: bool,
    },
    /// Answer "This isn't private". Private topics and rules that you add later still apply
    Allow {
        #[command(flatten)]
        named: Named,
        /// For every page of the page's site
        #[arg(long, conflicts_with = "query")]
        whole_site: bool,
        /// Take the answer back
        #[arg(long)]
        undo: bool,
    },
    /// List the private pages and searches with their reasons, the least certain first
    Review {
        #[arg(long, default_value_t = 50, value_name = "N")]
        limit: usize,
    },
}

#[derive(Args)]
#[group(required = true, multiple = false)]
pub struct Named {
    /// A page, by its address
    #[arg(long, value_name = "URL")]
    page: Option<String>,
    /// A query, as it was typed
    #[arg(long, value_name = "WORDS")]
    query: Option<String>,
}

impl Named {
    fn matter(self) -> Matter {
        match self.page {
            Some(url) => Matter::Page { url, text: None },
            None => Matter::Query { query: self.query.unwrap_or_default() },
        }
    }
}

impl Private {
    pub async fn run(self, link: &Link) -> Result<()> {
        match self {
            Self::Why { named, json } => {
                let explanation: Explanation = link.call("why_private", named.matter()).await?;
                let standing = match explanation.standing {
                    Standing::Private => "Private",
                    Standing::Doubtful => "Maybe private",
                    Standing::Public | Standing::Unplaced => "Not private",
                };
                if json {
                    print_json_lines([explanation])
                } else {
                    print_line(format!("{standing}. {}", explanation.why))
                }
            }
            Self::Allow { named, whole_site, undo } => {
                let answer = NotPrivate { matter: named.matter(), whole_site, take_back: undo };
                link.call::<Vec<Choice>>("not_private", answer).await?;
                eprintln!(
                    "{}",
                    if undo {
                        "It is judged by your private topics and rules again."
                    } else {
                        "It is no longer private."
                    }
                );
                Ok(())
            }
            Self::Review { limit } => review(link, limit).await,
        }
    }
}

async fn review(link: &Link, limit: usize) -> Result<()> {
    let mut next = Some(0);
    while let Some(offset) = next.filter(|&offset| offset < limit) {
        let list: Value = link.call("review_private", ReviewRequest { offset, show_private: true }).await?;
        for entry in list["pages"].as_array().into_iter().flatten().take(limit - offset) {
            let [title, url, why] =
                [&entry[0]["title"], &entry[0]["url"], &entry[1]].map(|it| it.as_str().unwrap_or(""));
            print_line(format!("{title}\n  {url}\n  {why}"))?;
        }
        next = serde_json::from_value(list["next"].clone())?;
    }
    Ok(())
}
