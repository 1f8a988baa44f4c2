//! Turns typed words into clauses: for each word, the terms of the index that can stand for it.

use std::ops::Range;

use privet_model::Address;
use privet_model::text::is_unspaced;

use super::forms::{forms, is_hangul};
use super::snapshot::{Snapshot, WORDED, readable};
use super::words::{places, plain_words};
use crate::Result;

const MOST_CLAUSES: usize = 32;
/// They frame a question, and say nothing of the page that answers it.
const SMALL_WORDS: &str = "a about an and are as at be by can could did do does for from had has have how i if in is it its me my of \
    on or s should t that the there this to was we were what when where which who why will with would you your";

/// What a term is worth beside the word as typed.
const OTHER_FORM: f32 = 0.95;
const ONLY_COMPLETION: f32 = 0.9;
const ONLY_SLIP: f32 = 0.85;
const LITTLE: f32 = 0.8;
/// A completion or a slip, where the word itself occurs too.
const ASIDE: f32 = 0.55;
/// A word that occurs no more often may be a slip all the same, which some page made too.
const RARE: u64 = 2;

/// Whether the last word may be unfinished however short it is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Typing {
    Finished,
    Going,
}

pub(super) struct Clause {
    /// Terms in a row, and what they are worth.
    pub alternatives: Vec<(Vec<String>, f32)>,
    /// A name such as `C#`, which the encoder does not tell from its neighbours.
    pub is_required: bool,
    /// A word that no page has, and the one that was most likely meant.
    pub slip: Option<(String, String)>,
}

impl Clause {
    pub fn phrase(terms: Vec<String>) -> Self {
        Self { alternatives: vec![(terms, 1.0)], is_required: false, slip: None }
    }
}

pub(super) fn clauses(index: &Snapshot, typed: &str, typing: Typing) -> Result<Vec<Clause>> {
    let parts: Vec<_> = typed.split_whitespace().take(MOST_CLAUSES).map(without_scheme).collect();
    let (mut clauses, mut words) = (Vec::new(), Vec::new());
    for part in &parts {
        // Such as `read_to_string`, `B-52` or an address: a phrase if any page has it so, and otherwise words.
        let joined = plain_words(part);
        let is_name = joined.len() > 1 && !part.contains(is_unspaced) && !part.contains(['\'', '’']);
        if is_name && occurs(index, &joined)? {
            let mut clause = Clause::phrase(joined.clone());
            clause.alternatives.push((vec![joined.concat()], OTHER_FORM));
            clauses.push(Clause { is_required: joined.iter().any(|word| has_sign(word)), ..clause });
            continue;
        }
        let places: Vec<_> = places(part).collect();
        let script = |place: &Range<usize>| Script::of(&part[place.clone()]);
        let runs = places.chunk_by(|a, b| a.end == b.start && script(a).is_some() && script(a) == script(b));
        for run in runs {
            let written = &part[run[0].start..run[run.len() - 1].end];
            match script(&run[0]) {
                Some(Script::Hiragana) if run.len() <= 2 && run.len() < places.len() => {}
                Some(script) => clauses.extend(script.pieces(&plain_words(written)).map(Clause::phrase)),
                None => words.push(written),
            }
        }
    }
    let last = words.len().saturating_sub(1);
    let is_small = |word: &str| SMALL_WORDS.split(' ').any(|small| small.eq_ignore_ascii_case(word));
    let finished = &words[..if typing == Typing::Going { last } else { words.len() }];
    let has_others = !clauses.is_empty() || !finished.iter().all(|word| is_small(word));
    for (place, word) in words.iter().enumerate().filter(|(_, word)| !has_others || !is_small(word)).take(MOST_CLAUSES)
    {
        clauses.push(of_word(index, word, (place == last).then_some(typing))?);
    }
    clauses.truncate(MOST_CLAUSES);
    Ok(clauses)
}

/// An address becomes what the index has of it.
fn without_scheme(part: &str) -> String {
    let is_address = part.contains("://") || part.starts_with("www.") || part.contains("xn--") || part.contains('%');
    let address = is_address.then(|| Address::parse_typed(part).ok()).flatten();
    address.map_or_else(|| part.into(), |address| readable(&address.without_secrets()))
}

fn occurs(index: &Snapshot, phrase: &[String]) -> Result<bool> {
    let mut occurs = false;
    WORDED.into_iter().try_for_each(|field| index.occurrences(field, phrase, |_| occurs = true))?;
    Ok(occurs)
}

fn has_sign(word: &str) -> bool {
    word.ends_with(['+', '#'])
}

/// `last` is set for the query's last word.
fn of_word(index: &Snapshot, word: &str, last: Option<Typing>) -> Result<Clause> {
    let forms = forms(word);
    let plain = &forms[0];
    let frequency = forms.iter().map(|form| index.frequency(form)).sum::<Result<u64>>()?;
    let mut terms: Vec<_> =
        forms.iter().map(|form| (form.clone(), if form == plain { 1.0 } else { OTHER_FORM })).collect();
    // A Korean syllable says as much as two or three letters.
    let letters: usize = plain.chars().map(|c| if is_hangul(c) { 2 } else { 1 }).sum();
    let shortest_start = match last {
        Some(Typing::Going) => 1,
        _ if frequency == 0 => 2,
        Some(Typing::Finished) => 4,
        None => 5,
    };
    let is_going = last == Some(Typing::Going);
    if letters >= shortest_start && (is_going || !plain.ends_with(char::is_numeric)) {
        let worth = if frequency == 0 || is_going { ONLY_COMPLETION } else { ASIDE };
        // A letter or two that stand alone in some title are the least likely thing to be meant.
        terms.iter_mut().filter(|_| is_going && letters <= 2).for_each(|term| term.1 = LITTLE);
        terms.extend(index.completions(plain)?.into_iter().map(|term| (term, worth)));
    }
    let (is_unknown, mut slip) = (frequency == 0 && terms.len() == forms.len(), None);
    if plain.chars().all(char::is_alphabetic) && letters >= if is_unknown { 4 } else { 7 } && frequency <= RARE {
        let near = meant_by(index, plain, is_unknown && letters >= 8)?;
        let worth = if is_unknown { ONLY_SLIP } else { ASIDE };
        terms.extend(near.iter().flat_map(|term| super::forms::forms(term)).map(|term| (term, worth)));
        slip = near.into_iter().next().filter(|_| is_unknown).map(|meant| (word.into(), meant));
    }
    terms.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
    terms.dedup_by(|later, earlier| later.0 == earlier.0);
    let alternatives = terms.into_iter().map(|(term, worth)| (vec![term], worth)).collect();
    Ok(Clause { alternatives, is_required: has_sign(plain), slip })
}

/// The words of the index that this could be a slip for, the likeliest first. Swapped letters are the surest sign. A
/// short word is one letter away from too many others, so less is taken for a slip in it.
fn meant_by(index: &Snapshot, word: &str, may_have_two: bool) -> Result<Vec<String>> {
    let mut near = index.neighbours(word, 1)?;
    if near.is_empty() && may_have_two {
        near = index.neighbours(word, 2)?;
    }
    let sorted = |word: &str| {
        let mut letters = Vec::from_iter(word.chars());
        letters.sort_unstable();
        letters
    };
    let (letters, first) = (sorted(word), word.chars().next());
    near.retain(|term| match letters.len() {
        _ if term.starts_with('-') => false,
        _ if sorted(term) == letters => true,
        ..5 => false,
        5..7 => term.chars().next() == first,
        _ => true,
    });
    near.sort_by_key(|term| sorted(term) != letters);
    Ok(near)
}

/// Those that are written without spaces. In Japanese, a change of script mostly ends a word, and one or two hiragana
/// between other scripts are a particle.
#[derive(Clone, Copy, PartialEq)]
enum Script {
    Han,
    Hiragana,
    Katakana,
    SoutheastAsian,
}

impl Script {
    fn of(word: &str) -> Option<Self> {
        Some(match word.chars().next().filter(|&c| is_unspaced(c))? {
            ..'\u{3040}' => Self::SoutheastAsian,
            '\u{3040}'..'\u{30a0}' => Self::Hiragana,
            '\u{30a0}'..'\u{3100}' | '\u{ff66}'..='\u{ff9f}' => Self::Katakana,
            _ => Self::Han,
        })
    }

    /// Where the words of a run end is not known, so it is looked for in overlapping pieces of a word's usual length.
    fn pieces(self, characters: &[String]) -> impl Iterator<Item = Vec<String>> {
        let length = if self == Self::Han { 2 } else { 4 };
        characters.windows(length.min(characters.len())).map(<[String]>::to_vec)
    }
}
