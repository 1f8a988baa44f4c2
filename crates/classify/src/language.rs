//! Whether the encoder knows a text's language.

use privet_model::text::is_unspaced;
use whatlang::{Detector, Lang};

use crate::Model;
use crate::detector::WordWeights;
use crate::lexicon::Matches;
use crate::prototypes::Nearness;
use crate::slips;

/// The languages on the multilingual encoder's model card that whatlang can tell.
const MULTILINGUAL: &str = "ara bul cat ces cmn dan deu ell eng est fin fra guj heb hin hrv hun hye ind ita jpn kat kor \
    lav lit mar mkd mya nld nob pes pol por ron rus slk slv spa srp swe tha tur ukr urd vie";
/// How much whatlang's full confidence adds to the odds.
const DETECTOR_WEIGHT: f32 = 2.4;
/// In a shorter word, one slip of the keys leads to some English word from almost anywhere.
const SHORTEST_MISTYPED: usize = 4;
/// With more, a foreign phrase could pass as a row of slips.
const MOST_MISTYPED: usize = 2;

pub fn is_foreign(text: &str, model: Model, nearness: &Nearness, matches: &Matches) -> bool {
    match model {
        Model::English => {
            is_in_other_script(text)
                || (is_in_other_language(text, nearness, matches) && !is_mistyped_english(text, matches))
        }
        Model::Multilingual => {
            let is_unlisted = |info: whatlang::Info| info.is_reliable() && !MULTILINGUAL.contains(info.lang().code());
            matches.unknown > 0.5 && whatlang::detect(text).is_some_and(is_unlisted)
        }
    }
}

/// A fifth of the text is enough, since searches in any script hold Latin brand names.
fn is_in_other_script(text: &str) -> bool {
    let is_latin = |letter| matches!(letter, 'A'..='\u{2ff}' | '\u{1e00}'..='\u{1eff}');
    let (mut all, mut other) = (0, 0);
    for letter in text.chars().filter(|c| c.is_alphabetic()) {
        let size = if is_unspaced(letter) { 3 } else { 1 };
        all += size;
        other += if is_latin(letter) { 0 } else { size };
    }
    other > 1 && 5 * other >= all
}

/// Trigrams say little of a few words. But the encoder puts a text that it cannot read near others in that language.
fn is_in_other_language(text: &str, nearness: &Nearness, matches: &Matches) -> bool {
    let density = (nearness.foreign.density / (nearness.ordinary.density + nearness.sensitive.density)).ln();
    let is_name = text.contains(' ') && !text.split(' ').any(|word| word.starts_with(char::is_lowercase));
    let odds = 1.0 + 1.66 * density + 1.54 * matches.unknown - 2.9 * f32::from(is_name);
    let against_english = || {
        let rival = whatlang::detect_lang(text)?;
        let duel = Detector::with_allowlist(vec![Lang::Eng, rival]).detect(text)?;
        (duel.lang() != Lang::Eng).then_some(duel.confidence() as f32)
    };
    odds > 0.0 || (odds > -DETECTOR_WEIGHT && odds + DETECTOR_WEIGHT * against_english().unwrap_or(0.0) > 0.0)
}

/// The corpus knows all its words but one or two, and those are one slip of the keys from an English word.
fn is_mistyped_english(text: &str, matches: &Matches) -> bool {
    let is_slip = |typed: &&str| {
        let is_meant = |meant: &&str| slips::is_within(1, typed, meant);
        typed.len() >= SHORTEST_MISTYPED && WordWeights::builtin().0.keys().any(is_meant)
    };
    let unknown = matches.words.iter().filter(|word| !word.is_known()).map(|word| word.text.as_str());
    let unknown: Vec<_> = unknown.filter(|word| !word.starts_with(char::is_numeric)).collect();
    text.is_ascii() && unknown.len() <= MOST_MISTYPED && unknown.iter().all(is_slip)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn another_script_counts_beside_latin_names_but_not_as_a_stray_letter() {
        for text in ["癌", "iphone 修理", "головная боль", "google maps οδηγίες"] {
            assert!(is_in_other_script(text), "{text}");
        }
        for text in ["π day", "Việt Nam", "Dvořák", "Tokyo (東京) is the capital and largest city of Japan", "123"]
        {
            assert!(!is_in_other_script(text), "{text}");
        }
    }
}
