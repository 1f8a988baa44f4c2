//! Cuts a text into words, and gives tantivy every form of each at the word's one position.

use std::ops::Range;

use privet_model::text::{self, is_unspaced};
use tantivy::Index;
use tantivy::tokenizer::{Token, TokenStream, Tokenizer};

use super::forms::{forms, inner_words, plain};

pub(super) const NAME: &str = "words";
/// In bytes.
const LONGEST_WORD: usize = 96;
const SOFT_HYPHEN: &str = "\u{ad}";

pub(super) fn register(index: &Index) {
    index.tokenizers().register(NAME, Words);
}

/// The places of the words. The signs of `C++` and `F#` belong to theirs, and a soft hyphen does not end one.
pub(super) fn places(whole: &str) -> impl Iterator<Item = Range<usize>> + '_ {
    let mut places = text::words(whole).map(|(place, _)| place).peekable();
    let joined = std::iter::from_fn(move || {
        let mut place = places.next()?;
        while let Some(next) = places.next_if(|next| whole[place.end..next.start] == *SOFT_HYPHEN) {
            place.end = next.end;
        }
        let (word, rest) = (&whole[place.clone()], &whole[place.end..]);
        let has_sign = |sign: &str| {
            word.bytes().all(|byte| byte.is_ascii_alphabetic())
                && rest.strip_prefix(sign).is_some_and(|after| !after.starts_with(|c: char| c.is_ascii_alphabetic()))
        };
        place.end += if has_sign("++") { 2 } else { usize::from(word.len() == 1 && has_sign("#")) };
        Some(place)
    });
    joined.filter(|place| place.len() <= LONGEST_WORD)
}

/// The words as they are spelled, for finding them in this order.
pub(super) fn plain_words(whole: &str) -> Vec<String> {
    places(whole).map(|place| plain(&whole[place])).collect()
}

/// The most general form of each word.
pub(super) fn stems(whole: &str) -> Vec<String> {
    places(whole).filter_map(|place| forms(&whole[place]).pop()).collect()
}

/// All that the word at this place is indexed under. A command's flag is also kept with its dash, as in `-rf`.
pub(super) fn terms_at(whole: &str, place: Range<usize>) -> Vec<String> {
    let word = &whole[place.clone()];
    let mut terms = forms(word);
    let before_dash = whole[..place.start].strip_suffix(['-', '‑', '–', '−']);
    if before_dash.is_some_and(|before| !before.ends_with(|c: char| c.is_alphanumeric() && !is_unspaced(c))) {
        terms.push(format!("-{}", terms[0]));
    }
    terms.extend(inner_words(word).into_iter().flat_map(forms));
    terms
}

#[derive(Clone)]
struct Words;

struct WordStream<'a> {
    tokens: Box<dyn Iterator<Item = Token> + 'a>,
    token: Token,
}

impl Tokenizer for Words {
    type TokenStream<'a> = WordStream<'a>;

    fn token_stream<'a>(&'a mut self, whole: &'a str) -> WordStream<'a> {
        let tokens = places(whole).enumerate().flat_map(move |(position, Range { start, end })| {
            let token = move |text| Token { offset_from: start, offset_to: end, position, text, position_length: 1 };
            terms_at(whole, start..end).into_iter().map(token)
        });
        WordStream { tokens: Box::new(tokens), token: Token::default() }
    }
}

impl TokenStream for WordStream<'_> {
    fn advance(&mut self) -> bool {
        self.tokens.next().map(|token| self.token = token).is_some()
    }

    fn token(&self) -> &Token {
        &self.token
    }

    fn token_mut(&mut self) -> &mut Token {
        &mut self.token
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn signs_and_soft_hyphens_stay_in_their_words() {
        assert_eq!(plain_words("C++17, C#, C, a++b, issue#3"), ["c++", "17", "c#", "c", "a", "b", "issue", "3"]);
        assert_eq!(plain_words("Sauer\u{ad}teig"), ["sauerteig"]);
    }
}
