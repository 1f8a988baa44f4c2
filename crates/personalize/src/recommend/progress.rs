//! Whether a page was begun and not finished, judged by the time spent on it.

use privet_model::Engagement;

use crate::interest::SECONDS_PER_TICK;

const WORDS_A_MINUTE: u32 = 240;
/// A shorter page is read or left at a glance.
const FEWEST_WORDS: u32 = 600;
/// Whoever leaves sooner did not want the page.
const FEWEST_SECONDS: u32 = 20;
/// A page that is opened more often is looked things up in.
const MOST_VISITS: u32 = 3;

/// The sum of a person's visits to one page.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Progress {
    seconds: u32,
    words: u32,
    visits: u32,
}

impl Progress {
    /// The time of activity counts where it is known, and else the time for which the page was open.
    pub fn add(&mut self, engagement: Option<Engagement>, seconds_open: Option<u32>, words: u32) {
        let active = engagement.map(|engagement| engagement.ticks.saturating_mul(SECONDS_PER_TICK));
        self.seconds = self.seconds.saturating_add(active.or(seconds_open).unwrap_or(0));
        (self.words, self.visits) = (self.words.max(words), self.visits + 1);
    }

    /// A quick reader needs half the usual time, so only less than that is unfinished.
    pub fn is_unfinished(self) -> bool {
        let usual_seconds = self.words.saturating_mul(60) / WORDS_A_MINUTE;
        self.words >= FEWEST_WORDS
            && self.visits <= MOST_VISITS
            && (FEWEST_SECONDS..usual_seconds / 2).contains(&self.seconds)
    }

    pub fn visits(self) -> u32 {
        self.visits
    }

    pub fn minutes_left(self) -> u32 {
        self.words.div_ceil(WORDS_A_MINUTE).saturating_sub(self.seconds / 60)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_long_page_that_was_begun_and_left_is_unfinished() {
        let is_unfinished = |words, visits: &[u32]| {
            let mut progress = Progress::default();
            visits.iter().for_each(|&seconds| progress.add(None, Some(seconds), words));
            progress.is_unfinished()
        };
        assert!(is_unfinished(2400, &[90]));
        for (words, visits) in [(2400, &[5][..]), (2400, &[400]), (2400, &[90, 300]), (300, &[25]), (2400, &[20; 5])] {
            assert!(!is_unfinished(words, visits), "{words} {visits:?}");
        }
    }
}
