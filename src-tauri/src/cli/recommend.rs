use std::io::IsTerminal;

use anyhow::{Context, Result};
use clap::Args;
use privet_features::recommend::{
    MOST_SESSIONS, NextPagesRequest, Recommendation, RecommendationLists, RecommendationsRequest,
};
use privet_model::Address;

use super::progress::fetch_encoder;
use super::terminal::{InputLines, print_json_lines, print_line, printable};
use crate::link::Link;

#[derive(Args)]
#[command(after_help = "Each line of standard input is a JSON array of the addresses visited so far in a browsing \
    session. Nothing is learned from it. On a terminal, the start page's list is printed instead.")]
pub struct Recommend {
    /// Print one JSON array for each line
    #[arg(long)]
    json: bool,
    /// List unvisited pages that you would like, and read no input
    #[arg(long)]
    liked: bool,
    /// Only pages on this topic
    #[arg(long, value_name = "PATH")]
    topic: Option<String>,
    /// Include private pages
    #[arg(long)]
    show_private: bool,
}

impl Recommend {
    pub async fn run(self, link: &Link) -> Result<()> {
        fetch_encoder(link).await?;
        if self.liked || (std::io::stdin().is_terminal() && !self.json) {
            let lists = self.lists(link).await?;
            return self.print(vec![if self.liked { lists.liked } else { lists.next }]);
        }
        let (mut input, mut numbers) = (InputLines::new(), 1..);
        while let Some(lines) = input.batch(MOST_SESSIONS)? {
            let (mut sessions, mut fault) = (Vec::new(), Ok(()));
            for (line, number) in lines.iter().zip(&mut numbers) {
                match session(line).with_context(|| format!("line {number} is not a JSON array of addresses")) {
                    Ok(session) => sessions.push(session),
                    Err(error) => {
                        fault = Err(error);
                        break;
                    }
                }
            }
            let request = NextPagesRequest { sessions, topic: self.topic.clone(), show_private: self.show_private };
            self.print(link.call("next_pages", request).await?)?;
            fault?;
        }
        Ok(())
    }

    async fn lists(&self, link: &Link) -> Result<RecommendationLists> {
        let request = RecommendationsRequest { url: None, topic: self.topic.clone(), show_private: self.show_private };
        loop {
            let lists: RecommendationLists = link.call("recommendations", &request).await?;
            if !lists.unfinished {
                return Ok(lists);
            }
        }
    }

    fn print(&self, answers: Vec<Vec<Recommendation>>) -> Result<()> {
        if self.json {
            return print_json_lines(answers);
        }
        for answer in answers {
            if answer.is_empty() {
                eprintln!("Nothing to recommend yet.");
            }
            for Recommendation { title, url, why, .. } in answer {
                print_line(printable(&format!("{title}\n  {url}\n  {why}")))?;
            }
            print_line("")?;
        }
        Ok(())
    }
}

/// A blank line is a session that has not begun. A browser's own pages, such as `about:blank`, are passed over.
fn session(line: &str) -> Result<Vec<Address>> {
    let typed: Vec<String> = if line.trim().is_empty() { Vec::new() } else { serde_json::from_str(line)? };
    let pages = typed.iter().map(|text| Address::parse(text));
    Ok(pages.filter(|page| *page != Err(privet_model::AddressError::Scheme)).collect::<Result<_, _>>()?)
}
