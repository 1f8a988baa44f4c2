//! Settles what a written date leaves open: its year, and whether the day or the month comes first.

use jiff::civil::Date;

use super::lines::Layout;
use super::section::Section;
use super::{Doubt, When};
use crate::Page;
use crate::dates::{DateOrder, Spelling, WrittenDate};

const WRITTEN: &str = "meta[property$=published_time], meta[property$=modified_time], meta[name=date i], \
    meta[name$='.date' i], [itemprop=datePublished], [itemprop=dateModified], time[pubdate], time.published";

pub(super) struct Context {
    read_on: Date,
    /// "On 3 March" in an old article means a March long past.
    pub written_on: Option<Date>,
    latest_mentioned: Option<Date>,
    /// The orders that dates on the page prove, with their spellings.
    proofs: Vec<(Spelling, DateOrder)>,
    usual: DateOrder,
}

impl Context {
    pub fn of(page: &Page, layout: &Layout, read_on: Date) -> Self {
        let days = || layout.lines.iter().flat_map(|line| &line.found.dates).map(|date| date.first);
        let mut proofs = Vec::new();
        for proof in days().filter_map(|day| Some((day.spelling, day.shows?))) {
            if !proofs.contains(&proof) {
                proofs.push(proof);
            }
        }
        let proven = agreed(proofs.iter().map(|proof| proof.1));
        let named = days().filter_map(|day| if let Spelling::Named(order) = day.spelling { Some(order) } else { None });
        let language = page.dom.select_single("html").attr_or("lang", "en").to_ascii_lowercase();
        let american_site = page
            .address
            .as_ref()
            .and_then(|url| url.domain()?.rsplit('.').next())
            .is_none_or(|end| end.len() > 2 || end == "us");
        // "March 14" is written outside America too, but "14 March" hardly within it.
        let usual =
            if matches!(&*language, "en" | "en-us") && american_site && agreed(named) != Some(DateOrder::DayFirst) {
                DateOrder::MonthFirst
            } else {
                DateOrder::DayFirst
            };
        let stamps = page.dom.select(WRITTEN);
        let stamps =
            stamps.nodes().iter().filter_map(|node| When::parse(&node.attr("content").or(node.attr("datetime"))?));
        let mentioned = days().filter_map(|day| day.date(proven.unwrap_or(usual), day.year?));
        Self {
            read_on,
            written_on: stamps.map(|stamp| stamp.date).min(),
            latest_mentioned: mentioned.max().map(|latest| latest.min(read_on)),
            proofs,
            usual,
        }
    }

    /// The first and last day.
    pub fn settle(
        &self,
        date: &WrittenDate,
        section: &Section,
        in_prose: bool,
    ) -> Option<(Date, Option<Date>, Option<Doubt>)> {
        let fits = |day: &Date| date.weekday.is_none_or(|weekday| weekday == day.weekday());
        let mut doubt = None;
        let alike = self.proofs.iter().filter(|proof| proof.0 == date.first.spelling);
        let proven = agreed(alike.map(|proof| proof.1)).or_else(|| agreed(self.proofs.iter().map(|proof| proof.1)));
        let mut order = proven.unwrap_or(if date.first.has_stops() { DateOrder::DayFirst } else { self.usual });
        if date.first.either_order && proven.is_none() {
            let fitting = |order| date.first.date(order, 0).as_ref().is_some_and(fits);
            match (fitting(DateOrder::DayFirst), fitting(DateOrder::MonthFirst)) {
                (true, false) => order = DateOrder::DayFirst,
                (false, true) => order = DateOrder::MonthFirst,
                _ if date.first.has_stops() => {}
                _ => doubt = Some(Doubt::DayOrMonth),
            }
        }
        let listed = section.year.and_then(|year| date.first.date(order, year.of_month(date.first.month))).filter(fits);
        let first = if date.first.year.is_some() {
            date.first.date(order, 0)?
        } else if let Some(listed) = listed {
            listed
        } else {
            let around = if in_prose { self.written_on.or(self.latest_mentioned) } else { section.previous };
            let around = around.unwrap_or(self.read_on);
            // A weekday comes back to a date after eleven years at most.
            let years = around.year() - 11..=around.year() + 1;
            let days = years.filter_map(|year| date.first.date(order, year)).filter(fits);
            doubt = date.weekday.is_none().then_some(Doubt::Year);
            // Pages look ahead more than back.
            days.min_by_key(|&day| (day - around).get_days().abs() * if day < around { 2 } else { 1 })?
        };
        let last = date.last.and_then(|last| {
            (0..2).filter_map(|later| last.date(order, first.year() + later)).find(|last| *last > first)
        });
        Some((first, last, doubt))
    }
}

fn agreed(mut orders: impl Iterator<Item = DateOrder>) -> Option<DateOrder> {
    orders.next().filter(|&first| orders.all(|order| order == first))
}
