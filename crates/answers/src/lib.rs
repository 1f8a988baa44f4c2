//! Answers that need no engine: sums, percentages, units, bases, dates and time zones.
//!
//! A calculator finds a value in many names, such as `B-52` and `9/11`. So each module first decides whether the
//! query has the shape of its kind of question, and says nothing when in doubt.

mod dates;
mod sums;
#[cfg(test)]
mod tests;
mod zones;

use jiff::ZonedDateTime;

/// In bytes.
const LONGEST_QUESTION: usize = 120;
const OPENINGS: [&str; 6] = ["what is ", "what's ", "how much is ", "calculate ", "convert ", "the "];

/// One line that repeats the question as it was understood. `now` is in the user's time zone.
pub fn answer(query: &str, now: &ZonedDateTime) -> Option<String> {
    let query = Some(query).filter(|query| query.len() <= LONGEST_QUESTION)?.trim_end_matches(['?', ' ']);
    let question = OPENINGS.iter().fold(query, |rest, opening| match rest.split_at_checked(opening.len()) {
        Some((start, rest)) if start.eq_ignore_ascii_case(opening) => rest,
        _ => rest,
    });
    let lower = question.to_lowercase();
    dates::answer(&lower, now.date()).or_else(|| zones::answer(&lower, now)).or_else(|| sums::answer(question))
}

/// The two sides of the last "in" or "to".
fn conversion(question: &str) -> Option<(&str, &str)> {
    let lower = question.to_ascii_lowercase();
    let places =
        [" in ", " to ", " into ", " as "].into_iter().filter_map(|word| Some((lower.rfind(word)?, word.len())));
    let (at, length) = places.max()?;
    Some((question[..at].trim(), question[at + length..].trim()))
}
