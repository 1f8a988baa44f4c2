use std::fs::File;
use std::io::Read;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use privet_model::{Address, SearchResult};
use privet_pages::{LARGEST_PAGE, PageError, decode, results};
use serde_json::json;

use super::terminal::{print_json_lines, print_line};

#[derive(Args)]
pub struct ReadResults {
    /// The address that the page had, such as https://www.bing.com/search?q=cranes
    #[arg(long, value_parser = Address::parse_web)]
    url: Address,
    /// Print one JSON object for each result
    #[arg(long)]
    json: bool,
    /// The saved page
    file: PathBuf,
}

impl ReadResults {
    pub fn run(self) -> Result<()> {
        let results = self.read().with_context(|| format!("cannot read {}", self.file.display()))?;
        if results.is_empty() {
            eprintln!("privet: this page has no results. If the engine draws them late, save the page as it is shown");
        }
        for SearchResult { address, title, content, .. } in results {
            match self.json {
                true => print_json_lines([json!({ "url": address, "title": title, "content": content })])?,
                false => print_line(format_args!("{title}\n{address}\n{content}\n"))?,
            }
        }
        Ok(())
    }

    fn read(&self) -> Result<Vec<SearchResult>> {
        let mut bytes = Vec::new();
        if File::open(&self.file)?.take(LARGEST_PAGE as u64 + 1).read_to_end(&mut bytes)? > LARGEST_PAGE {
            return Err(PageError::TooLarge.into());
        }
        // A page that was saved as UTF-8 may still name the encoding that it was sent in.
        let html = std::str::from_utf8(&bytes).map_or_else(|_| decode(&bytes, None), Into::into);
        Ok(results::read(&html, self.url.url())?)
    }
}
