use std::io::IsTerminal;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use clap::{ArgGroup, Args};
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp, ZonedDateTime};
use privet_core::forgetting::{ForgetReach, Forgotten};
use privet_profile::forget::{Also, Erasure, ForgetPreview, ForgetRequest, Forgetting, Listed, PreviewRequest};

use super::forget_lists::{amounts, counted, lines};
use super::progress::fetch_encoder;
use super::terminal::{ask, confirm, print_json_lines, print_line, printable};
use crate::link::Link;

/// The lengths of the lists before the question, and in a dry run.
const SAMPLE: usize = 15;
const ALL: usize = u32::MAX as usize;

#[derive(Args)]
#[command(group(ArgGroup::new("what").required(true).args(["page", "site", "topic", "since", "private", "all"])))]
pub struct Forget {
    /// One page, by its address, or a document, by its path
    #[arg(long, value_name = "URL")]
    page: Option<String>,
    /// A site with its subdomains, the searches that name it and the addresses that lead on to it
    #[arg(long, value_name = "HOST")]
    site: Option<String>,
    /// The pages and searches on a topic
    #[arg(long, value_name = "PATH")]
    topic: Option<String>,
    /// All since 2027-01-01T10:00:00Z, a local 2027-01-01, today, yesterday, or "2 hours" ago
    #[arg(long, value_name = "TIME")]
    since: Option<String>,
    /// All that is private
    #[arg(long)]
    private: bool,
    /// Everything
    #[arg(long)]
    all: bool,
    /// Leave your other devices as they are
    #[arg(long)]
    this_device_only: bool,
    /// Also what only may belong, such as the pages opened from a forgotten search
    #[arg(long)]
    also_maybe: bool,
    /// List what would go, and erase nothing
    #[arg(long)]
    dry_run: bool,
    /// The list of a dry run, as JSON
    #[arg(long, requires = "dry_run")]
    json: bool,
    /// List private pages too
    #[arg(long)]
    show_private: bool,
    /// Do not ask first
    #[arg(long)]
    yes: bool,
}

impl Forget {
    pub async fn run(self, link: &Link) -> Result<()> {
        let (what, scope) = if let Some(url) = self.page {
            ("this page".into(), Forgetting::Page { url: whole_if_path(url)? })
        } else if let Some(site) = self.site {
            (format!("all of {site}"), Forgetting::Site { site })
        } else if let Some(topic) = self.topic {
            (format!("all about {topic}"), Forgetting::Topic { topic })
        } else if let Some(since) = self.since {
            let time = parse_time(&since, &ZonedDateTime::now())?;
            (
                format!("all since {}", time.to_zoned_datetime(TimeZone::system()).strftime("%F %R %Z")),
                Forgetting::Since { time },
            )
        } else if self.private {
            ("all that is private".into(), Forgetting::Private)
        } else {
            ("everything".into(), Forgetting::All)
        };
        let also = if self.also_maybe { Also::All } else { Also::None };
        let mut request = ForgetRequest { scope, here_only: self.this_device_only, also, digest: None };
        if matches!(request.scope, Forgetting::Topic { .. } | Forgetting::Private) {
            fetch_encoder(link).await?;
        }
        let preview = async |request: &ForgetRequest, most| {
            let asked = PreviewRequest { request: request.clone(), show_private: self.show_private, most };
            link.call::<ForgetPreview>("forget_preview", asked).await
        };
        if self.dry_run {
            let preview = preview(&request, ALL).await?;
            if self.json {
                return print_json_lines([preview]);
            }
            print_line(printable(&listed(&preview, &request.also).join("\n")))?;
            eprintln!("{}Nothing was erased.", printable(&beyond(&link.call("forget_reach", &request).await?)));
            return Ok(());
        }
        if !self.yes && std::io::stdin().is_terminal() {
            let reach = link.call("forget_reach", &request).await?;
            let mut shown = preview(&request, SAMPLE).await?;
            eprintln!("{}", printable(&listed(&shown, &request.also).join("\n")));
            if shown.maybe.count > 0 && request.also == Also::None {
                let answer = ask("Which of those shall go too? Give their numbers, or “all”. [none]")?;
                request.also = chosen(&answer, &shown.maybe.first)?;
                if request.also != Also::None {
                    shown = ForgetPreview { digest: shown.digest, ..preview(&request, 0).await? };
                    eprintln!("With those: {}", amounts(shown.erased, &shown.others));
                }
            }
            ensure!(confirm(&question(&what, &reach))?, "nothing was forgotten");
            request.digest = Some(shown.digest);
        }
        let Forgotten { erasure: Erasure { erased, others, spared, unfinished }, reach } =
            link.call("forget", request).await?;
        eprintln!("Forgot {}", amounts(erased, &others));
        if spared > 0 {
            let spared = counted(spared, "page or passage", "pages and passages");
            eprintln!("Kept {spared} that Privet is not sure about. Forget those by --page, or add --also-maybe.");
        }
        unfinished.iter().for_each(|why| eprintln!("{why}"));
        if !reach.devices.is_empty() {
            eprintln!(
                "Your other devices erase the same when they next sync: {}.",
                printable(&reach.devices.join(", "))
            );
        }
        reach.files.iter().for_each(|file| eprintln!("Deleted the damaged database {}.", printable(file)));
        Ok(())
    }
}

fn listed(preview: &ForgetPreview, also: &Also) -> Vec<String> {
    let mut all = vec![format!("This erases {}", amounts(preview.erased, &preview.others))];
    all.extend(lines(&preview.going, |_| "-".into()));
    if preview.maybe.count > 0 && *also == Also::None {
        all.push("These may be part of what you named too. They stay unless you choose them:".into());
        all.extend(lines(&preview.maybe, |number| format!("{number}.")));
    }
    all
}

fn chosen(answer: &str, listed: &[Listed]) -> Result<Also> {
    let id = |number: &str| {
        let listed = number.parse::<usize>().ok().and_then(|number| listed.get(number.checked_sub(1)?));
        listed
            .map(|listed| listed.id)
            .with_context(|| format!("“{number}” is not in the list, so nothing was forgotten"))
    };
    Ok(match answer {
        "" | "none" | "n" | "no" => Also::None,
        "all" => Also::All,
        _ => Also::These(answer.split([' ', ',']).filter(|it| !it.is_empty()).map(id).collect::<Result<_>>()?),
    })
}

fn question(what: &str, reach: &ForgetReach) -> String {
    printable(&format!("{}Forget {what}? This cannot be undone.", beyond(reach)))
}

/// What goes besides this device's history, each line ended.
fn beyond(reach: &ForgetReach) -> String {
    let mut lines = Vec::new();
    if !reach.devices.is_empty() {
        lines.push(format!(
            "This erases on your other devices too: {}. --this-device-only spares them.",
            reach.devices.join(", ")
        ));
    }
    if !reach.files.is_empty() {
        lines.push(format!("This deletes the whole damaged database that was set aside: {}.", reach.files.join(", ")));
    }
    lines.into_iter().map(|line| line + "\n").collect()
}

/// The running app does not know this command's working folder.
fn whole_if_path(typed: String) -> Result<String> {
    let is_path = typed.starts_with('.') || Path::new(&typed).is_file();
    Ok(if is_path { std::path::absolute(&typed)?.to_string_lossy().into() } else { typed })
}

pub(super) fn parse_time(typed: &str, now: &ZonedDateTime) -> Result<Timestamp> {
    let typed = typed.trim();
    let local = || Some(typed.parse::<DateTime>().ok()?.to_zoned_datetime(now.time_zone().clone()).ok()?.timestamp());
    let ago = || Some(now.checked_sub(typed.parse::<Span>().ok()?.abs()).ok()?.timestamp());
    let named = || {
        let days = ["today", "yesterday"].iter().position(|day| typed.eq_ignore_ascii_case(day))?;
        Some(now.checked_sub(Span::new().days(days as i64)).ok()?.start_of_day().ok()?.timestamp())
    };
    let time = typed.parse().ok().or_else(local).or_else(ago).or_else(named);
    time.context(
        "give a time such as 2027-01-01T10:00:00Z, a day such as 2027-01-01 or yesterday, or a span such as \"2 hours\"",
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_are_read_as_people_type_them() {
        let now = "2027-03-02T12:00:00Z"
            .parse::<Timestamp>()
            .unwrap()
            .to_zoned_datetime(TimeZone::fixed(jiff::tz::offset(2)));
        for typed in ["2027-03-01T22:00:00Z", "2027-03-02", "2027-03-02 00:00", "14h", "14 hours ago", "Today"] {
            assert_eq!(parse_time(typed, &now).unwrap().to_string(), "2027-03-01T22:00:00Z", "{typed}");
        }
        assert_eq!(parse_time("yesterday", &now).unwrap().to_string(), "2027-02-28T22:00:00Z");
        assert!(parse_time("03/02/2027", &now).is_err());
    }

    #[test]
    fn the_question_names_all_that_goes() {
        let asked =
            question("everything", &ForgetReach { devices: vec!["Laptop".into()], files: vec!["damaged-1".into()] });
        assert!(["Laptop", "--this-device-only", "damaged-1"].iter().all(|part| asked.contains(part)), "{asked}");
        let alone = ForgetReach { devices: Vec::new(), files: Vec::new() };
        assert_eq!(question("everything", &alone), "Forget everything? This cannot be undone.");
    }
}
