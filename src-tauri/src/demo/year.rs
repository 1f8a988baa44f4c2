//! Expands the sample person's interests into a year of sittings, the same on every run.
//!
//! | Line of `history.txt` | Meaning |
//! |---|---|
//! | `= Name \| days 90-30 \| hours 9-17 \| 20 sittings of 4` | An interest: how many days ago, when, and how much |
//! | `@ host` | The site of the pages below |
//! | `? words` | The search that first led to the next page |
//! | `Title \| text` | A page. An interest's first two are those that the person keeps returning to |
//! | `Title \| text \| a, b` | One page for each of `a` and `b`, which takes the place of `*` |
//! | `~ Title` | A long page, made of the interest's texts, that was begun yesterday and not finished |

use std::ops::RangeInclusive;

use anyhow::{Context, Result};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp, ToSpan};
use privet_model::Address;
use serde_json::{Value, json};

use super::page_address;

const HISTORY: &str = include_str!("../../demo/history.txt");
const FAVOURITES: usize = 2;

#[derive(Default)]
pub(super) struct Year {
    /// The earliest first.
    pub searches: Vec<(Timestamp, String)>,
    /// As `import` reads them.
    pub visits: Vec<Value>,
}

struct Interest {
    days_ago: RangeInclusive<usize>,
    hours: RangeInclusive<usize>,
    sittings: usize,
    pages_a_sitting: usize,
    pages: Vec<Page>,
    unfinished: Option<Page>,
}

struct Page {
    site: &'static str,
    title: String,
    text: String,
    search: Option<String>,
}

impl Year {
    pub fn until(now: Timestamp) -> Result<Self> {
        let (mut year, mut dice) = (Self::default(), Dice(1));
        let (today, interests) = (now.to_zoned_datetime(TimeZone::system()).start_of_day()?, interests()?);
        for mut interest in interests {
            let mut starts = Vec::new();
            for _ in 0..interest.sittings {
                let day = today.checked_sub((dice.within(&interest.days_ago) as i64).days())?;
                let minutes = dice.within(&interest.hours) * 60 + dice.below(60);
                starts.push(day.timestamp() + SignedDuration::from_mins(minutes as i64));
            }
            starts.sort();
            year.pursue(&mut interest, &starts, now, &mut dice);
            let yesterday = now - SignedDuration::from_hours(26);
            year.visits.extend(interest.unfinished.map(|page| page.visit(yesterday, 90, None)));
        }
        year.searches.sort();
        Ok(year)
    }

    /// Each sitting reads on from where the last one stopped, with returns to favourites and to earlier pages.
    fn pursue(&mut self, interest: &mut Interest, starts: &[Timestamp], now: Timestamp, dice: &mut Dice) {
        let mut unread = 0..interest.pages.len();
        for (sitting, &start) in starts.iter().enumerate() {
            // New pages are spread over all the sittings that are left.
            let steps_left = (starts.len() - sitting) * interest.pages_a_sitting;
            let (mut time, mut read) = (start, Vec::<usize>::new());
            for step in 0..=dice.below(2 * interest.pages_a_sitting - 1) {
                let is_new = dice.below(steps_left) < unread.len() * 3 / 2;
                let (number, is_looked_up) = match dice.below(2) {
                    0 if step == 0 && interest.pages_a_sitting > 1 => (dice.below(FAVOURITES), false),
                    _ if is_new && let Some(number) = unread.next() => {
                        (number, number >= FAVOURITES && dice.below(4) == 0)
                    }
                    _ => (dice.below(unread.start.max(FAVOURITES)), false),
                };
                let seconds = 10 + dice.below(20) * dice.below(20);
                if time > now - SignedDuration::from_mins(1) || read.contains(&number) {
                    continue;
                }
                let planned = interest.pages[number].search.take();
                let (page, last) = (&interest.pages[number], read.last().map(|&last| &interest.pages[last]));
                let mut referrer = last.filter(|last| last.site == page.site).map(Page::address);
                let as_typed = || page.title.to_lowercase().replace([':', '"', '?'], "");
                if let Some(query) = planned.or(is_looked_up.then(as_typed)) {
                    referrer = Some(Address::of_search(&query).as_str().into());
                    self.searches.push((time, query));
                    time += SignedDuration::from_secs(8);
                }
                self.visits.push(page.visit(time, seconds, referrer));
                time += SignedDuration::from_secs(seconds as i64);
                read.push(number);
            }
        }
    }
}

fn interests() -> Result<Vec<Interest>> {
    let (mut interests, mut site, mut search) = (Vec::<Interest>::new(), "", None);
    for line in HISTORY.lines().filter(|line| !line.is_empty()) {
        match line.split_at_checked(2) {
            Some(("= ", heading)) => interests.push(Interest::headed(heading).context(line)?),
            Some(("@ ", host)) => site = host,
            Some(("? ", query)) => search = Some(query.into()),
            Some(("~ ", title)) => {
                let interest = interests.last_mut().context(line)?;
                let text = interest.pages.iter().map(|page| format!("{}\n", page.text)).collect();
                interest.unfinished = Some(Page { site, title: title.into(), text, search: None });
            }
            _ => {
                let mut fields = line.split('|').map(str::trim);
                let [title, text, fillings] = std::array::from_fn(|_| fields.next().unwrap_or_default());
                interests.last_mut().context(line)?.pages.extend(fillings.split(", ").map(|filling| Page {
                    site,
                    title: title.replace('*', filling),
                    text: text.replace('*', filling),
                    search: search.take(),
                }));
            }
        }
    }
    Ok(interests)
}

impl Page {
    fn address(&self) -> String {
        page_address(self.site, &self.title)
    }

    fn visit(&self, time: Timestamp, seconds: usize, referrer: Option<String>) -> Value {
        json!({
            "url": self.address(), "title": self.title, "text": self.text, "time": time,
            "referrer": referrer, "seconds_open": seconds, "interest": (0.3 + seconds as f32 / 500.0).min(0.9),
        })
    }
}

impl Interest {
    fn headed(heading: &str) -> Option<Self> {
        let numbers: Vec<usize> = heading.split([' ', '-']).filter_map(|word| word.parse().ok()).collect();
        let [first_day, last_day, first_hour, last_hour, sittings, pages_a_sitting] = numbers[..] else { return None };
        let (days_ago, hours) = (last_day..=first_day, first_hour..=last_hour);
        Some(Self { days_ago, hours, sittings, pages_a_sitting, pages: Vec::new(), unfinished: None })
    }
}

/// A linear congruential generator, with Knuth's constants.
struct Dice(u64);

impl Dice {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % bound
    }

    fn within(&mut self, range: &RangeInclusive<usize>) -> usize {
        range.start() + self.below(range.end() - range.start() + 1)
    }
}
