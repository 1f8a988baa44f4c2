use std::io::IsTerminal;

use anyhow::{Result, bail, ensure};
use clap::Args;
use privet_core::api::Nothing;
use privet_model::query::{Category, Filters};
use privet_profile::settings::Settings;
use privet_search::SearchRequest;
use privet_search::json::{JsonRequest, JsonResults};

use super::terminal::{confirm, print_json_lines, print_line, printable};
use crate::link::Link;

#[derive(Args)]
pub struct Search {
    /// Print SearXNG's JSON, with `history` and `privacy`
    #[arg(long)]
    json: bool,
    /// Learn nothing, and keep the requests out of the stored record of what was sent
    #[arg(long)]
    no_trace: bool,
    /// Send a private query although the settings say to ask first
    #[arg(long)]
    yes: bool,
    /// Accept the hint, if there is one
    #[arg(long)]
    hint: bool,
    /// From 1 to 10
    #[arg(long, value_name = "N")]
    page: Option<usize>,
    /// Such as de
    #[arg(long, value_name = "CODE")]
    language: Option<String>,
    /// Such as AT
    #[arg(long, value_name = "CODE")]
    region: Option<String>,
    #[arg(long, value_parser = ["day", "week", "month", "year"])]
    time: Option<String>,
    #[arg(long, value_parser = ["off", "moderate", "strict"])]
    safe: Option<String>,
    #[arg(long, value_parser = Category::ALL.map(Category::name))]
    category: Option<String>,
    /// Keep only the results from the sites of this lens
    #[arg(long, value_name = "NAME")]
    lens: Option<String>,
    /// Quote it, or put `--` first, if a word starts with a minus
    #[arg(required = true)]
    query: Vec<String>,
}

impl Search {
    pub async fn run(self, link: &Link) -> Result<()> {
        let usual = link.call::<Settings>("settings", Nothing {}).await?.search;
        let filters = Filters {
            language: self.language.or(usual.language),
            region: self.region.or(usual.region),
            time: serde_json::from_value::<Option<_>>(self.time.into())?.or(usual.time),
            safe: serde_json::from_value::<Option<_>>(self.safe.into())?.or(usual.safe),
        };
        let search = |confirmed| {
            let search = SearchRequest {
                query: self.query.join(" "),
                filters: Some(filters.clone()),
                category: self.category.as_deref().and_then(Category::named),
                lens: self.lens.clone(),
                resumed: None,
                no_trace: Some(self.no_trace),
                confirmed: Some(confirmed),
                hint: Some(self.hint),
            };
            link.call::<JsonResults>("search_json", JsonRequest { search, page: self.page })
        };
        let mut found = search(self.yes).await?;
        if found.needs_consent && std::io::stdin().is_terminal() && confirm("This query seems private. Send it?")? {
            found = search(true).await?;
        }
        if self.json { print_json_lines([found]) } else { print(&found) }
    }
}

fn print(found: &JsonResults) -> Result<()> {
    let (bold, plain) = if std::io::stdout().is_terminal() { ("\x1b[1m", "\x1b[0m") } else { ("", "") };
    found.redirect.iter().try_for_each(print_line)?;
    for given in &found.answers {
        print_line(format_args!("{bold}{}{plain}\n", printable(&given.answer)))?;
    }
    if !found.corrections.is_empty() {
        print_line(format_args!("Did you mean: {}\n", printable(&found.corrections.join(", "))))?;
    }
    for infobox in &found.infoboxes {
        print_line(format_args!("{bold}{}{plain}\n{}\n", printable(&infobox.infobox), printable(&infobox.content)))?;
    }
    for (number, result) in (1..).zip(&found.results) {
        let date = result.published.map(|time| time.strftime("%F  ").to_string()).unwrap_or_default();
        let (title, content) = (printable(&result.title), printable(&result.content));
        print_line(format_args!("{number:>2}. {bold}{title}{plain}\n    {}\n    {date}{content}\n", result.url))?;
    }
    if !found.suggestions.is_empty() {
        print_line(format_args!("Related searches: {}", printable(&found.suggestions.join(", "))))?;
    }
    for page in &found.history {
        print_line(format_args!("You read: {} <{}>", printable(&page.title), page.url))?;
    }
    for (engine, trouble) in &found.unresponsive_engines {
        eprintln!("{}", printable(&format!("{engine} {trouble}")));
    }
    eprintln!("{}", found.privacy.decision);
    for pages in
        found.privacy.sent.chunk_by(|a, b| (&a.engine, &a.query, &a.topics) == (&b.engine, &b.query, &b.topics))
    {
        let (request, count) =
            (&pages[0], if pages.len() > 1 { format!(", for {} pages", pages.len()) } else { String::new() });
        let topics =
            if request.topics.is_empty() { String::new() } else { format!(" ({})", request.topics.join(", ")) };
        eprintln!("Sent to {}: {}{topics}{count}", printable(&request.engine), printable(&request.query));
    }
    if let Some(offer) = &found.privacy.offer {
        let (engine, query, topics) = (printable(&offer.engine), printable(&offer.query), offer.topics.join(", "));
        eprintln!("Add --hint to also send “{query}” to {engine}. It would show your interest in {topics}.");
    }
    ensure!(!found.needs_consent, "add --yes to send it");
    match found.results.is_empty() && found.answers.is_empty() {
        true if !found.unresponsive_engines.is_empty() => bail!("no engine gave results"),
        true if !found.privacy.sent.is_empty() => eprintln!("No results."),
        _ => {}
    }
    Ok(())
}
