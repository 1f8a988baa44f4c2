//! When an engine may next be asked. The clock is passed in.

use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{Failure, FailureKind};

/// A search that would have to wait longer goes on without this engine.
const LONGEST_WAIT: Duration = Duration::from_secs(3);
const LONGEST_RETRY_AFTER: Duration = Duration::from_secs(24 * 3600);
/// An engine that failed counts as failing for this long, or until it answers.
const FAILING_FOR: Duration = Duration::from_secs(5 * 60);
/// A cool-down doubles with each refusal in a row, this many times.
const DOUBLINGS: u32 = 4;

/// `burst` requests at once, then one in each `gap`.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Rate {
    pub burst: u32,
    pub gap: Duration,
}

/// Best first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Health {
    NotKnownToFail,
    FailedLately,
    /// It will not be asked.
    CoolingDown,
}

/// What one engine was lately asked and answered. It holds times only, and can be saved for the next process.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct Pace {
    /// When the requests so far would be over, had each taken one gap.
    booked_until: Timestamp,
    cooling: Option<(Timestamp, FailureKind)>,
    refusals: u32,
    #[serde(default)]
    failed_at: Option<Timestamp>,
}

impl Pace {
    /// Books one request, and says how long it must wait. An engine that the user hosts has no rate.
    pub(crate) fn book(&mut self, now: Timestamp, rate: Option<Rate>) -> Result<Duration, Failure> {
        self.check(now)?;
        let Some(Rate { burst, gap }) = rate else { return Ok(Duration::ZERO) };
        // Only a clock that was set back can leave more booked than this.
        let booked = between(now, self.booked_until).min(gap * burst + LONGEST_WAIT);
        let wait = booked.saturating_sub(gap * (burst - 1));
        if wait > LONGEST_WAIT {
            self.booked_until = now + booked;
            let message = format!("was left out, so that it is not asked too often; try again in {}", in_words(wait));
            return Err(Failure::new(FailureKind::RateLimited, message));
        }
        self.booked_until = now + booked + gap;
        Ok(wait)
    }

    /// Whether one more request would still leave room for the next.
    pub(crate) fn can_spare(&self, now: Timestamp, rate: Option<Rate>) -> bool {
        let mut trial = self.clone();
        (0..2).all(|_| trial.book(now, rate).is_ok())
    }

    /// Fails while the engine cools down.
    pub(crate) fn check(&mut self, now: Timestamp) -> Result<(), Failure> {
        if let Some((until, _)) = &mut self.cooling {
            // Only a clock that was set back can leave a longer pause than this.
            *until = (*until).min(now + LONGEST_RETRY_AFTER);
        }
        let Some((until, kind)) = self.cooling.filter(|&(until, _)| until > now) else { return Ok(()) };
        let cause = if kind == FailureKind::Blocked { "blocked an earlier search" } else { "asked for a pause" };
        Err(Failure::new(kind, format!("{cause}; Privet will ask it again in {}", in_words(between(now, until)))))
    }

    pub(crate) fn answered(&mut self) {
        (self.refusals, self.failed_at) = (0, None);
    }

    pub fn health(&self, now: Timestamp) -> Health {
        match self.failed_at {
            _ if self.cooling_until(now).is_some() => Health::CoolingDown,
            Some(failed) if (failed..failed + FAILING_FOR).contains(&now) => Health::FailedLately,
            _ => Health::NotKnownToFail,
        }
    }

    pub(crate) fn failed(
        &mut self,
        now: Timestamp,
        rate: Option<Rate>,
        kind: FailureKind,
        retry_after: Option<Duration>,
    ) {
        self.failed_at = Some(now);
        let first = match (kind, rate) {
            (FailureKind::Blocked, Some(_)) => Duration::from_secs(15 * 60),
            (FailureKind::RateLimited, Some(_)) => Duration::from_secs(60),
            (FailureKind::Blocked | FailureKind::RateLimited, None) => Duration::from_secs(2),
            _ => Duration::ZERO,
        };
        let pause = retry_after.unwrap_or(first * (1 << self.refusals.min(DOUBLINGS)));
        // Requests that were under way together count as one refusal.
        if !first.is_zero() && self.cooling_until(now).is_none() {
            self.refusals = self.refusals.saturating_add(1);
        }
        let until = now + pause.min(LONGEST_RETRY_AFTER);
        if until > self.cooling_until(now).unwrap_or(now) {
            self.cooling = Some((until, kind));
        }
    }

    /// Whether a new pace would do as well as this one.
    pub fn is_spent(&self, now: Timestamp) -> bool {
        self.refusals == 0 && self.booked_until <= now && self.health(now) == Health::NotKnownToFail
    }

    pub fn cooling_until(&self, now: Timestamp) -> Option<Timestamp> {
        self.cooling.map(|(until, _)| until).filter(|&until| until > now)
    }
}

fn between(earlier: Timestamp, later: Timestamp) -> Duration {
    later.duration_since(earlier).try_into().unwrap_or_default()
}

fn in_words(time: Duration) -> String {
    match time.as_millis().div_ceil(1000) {
        ..=1 => "a second".into(),
        seconds @ ..120 => format!("{seconds} seconds"),
        seconds @ ..7200 => format!("{} minutes", seconds.div_ceil(60)),
        seconds => format!("{} hours", seconds.div_ceil(3600)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(second: i64) -> Timestamp {
        Timestamp::from_second(1_000_000 + second).unwrap()
    }

    const PUBLIC: Option<Rate> = Some(Rate { burst: 2, gap: Duration::from_secs(2) });

    #[test]
    fn a_burst_goes_at_once_and_the_rest_waits_or_is_left_out() {
        let mut pace = Pace::default();
        let waits = [0, 0, 0, 0, 2, 60].map(|second| pace.book(at(second), PUBLIC).ok().map(|wait| wait.as_secs()));
        assert_eq!(waits, [Some(0), Some(0), Some(2), None, Some(2), Some(0)]);
        let mut hosted = Pace::default();
        assert!((0..100).all(|_| hosted.book(at(0), None) == Ok(Duration::ZERO)));
    }

    #[test]
    fn a_hint_is_spared_only_while_the_next_search_would_get_through() {
        let mut pace = Pace::default();
        let spared = [(); 2].map(|()| (pace.book(at(0), PUBLIC).is_ok(), pace.can_spare(at(0), PUBLIC)));
        assert_eq!(spared, [(true, true), (true, false)]);
        assert!(pace.can_spare(at(1), PUBLIC));
    }

    #[test]
    fn a_clock_that_is_set_back_does_not_shut_the_engine_off() {
        let mut pace = Pace::default();
        pace.book(at(9000), PUBLIC).unwrap();
        assert!(pace.book(at(0), PUBLIC).is_err() && pace.book(at(10), PUBLIC).is_ok());
    }

    #[test]
    fn blocks_in_a_row_double_the_pause_until_an_answer() {
        let mut pace = Pace::default();
        for (now, until) in [(0, 900), (0, 1800), (2000, 3800)] {
            pace.failed(at(now), PUBLIC, FailureKind::Blocked, None);
            assert_eq!(pace.cooling_until(at(now)), Some(at(until)));
        }
        assert!(pace.book(at(2000), PUBLIC).unwrap_err().message.ends_with("30 minutes"));
        pace.answered();
        pace.failed(at(4000), PUBLIC, FailureKind::Blocked, None);
        assert_eq!(pace.cooling_until(at(4000)), Some(at(4900)));
    }

    #[test]
    fn any_failure_is_remembered_for_a_while_or_until_an_answer() {
        let mut pace = Pace::default();
        pace.failed(at(0), None, FailureKind::RateLimited, None);
        let health = [1, 10, 400].map(|second| pace.health(at(second)));
        assert_eq!(health, [Health::CoolingDown, Health::FailedLately, Health::NotKnownToFail]);
        pace.answered();
        assert_eq!(pace.health(at(10)), Health::NotKnownToFail);
    }

    #[test]
    fn no_minute_holds_more_than_ten_requests_to_wikipedia() {
        let (mut pace, rate) = (Pace::default(), crate::engines::wire(crate::EngineKind::Wikipedia).unwrap().rate());
        let tries = (0..300).flat_map(|second| [second; 5]);
        let sent: Vec<_> = tries.filter_map(|second| Some(at(second) + pace.book(at(second), rate).ok()?)).collect();
        assert!(sent.len() > 30 && sent.windows(11).all(|eleven| between(eleven[0], eleven[10]).as_secs() > 60));
    }

    #[test]
    fn retry_after_is_obeyed_up_to_a_day_and_other_faults_cause_no_pause() {
        let mut pace = Pace::default();
        pace.failed(at(0), None, FailureKind::TimedOut, None);
        assert_eq!(pace.cooling_until(at(0)), None);
        pace.failed(at(0), None, FailureKind::Unreachable, Some(Duration::MAX));
        assert_eq!(pace.cooling_until(at(0)), Some(at(86_400)));
        assert!(pace.check(at(-900_000)).is_err() && pace.check(at(-800_000)).is_ok(), "the clock was set back");
    }
}
