use anyhow::Result;
use clap::Args;
use jiff::Timestamp;
use privet_model::PageId;
use privet_profile::finding::{FoundPages, KeptText, KeptTextRequest, PageSearch, PassagesRequest};

use super::forget::parse_time;
use super::terminal::{print_json_lines, print_line, printable};
use crate::link::Link;

#[derive(Args)]
pub struct History {
    /// A question, words or an address; `site:`, quotes and -word work. Without any, the latest pages are listed
    words: Vec<String>,
    /// Only pages visited since then, such as 2027-01-31, yesterday or "3 days"
    #[arg(long, value_name = "TIME", value_parser = time)]
    since: Option<Timestamp>,
    /// Only pages visited before then
    #[arg(long, value_name = "TIME", value_parser = time)]
    until: Option<Timestamp>,
    /// Only pages on this topic or below it
    #[arg(long, value_name = "PATH")]
    topic: Option<String>,
    /// Only pages of this site
    #[arg(long, value_name = "HOST")]
    site: Option<String>,
    /// Leave out this many matches at the start
    #[arg(long, value_name = "N", default_value_t = 0)]
    skip: usize,
    /// Also private pages and passages
    #[arg(long)]
    show_private: bool,
    /// Print the text that was kept of the first match
    #[arg(long, conflicts_with = "json")]
    text: bool,
    /// Print one line of JSON for each page
    #[arg(long)]
    json: bool,
}

fn time(typed: &str) -> Result<Timestamp> {
    parse_time(typed, &jiff::ZonedDateTime::now())
}

impl History {
    pub async fn run(self, link: &Link) -> Result<()> {
        let Self { since, until, topic, site, skip: offset, show_private, .. } = self;
        let words = self.words.join(" ");
        let search = PageSearch { words: words.clone(), since, until, topic, site, offset, show_private };
        let mut found: FoundPages = link.call("search_history", search).await?;
        if let Some(page) = found.pages.first().filter(|_| self.text) {
            return print_text(link, page.id, show_private).await;
        }
        let pages = found.pages.iter().map(|page| page.id).collect();
        let passages: Vec<(PageId, _)> =
            link.call("matching_passages", PassagesRequest { words, pages, show_private }).await?;
        for (id, passage) in passages {
            if let Some(page) = found.pages.iter_mut().find(|page| page.id == id) {
                page.snippet = passage;
            }
        }
        if self.json {
            print_json_lines(&found.pages)?
        } else {
            print(&found)?
        }
        match found.next {
            Some(next) => eprintln!("{} pages match; --skip {next} lists the next.", found.total),
            None if found.total == 0 => eprintln!("No page was found."),
            None => {}
        }
        if found.hidden > 0 {
            eprintln!("Private matches left out: {}. --show-private lists them.", found.hidden);
        }
        Ok(())
    }
}

fn print(found: &FoundPages) -> Result<()> {
    (found.offset + 1..).zip(&found.pages).try_for_each(|(number, page)| {
        let day = page.last_visit.to_zoned_datetime(jiff::tz::TimeZone::system()).date();
        let lines = [printable(&page.title), format!("{day} {}", page.url), printable(&page.snippet_text())];
        print_line(format_args!("{number:>2}. {}\n", lines.join("\n    ").trim_end()))
    })
}

async fn print_text(link: &Link, page: PageId, show_private: bool) -> Result<()> {
    let mut next = Some(0);
    while let Some(from) = next {
        let part: KeptText = link.call("kept_text", KeptTextRequest { page, from, show_private }).await?;
        if from == 0 {
            print_line(format_args!("{}\n{}", printable(&part.title), part.url))?;
        }
        for passage in &part.passages {
            let passage = passage.as_deref().map(printable);
            print_line(format_args!(
                "\n{}",
                passage.as_deref().unwrap_or("[May be private; --show-private prints it.]")
            ))?;
        }
        next = part.next;
    }
    Ok(())
}
