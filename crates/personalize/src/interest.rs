//! How much a visit says about its reader, from how the page was read (Holub and Bieliková, 2011).
//!
//! Time and scrolling mean something only beside an average: above a band around it they count for the page, below it
//! against. A copy always counts for it.

use jiff::{SignedDuration, Timestamp};
use privet_model::{Engagement, NEUTRAL_INTEREST};

pub const SECONDS_PER_TICK: u32 = 5;
/// From this interest on, a page was read closely.
pub const CLOSE_INTEREST: f32 = 0.65;
/// How far back the user's own average reaches.
pub const REMEMBERED: SignedDuration = SignedDuration::from_hours(30 * 24);
/// The paper's K.
const BAND: f32 = 0.2;
const TIME_STEP: f32 = 0.25;
const SCROLL_STEP: f32 = 0.15;
const COPY_STEP: f32 = 0.1;
/// An average over fewer of the user's own visits than this is chance.
const FEWEST_VISITS: i64 = 5;
/// Pages are of similar length when their counts of words lie between the same two of these.
const LENGTHS: [u32; 3] = [200, 800, 3200];
/// Ticks and scrolls to go by, for each length, until the user has averages.
const STARTING: [(f32, f32); 4] = [(2.0, 0.0), (4.0, 2.0), (8.0, 5.0), (12.0, 8.0)];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum AverageOf {
    Circle,
    OwnReading,
    StartingFigures,
}

/// What a visit is compared with.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Average {
    pub ticks: f32,
    pub scrolls: f32,
    pub of: AverageOf,
}

/// A visit that the page script reported.
#[derive(Debug, Clone, Copy)]
pub struct Measured {
    pub time: Timestamp,
    pub words: u32,
    pub engagement: Engagement,
    pub public: bool,
    /// The ticks and scrolls of the page's other readers.
    pub circle: Option<(f32, f32)>,
}

/// The average for each visit; they come oldest first. Only earlier public visits go into it, so a private page moves
/// no other visit's interest, and a new visit leaves the old ones as they are.
pub fn averages(visits: &[Measured]) -> Vec<Average> {
    let mut sums = [Sums::default(); STARTING.len()];
    let mut expiring = visits.iter().peekable();
    let average_for = |visit: &Measured| {
        while let Some(old) = expiring.next_if(|old| visit.time.duration_since(old.time) > REMEMBERED) {
            sums[length_class(old.words)].count(old, -1);
        }
        let class = length_class(visit.words);
        let own = sums[class];
        sums[class].count(visit, 1);
        let mean = |sum: i64| sum as f32 / own.visits as f32;
        let ((ticks, scrolls), of) = match visit.circle {
            Some(circle) => (circle, AverageOf::Circle),
            None if own.visits < FEWEST_VISITS => (STARTING[class], AverageOf::StartingFigures),
            None => ((mean(own.ticks), mean(own.scrolls)), AverageOf::OwnReading),
        };
        Average { ticks, scrolls, of }
    };
    visits.iter().map(average_for).collect()
}

#[derive(Debug, Clone, Copy, Default)]
struct Sums {
    visits: i64,
    ticks: i64,
    scrolls: i64,
}

impl Sums {
    fn count(&mut self, visit: &Measured, sign: i64) {
        if visit.public {
            self.visits += sign;
            self.ticks += sign * i64::from(visit.engagement.ticks);
            self.scrolls += sign * i64::from(visit.engagement.scrolls);
        }
    }
}

fn length_class(words: u32) -> usize {
    LENGTHS.partition_point(|&edge| edge <= words)
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Level {
    Below = -1,
    About = 0,
    Above = 1,
}

impl Level {
    /// Counts are whole, so the band reaches at least half a step to each side.
    fn of(count: u32, average: f32) -> Self {
        let gap = count as f32 - average;
        match gap.abs() <= (average * BAND).max(0.5) {
            true => Self::About,
            false if gap > 0.0 => Self::Above,
            false => Self::Below,
        }
    }

    fn times(self, step: f32) -> f32 {
        f32::from(self as i8) * step
    }

    fn word(self) -> &'static str {
        match self {
            Self::Below => "below",
            Self::About => "about",
            Self::Above => "above",
        }
    }
}

/// Leaving within one tick counts against a page on both indicators, even for someone who mostly does so.
fn is_bounce(engagement: Engagement) -> bool {
    engagement.ticks <= 1 && !engagement.copied
}

/// In [0, 1].
pub fn interest(engagement: Engagement, average: Average) -> f32 {
    if is_bounce(engagement) {
        return NEUTRAL_INTEREST - TIME_STEP - SCROLL_STEP;
    }
    let time = Level::of(engagement.ticks, average.ticks).times(TIME_STEP);
    let scrolling = Level::of(engagement.scrolls, average.scrolls).times(SCROLL_STEP);
    (NEUTRAL_INTEREST + time + scrolling + f32::from(engagement.copied) * COPY_STEP).clamp(0.0, 1.0)
}

/// The reasons for [`interest`], as the history shows them.
pub fn why(engagement: Engagement, average: Average) -> String {
    if is_bounce(engagement) {
        return format!("You were active for at most {SECONDS_PER_TICK} seconds, so this visit teaches little.");
    }
    let source = match average.of {
        AverageOf::Circle => "your circle's readers of this page",
        AverageOf::OwnReading => "your public pages of similar length",
        AverageOf::StartingFigures => "starting figures, until you have read more pages of this length",
    };
    format!(
        "Active time, {} s, was {} the average of {:.0} s. Scrolls, {}, were {} the average of {:.0}.{} Compared with {source}.",
        engagement.ticks.saturating_mul(SECONDS_PER_TICK),
        Level::of(engagement.ticks, average.ticks).word(),
        average.ticks * SECONDS_PER_TICK as f32,
        engagement.scrolls,
        Level::of(engagement.scrolls, average.scrolls).word(),
        average.scrolls,
        if engagement.copied { " You copied something." } else { "" },
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    const USUAL: Average = Average { ticks: 10.0, scrolls: 10.0, of: AverageOf::Circle };

    fn read(ticks: u32, scrolls: u32, copied: bool) -> Engagement {
        Engagement { ticks, scrolls, copied }
    }

    #[test]
    fn indicators_count_outside_the_band_only() {
        for (engagement, expected) in [
            (read(8, 12, false), 0.5),
            (read(12, 8, true), 0.6),
            (read(13, 10, false), 0.75),
            (read(7, 10, false), 0.25),
            (read(10, 13, false), 0.65),
            (read(10, 7, false), 0.35),
            (read(u32::MAX, u32::MAX, true), 1.0),
            (read(2, 0, false), 0.1),
        ] {
            assert!((interest(engagement, USUAL) - expected).abs() < 1e-6, "{engagement:?}");
        }
    }

    #[test]
    fn a_bounce_teaches_little_even_among_bounces() {
        let hasty = Average { ticks: 1.0, scrolls: 0.0, ..USUAL };
        assert!(interest(read(1, 3, false), hasty) < 0.11);
        assert!(interest(read(1, 0, true), hasty) > NEUTRAL_INTEREST);
    }

    fn on_day(day: i64, words: u32, ticks: u32) -> Measured {
        let time = Timestamp::from_second(day * 86_400).unwrap();
        Measured { time, words, engagement: read(ticks, 4, false), public: true, circle: None }
    }

    #[test]
    fn own_averages_come_from_recent_pages_of_similar_length() {
        let mut visits: Vec<_> = (1..=5).map(|day| on_day(day, 1000, day as u32 * 10)).collect();
        visits.extend([on_day(6, 50, 2), on_day(7, 3000, 9), on_day(8, 1000, 9), on_day(36, 1000, 9)]);
        visits[7].circle = Some((10.0, 10.0));
        let averages = averages(&visits);
        assert!([4, 5, 8].iter().all(|&at| averages[at].of == AverageOf::StartingFigures));
        assert_eq!(averages[6], Average { ticks: 30.0, scrolls: 4.0, of: AverageOf::OwnReading });
        assert_eq!(averages[7], USUAL);
    }

    #[test]
    fn private_visits_move_no_average() {
        let public: Vec<_> = (0..90).map(|day| on_day(day, day as u32 % 3 * 300, day as u32)).collect();
        let with_private =
            |visit: &Measured| [Measured { public: false, engagement: read(500, 0, true), ..*visit }, *visit];
        let twin: Vec<_> = public.iter().flat_map(with_private).collect();
        assert_eq!(averages(&twin).into_iter().skip(1).step_by(2).collect::<Vec<_>>(), averages(&public));
    }

    #[test]
    fn the_reasons_name_each_indicator() {
        assert_eq!(
            why(read(20, 10, true), USUAL),
            "Active time, 100 s, was above the average of 50 s. Scrolls, 10, were about the average of 10. \
             You copied something. Compared with your circle's readers of this page."
        );
    }
}
