//! The forms under which a word is indexed and looked for, so that words compare as their readers expect.

use frostem::{Algorithm, Stemmer};
use privet_model::text;

/// Those of two syllables first.
const KOREAN_PARTICLES: &str = "에서는 에서 에게 으로 부터 까지 처럼 보다 에는 은 는 이 가 을 를 의 에 와 과 도 로 만";
const ARABIC_ARTICLES: &str = "وال بال كال فال ولل لل ال";
/// The conjunctions, prepositions and article that Hebrew writes in front of a word.
const HEBREW_PREFIXES: [char; 7] = ['ו', 'ה', 'ב', 'ל', 'מ', 'ש', 'כ'];

/// Without the differences that people leave out when they type: case, accents, ligatures, vowel points, and the
/// choice between the two kana.
pub(super) fn plain(word: &str) -> String {
    let folded = text::fold(word);
    if folded.is_ascii() {
        return folded;
    }
    let mut plain = String::with_capacity(folded.len());
    let shifted = |c: char, from: char, to: char| char::from_u32(c as u32 - from as u32 + to as u32);
    for c in folded.chars() {
        match c {
            'ß' => plain.push_str("ss"),
            'æ' => plain.push_str("ae"),
            'œ' => plain.push_str("oe"),
            'þ' => plain.push_str("th"),
            'ø' => plain.push('o'),
            'ł' => plain.push('l'),
            'đ' | 'ð' => plain.push('d'),
            'ħ' => plain.push('h'),
            'ı' => plain.push('i'),
            'ς' => plain.push('σ'),
            'أ' | 'إ' | 'آ' | 'ٱ' => plain.push('ا'),
            'ى' | 'ی' => plain.push('ي'),
            'ک' => plain.push('ك'),
            'ة' => plain.push('ه'),
            '٠'..='٩' => plain.extend(shifted(c, '٠', '0')),
            '۰'..='۹' => plain.extend(shifted(c, '۰', '0')),
            '०'..='९' => plain.extend(shifted(c, '०', '0')),
            'ァ'..='ヶ' => plain.extend(shifted(c, 'ァ', 'ぁ')),
            // Hebrew and Arabic points, the Arabic stretching stroke, the Devanagari dot, and invisible joiners.
            '\u{591}'..='\u{5c7}' | '\u{64b}'..='\u{65f}' | '\u{670}' | '\u{640}' | '\u{93c}' => {}
            '\u{ad}' | '\u{200c}' | '\u{200d}' => {}
            _ => plain.push(c),
        }
    }
    plain
}

/// The plain form first, then those without endings and attached particles.
pub(super) fn forms(word: &str) -> Vec<String> {
    let mut forms = vec![plain(word)];
    let whole = &*forms[0];
    let is_left = |letters: usize| move |rest: &&str| rest.chars().count() >= letters;
    let stem = |algorithm, word: &str| plain(&Stemmer::new(algorithm).stem(word));
    let mut roots = match whole.chars().next().unwrap_or_default() {
        _ if whole.ends_with(['+', '#']) => {
            Vec::from_iter(whole.strip_suffix("++").filter(is_left(2)).map(String::from))
        }
        'a'..='z' => vec![stem(Algorithm::English, whole)],
        'α'..='ω' => vec![stem(Algorithm::Greek, whole)],
        // Folding would take the breve off the endings that the stemmer looks for.
        'а'..='я' => vec![stem(Algorithm::Russian, &word.to_lowercase())],
        '\u{b80}'..='\u{bff}' => vec![stem(Algorithm::Tamil, whole)],
        'ء'..='ي' => {
            let without = |starts: &str, letters| {
                starts.split(' ').find_map(|start| whole.strip_prefix(start).filter(is_left(letters)))
            };
            Vec::from_iter(without(ARABIC_ARTICLES, 2).or_else(|| without("و ب ل", 3)).map(String::from))
        }
        'א'..='ת' => {
            let shorter = std::iter::successors(Some(whole), |rest| rest.strip_prefix(HEBREW_PREFIXES));
            shorter.skip(1).take(3).filter(is_left(3)).map(String::from).collect()
        }
        _ => Vec::new(),
    };
    if whole.ends_with(is_hangul) {
        let without = KOREAN_PARTICLES.split(' ').find_map(|particle| whole.strip_suffix(particle).filter(is_left(1)));
        roots.extend(without.map(String::from));
    }
    roots.retain(|root| !root.is_empty() && root != whole);
    forms.append(&mut roots);
    forms
}

pub(super) fn is_hangul(c: char) -> bool {
    matches!(c, '가'..='힣')
}

/// The words within `getElementById` or `XMLParser`; none for an ordinary word.
pub(super) fn inner_words(word: &str) -> Vec<&str> {
    let bytes = word.as_bytes();
    let starts_word = |&at: &usize| {
        bytes[at].is_ascii_uppercase()
            && (bytes[at - 1].is_ascii_lowercase()
                || bytes[at - 1].is_ascii_uppercase() && bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase))
    };
    let starts: Vec<_> = (1..bytes.len()).filter(starts_word).collect();
    if starts.is_empty() {
        return Vec::new();
    }
    let edges = [&[0][..], &starts, &[bytes.len()]].concat();
    edges.windows(2).map(|ends| &word[ends[0]..ends[1]]).filter(|part| part.len() > 2).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_meets_its_other_spellings() {
        for (written, typed) in [
            ("Straße", "STRASSE"),
            ("Łódź", "lodz"),
            ("Œuvre", "oeuvre"),
            ("ﬁnance", "finance"),
            ("Diyarbakır", "DİYARBAKIR"),
            ("Smørrebrød", "smorrebrod"),
            ("Οδός", "ΟΔΟΣ"),
            ("Đường", "duong"),
            ("ёлками", "елка"),
            ("networking", "networks"),
            ("والْكِتَاب", "كتاب"),
            ("أحمد", "احمد"),
            ("ובִּירוּשָׁלַיִם", "ירושלים"),
            ("서울에서", "서울"),
            ("iPhone을", "iphone"),
            ("Notepad++", "notepad"),
            ("ネ", "ね"),
        ] {
            assert!(forms(written).iter().any(|form| forms(typed).contains(form)), "{written} {typed}");
        }
        assert_eq!([forms("C++"), forms("C#")], [["c++"], ["c#"]]);
    }

    #[test]
    fn an_identifier_has_words_within() {
        assert_eq!(inner_words("getXMLElementById"), ["get", "XML", "Element"]);
        assert!(inner_words("Élan").is_empty() && inner_words("NASA").is_empty());
    }
}
