//! What of a result is encoded. Encoding is most of a search's cost, and grows with every word.

use std::collections::HashSet;

use privet_model::SearchResult;
use privet_model::text::{clip, is_unspaced, words};

use crate::everyone::Words;

/// About 24 English words.
const MOST_BYTES: usize = 160;
/// No more of a title or a snippet is looked at.
const MOST_READ: usize = 1024;
/// Engines' snippets differ in length, so only this much counts towards a result's words.
const MOST_COMPARED: usize = 240;
const TITLE_BREAKS: [&str; 6] = [" - ", " | ", " – ", " — ", " :: ", ": "];

/// The first words of the title and snippet, each once. The query's words and the site's name are left out: the one
/// is common to all results and the other to all of a site's pages, whatever they mean.
pub fn gist(query: &str, result: &SearchResult) -> String {
    let text = format!("{} {}", title_without_site(result), clip(&result.content, MOST_READ));
    let mut used: HashSet<_> = words(query).flat_map(|(_, word)| [format!("{word}s"), word]).collect();
    let (mut gist, mut last_end) = (String::new(), 0);
    for (place, word) in words(&text) {
        if word.starts_with(is_unspaced) || used.insert(word) {
            if gist.len() + place.len() >= MOST_BYTES {
                break;
            }
            if !gist.is_empty() && place.start != last_end {
                gist.push(' ');
            }
            last_end = place.end;
            gist.push_str(&text[place]);
        }
    }
    gist
}

pub(crate) fn result_words(result: &SearchResult) -> Words {
    Words::of(&format!("{} {}", title_without_site(result), clip(&result.content, MOST_COMPARED)))
}

fn title_without_site(result: &SearchResult) -> String {
    let title = clip(&result.title, MOST_READ);
    let site = result.address.site().replace('-', "");
    let is_label = |word: &str| word.len() > 2 && site.rsplit('.').skip(1).any(|label| label == word);
    let names_site = |part: &&str| {
        let words: Vec<_> = words(part).map(|(_, word)| word).collect();
        words.first().is_some_and(|first| is_label(first)) || is_label(&words.concat())
    };
    let broken = TITLE_BREAKS.iter().fold(title.to_owned(), |title, mark| title.replace(mark, "\n"));
    let kept: Vec<_> = broken.lines().filter(|part| !names_site(part)).collect();
    if kept.is_empty() { broken } else { kept.join(" ") }
}

#[cfg(test)]
mod tests {
    use privet_model::Address;

    use super::*;

    fn gist_of(query: &str, title: &str, content: &str) -> String {
        let address = Address::parse("https://en.river-life.example/a").unwrap();
        gist(query, &SearchResult { address, title: title.into(), content: content.into() })
    }

    #[test]
    fn the_query_the_site_and_repeats_are_cut() {
        let gist = gist_of("PIKE", "Pike (fish) - River Life", "Pikes are a fish of cold, slow water ...");
        assert_eq!(gist, "fish are a of cold slow water");
        assert_eq!(gist_of("pike", "River Life", ""), "River Life");
    }

    #[test]
    fn unspaced_text_stays_whole_and_long_text_is_cut() {
        assert_eq!(gist_of("天気", "大阪の天気、明日の天気", ""), "大阪の天気 明日の天気");
        let long: String = (0..10_000).map(|number| format!("w{number} ")).collect();
        assert!((MOST_BYTES - 5..=MOST_BYTES).contains(&gist_of("", "", &long).len()));
    }
}
