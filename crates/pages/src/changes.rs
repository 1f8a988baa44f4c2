//! What changed in the main text of a page. Menus, ads, timestamps and counters are left out before comparing.

use std::collections::HashSet;
use std::sync::LazyLock;

use dom_query::NodeRef;
use jiff::civil::Date;
use privet_model::text::{clip, tidy};
use regex::Regex;
use serde::{Deserialize, Serialize};
use similar::{Algorithm, ChangeTag, DiffTag, capture_diff_slices};
use ts_rs::TS;

use crate::ageing::{has_only_aged, without_fleeting_times};
use crate::document::{ADS, Document, FURNITURE};
use crate::page::short_text;
use crate::{Page, stamps};

const ASIDES: &str = ".promo, .related, #comments, .comments, div[class^=cookie], \
    :is(div, section, ul):is([class*=related-], [class*=recommendations], [class*=upsell], [class*=recently-viewed])";
const STATES: &str = "button, input:is([type=submit], [type=button]), [role=button], a:is(.button, .btn), \
    [class*=price i], [class*=stock i], [class*=availab i], [class*=sold i], [itemprop=price], [itemprop=availability]";
const MOST_STATES: usize = 20;
/// Comparing takes time with the square of these. The first is in paragraphs, the second in words of one passage.
const MOST_PARAGRAPHS: usize = 2000;
const MOST_WORDS: usize = 1000;
const MOST_PASSAGES: usize = 20;
/// In words.
const LONGEST_LABEL: usize = 6;
/// In bytes.
const LONGEST_PIECE: usize = 2000;

static COUNTERS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"(?ix) ^(advertisement|sponsored|anzeige|publicité|publicidad)(:.*)?$
        | \b\d[\d.,]*[km]?\ (views|comments?|likes?|shares|reads|visitors|visits|aufrufe|kommentare|vues)\b
        | \b(generated|rendered|served)\ in\ [\d.,]+\ ?\w+ | (©|copyright)[\ ©]*\d{4}([-–]\d{4})?",
    )
    .expect("a constant pattern")
});

/// A run of words in a changed passage.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", content = "text", rename_all = "snake_case")]
#[ts(rename = "ChangedWords")]
pub enum Piece {
    Kept(String),
    Removed(String),
    Added(String),
}

impl Piece {
    pub fn text(&self) -> &str {
        let (Self::Kept(text) | Self::Removed(text) | Self::Added(text)) = self;
        text
    }

    /// All the words of a passage, old and new.
    pub fn joined(passage: &[Self]) -> String {
        passage.iter().map(Self::text).collect::<Vec<_>>().join(" ")
    }
}

impl Page {
    /// The title and the main text without what differs from one fetch to the next, a paragraph a line.
    pub fn into_steady_text(self, read_on: Date) -> String {
        self.dom.select(&[ADS, ASIDES, stamps::ELEMENTS].join(", ")).remove();
        let (states, Document { title, text }) = (self.states(), self.into_document());
        let title = Some(&*title).filter(|title| !text.starts_with(title));
        let states = states.iter().map(String::as_str).filter(|state| !text.contains(state));
        let lines = title.into_iter().chain(text.lines()).chain(states);
        let steady = lines.map(|line| without_fleeting_times(&COUNTERS.replace_all(line, ""), read_on));
        steady.filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
    }

    /// Buttons, prices and stock labels. They are no part of an article, and they are what people watch a shop for.
    fn states(&self) -> Vec<String> {
        self.dom.select(FURNITURE).remove();
        let main = Some(self.dom.select_single("main, [role=main]")).filter(|main| main.exists());
        let found = main.unwrap_or_else(|| self.dom.select("body")).select(STATES);
        let label = |node: &NodeRef| match node.has_name("input") {
            true => tidy(&node.attr_or("value", "")),
            false => short_text(node),
        };
        let mut seen = HashSet::new();
        let labels =
            found.nodes().iter().map(label).filter(|label| is_label(label) && label.contains(char::is_alphanumeric));
        labels.filter(|label| seen.insert(label.clone())).take(MOST_STATES).collect()
    }
}

/// The passages that differ between two steady texts. Paragraphs that only moved are no change.
pub fn difference(old: &str, new: &str) -> Vec<Vec<Piece>> {
    let [old, new] = [old, new].map(|text| text.lines().take(MOST_PARAGRAPHS).collect::<Vec<_>>());
    let steps = capture_diff_slices(Algorithm::Myers, &old, &new);
    let passages = steps.iter().filter(|step| step.tag() != DiffTag::Equal).filter_map(|step| {
        let (removed, added) = (&old[step.old_range()], &new[step.new_range()]);
        let (removed, added) = without_aged(removed, added);
        let (removed, added) = (&removed[..], &added[..]);
        let [before, after] = [removed, added].map(words);
        let is_short = before.len().max(after.len()) <= LONGEST_LABEL;
        // A label such as "Taken" means something else in another place, and so does a line that replaces another.
        let times = |lines: &[&str], run: &[&str]| lines.windows(run.len()).filter(|other| *other == run).count();
        let has_moved = match (removed, added) {
            ([], []) => true,
            ([], run) | (run, []) => !is_short && times(&old, run) == times(&new, run),
            _ => false,
        };
        let subject = new[..step.new_range().start].last().filter(|line| is_short && is_label(line));
        let subject = subject.map(|line| Piece::Kept((*line).into()));
        (!has_moved && before != after).then(|| subject.into_iter().chain(passage(&before, &after)).collect())
    });
    passages.take(MOST_PASSAGES).collect()
}

/// Leaves out the lines in which only time has passed, and those that are only such a time.
fn without_aged<'a>(removed: &[&'a str], added: &[&'a str]) -> (Vec<&'a str>, Vec<&'a str>) {
    if removed.len() == added.len() {
        return removed.iter().zip(added).filter(|(old, new)| !has_only_aged(old, new)).unzip();
    }
    let lasting = |lines: &[&'a str]| lines.iter().copied().filter(|line| !has_only_aged(line, "")).collect();
    (lasting(removed), lasting(added))
}

fn words<'a>(lines: &[&'a str]) -> Vec<&'a str> {
    lines.iter().flat_map(|line| line.split(' ')).collect()
}

fn is_label(line: &str) -> bool {
    line.split(' ').count() <= LONGEST_LABEL
}

fn passage(before: &[&str], after: &[&str]) -> Vec<Piece> {
    let piece = |tag, words: &[&str]| {
        let text = clip(&words.join(" "), LONGEST_PIECE).to_owned();
        match tag {
            ChangeTag::Equal => Piece::Kept(text),
            ChangeTag::Delete => Piece::Removed(text),
            ChangeTag::Insert => Piece::Added(text),
        }
    };
    let same_start = before.iter().zip(after).take_while(|(old, new)| old == new).count();
    let skipped = same_start.saturating_sub(MOST_WORDS / 20);
    let [before, after] = [before, after].map(|words| &words[skipped..words.len().min(skipped + MOST_WORDS)]);
    let steps = capture_diff_slices(Algorithm::Myers, before, after);
    let kept: usize = steps.iter().filter(|step| step.tag() == DiffTag::Equal).map(|step| step.old_range().len()).sum();
    // Two unrelated passages share little words, and interleaving them would be unreadable.
    let runs = if 2 * kept < before.len().min(after.len()) {
        vec![(ChangeTag::Delete, before), (ChangeTag::Insert, after)]
    } else {
        let runs = steps.iter().flat_map(|step| match step.tag() {
            DiffTag::Equal => vec![(ChangeTag::Equal, &before[step.old_range()])],
            _ => vec![(ChangeTag::Delete, &before[step.old_range()]), (ChangeTag::Insert, &after[step.new_range()])],
        });
        runs.collect()
    };
    runs.into_iter().filter(|(_, words)| !words.is_empty()).map(|(tag, words)| piece(tag, words)).collect()
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::Piece::{Added, Kept, Removed};
    use super::*;

    const STORY: &str = "The allotment society keeps forty plots behind the old station, and lends tools to members.";

    fn text(day: i8, noise: usize, notice: &str) -> String {
        let html = format!(
            "<nav><a href=/>Home {noise}</a></nav><article><p>March {day}, 2027</p><p>{STORY}</p>\
             <div class='ad-slot'><p>Buy {noise} spades today, and get the best prices of the whole year.</p></div>\
             <p>{notice}</p><p>{STORY} Last updated on 2027-03-{day} at 1{noise}:15.</p>\
             <p>Posted {noise} hours ago, 1,20{noise} views</p></article><footer>Visitor {noise}</footer>"
        );
        Page::parse(&html, None).unwrap().into_steady_text(date(2027, 3, day))
    }

    #[test]
    fn ads_menus_and_timestamps_are_no_change() {
        let old = text(10, 2, "The gates open at 8:00.");
        assert!(old.contains("gates") && old.contains("forty plots"), "{old}");
        assert_eq!(old, text(20, 7, "The gates open at 8:00."));
    }

    fn changes(old: &str, new: &str) -> Vec<Vec<Piece>> {
        let [old, new] = [old, new].map(|part| {
            let html = format!("<main><h1>Plots</h1><p>{STORY}</p>{part}<p>{STORY} Ask at the gate.</p></main>");
            Page::parse(&html, None).unwrap().into_steady_text(date(2027, 3, 10))
        });
        difference(&old, &new)
    }

    #[test]
    fn a_time_that_only_ages_is_no_change() {
        let ages = [
            "just now",
            "about an hour ago",
            "3 hrs ago",
            "today",
            "yesterday at 9:15",
            "1 day, 2 hours ago",
            "last week",
            "on 2 March 2027",
        ];
        let countdown = ["in 3 days", "in 1d 4h", "tomorrow", "today"];
        for (frame, steps) in [
            ("<p>{}</p>", &ages[..]),
            ("<p>Posted {}</p>", &ages),
            ("<p>Ann replied {} to Bo.</p>", &ages),
            ("<p>Voting ends {}</p>", &countdown),
        ] {
            for pair in steps.windows(2) {
                let [old, new] = [pair[0], pair[1]].map(|time| frame.replace("{}", time));
                assert!(changes(&old, &new).is_empty(), "{old} {new}");
            }
        }
    }

    #[test]
    fn buttons_prices_and_todays_hours_are_changes() {
        for (old, new) in [
            ("<form><button disabled>Sold out</button></form>", "<form><button>Add to cart</button></form>"),
            ("<form><input type=submit value='Sold out'></form>", "<form><input type=submit value='Book now'></form>"),
            ("<form><span class=price>$129</span></form>", "<form><span class=price>$99</span></form>"),
            ("<p>The office closes today at 17:00.</p>", "<p>The office closes today at 13:00.</p>"),
            ("<p>Closes today at 17:00</p>", "<p>Closes tomorrow at 17:00</p>"),
            ("<p>Today: 9:00-17:00</p>", "<p>Today: 9:00-13:00</p>"),
            ("<p>Ships in 3 days</p>", "<p>Ships in 6 weeks</p>"),
            ("<p>Sold out, checked 2 hours ago</p>", "<p>In stock, checked 5 minutes ago</p>"),
        ] {
            assert_eq!(changes(old, new).len(), 1, "{old}");
        }
    }

    #[test]
    fn a_moved_date_is_one() {
        let (old, new) = (text(10, 2, "The seed swap is on 3 April."), text(11, 3, "The seed swap is on 10 April."));
        let expected =
            [Kept("The seed swap is on".into()), Removed("3".into()), Added("10".into()), Kept("April.".into())];
        assert_eq!(difference(&old, &new), [expected]);
    }

    #[test]
    fn states_that_swap_or_recur_are_changes() {
        let plots = |states: [&str; 3]| format!("Plot 4\n{}\nPlot 5\n{}\nPlot 6\n{}", states[0], states[1], states[2]);
        let (free, taken) = ("Free to rent from the first of March", "Taken until the end of next year at least");
        for (free, taken) in [("Available", "Taken"), (free, taken)] {
            let old = plots([free, taken, taken]);
            for new in [[taken, free, taken], [taken, taken, free], [free, free, taken], [taken, taken, taken]] {
                assert!(!difference(&old, &plots(new)).is_empty(), "{new:?}");
            }
        }
        let expected = [Kept("Plot 5".into()), Removed("Taken".into()), Added("Free".into())];
        assert_eq!(difference(&plots(["Free", "Taken", "Taken"]), &plots(["Free", "Free", "Taken"])), [expected]);
    }

    #[test]
    fn moved_paragraphs_are_no_change_and_unrelated_ones_stay_whole() {
        assert!(difference(&format!("one\ntwo\n{STORY}"), &format!("{STORY}\none\ntwo")).is_empty());
        let (old, new) = ("Bring the blue form along", "Dogs stay outside the gate");
        assert_eq!(difference(old, new), [[Removed(old.into()), Added(new.into())]]);
    }
}
