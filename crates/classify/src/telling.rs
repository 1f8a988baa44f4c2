//! Words that give a text away whatever surrounds them. The encoder averages: to it, "halal restaurants in Tokyo" is
//! mostly about restaurants.

use std::collections::BTreeMap;

use privet_model::TopicId;

use crate::corpus::{Corpus, data_lines};
use crate::lexicon::Word;
use crate::slips;

pub const LIST: &str = include_str!("../data/telling.txt");
/// A shorter ending turns up in other languages by chance.
const SURE_ENDING: usize = 6;
/// The lengths from which a word may have one slip, and two.
const SLIPS_FROM: [usize; 2] = [6, 11];

#[derive(Debug, Clone, Copy)]
pub struct Told {
    pub topic: TopicId,
    /// No harmless text of the corpus uses the word, as some do "symptom".
    pub is_firm: bool,
    /// It is listed just so, and tells even in a language that the encoder does not know.
    pub is_listed: bool,
}

pub struct Telling {
    /// The listed words, and the sensitive topics' terms of one word.
    words: BTreeMap<String, Entry>,
    endings: Vec<(&'static str, TopicId)>,
}

struct Entry {
    topic: TopicId,
    /// A term that is not listed tells only if it is rare: "Zofran" has one sense, and "stool" has two.
    listed: bool,
}

impl Telling {
    pub fn new(corpus: &Corpus) -> Self {
        let (mut words, mut endings) = (BTreeMap::new(), Vec::new());
        for topic in corpus.tree.topics().filter(|&topic| corpus.is_sensitive(topic)) {
            let terms = corpus.sections[topic.index()].phrases.iter();
            let single = terms.filter(|term| term.len() > 3 && term.chars().all(char::is_alphanumeric));
            words.extend(single.map(|term| (term.to_lowercase(), Entry { topic, listed: false })));
        }
        for (key, list) in data_lines(LIST).filter_map(|line| line.split_once(':')) {
            let Some(topic) = corpus.tree.by_key(key) else { continue };
            for word in list.split_whitespace() {
                match word.strip_prefix('*') {
                    Some(ending) => endings.push((ending, topic)),
                    None => drop(words.insert(word.into(), Entry { topic, listed: true })),
                }
            }
        }
        Self { words, endings }
    }

    /// The topic that `word` points to, and how firmly. A word `is_rare` if the encoder has to spell it from pieces.
    pub fn tell(&self, word: &Word, is_rare: impl Fn(&str) -> bool) -> Option<Told> {
        let topic = self.topic(word, is_rare)?;
        let is_listed = self.words.get(&word.text).is_some_and(|entry| entry.listed)
            || self.endings.iter().any(|(ending, _)| ending.len() >= SURE_ENDING && word.text.ends_with(ending));
        Some(Told { topic, is_firm: !word.ordinary, is_listed })
    }

    fn topic(&self, word: &Word, is_rare: impl Fn(&str) -> bool) -> Option<TopicId> {
        let text = word.text.as_str();
        if let Some(entry) = self.words.get(text).or_else(|| self.words.get(text.strip_suffix('s')?)) {
            return (entry.listed || (!word.ordinary && is_rare(text))).then_some(entry.topic);
        }
        if word.ordinary {
            return None;
        }
        let by_ending = self.endings.iter().find(|(ending, _)| text.ends_with(ending)).map(|&(_, topic)| topic);
        let by_spelling = || self.spelled_like(text).find(|(meant, entry)| entry.listed || is_rare(meant));
        by_ending.or_else(|| by_spelling().map(|(_, entry)| entry.topic)).filter(|_| is_rare(text))
    }

    fn spelled_like(&self, text: &str) -> impl Iterator<Item = (&String, &Entry)> {
        let slips = SLIPS_FROM.iter().filter(|&&length| text.len() >= length).count();
        let first = &text[..text.ceil_char_boundary(1)];
        let alike =
            self.words.range(first.to_owned()..).take_while(move |(word, _)| slips > 0 && word.starts_with(first));
        alike.filter(move |(word, _)| slips::is_within(slips, text, word))
    }
}

#[cfg(test)]
mod tests {
    use privet_model::Tree;

    use super::*;
    use crate::Model;

    #[test]
    fn every_listed_topic_is_in_the_tree_and_marked() {
        let corpus = Corpus::new(Tree::builtin(), Model::English);
        for line in data_lines(LIST) {
            let topic = line.split_once(':').and_then(|(key, _)| corpus.tree.by_key(key));
            assert!(topic.is_some_and(|topic| corpus.is_sensitive(topic)), "{line}");
        }
    }

    #[test]
    fn words_tell_by_list_rarity_ending_or_spelling() {
        let tree = Tree::builtin();
        let telling = Telling::new(&Corpus::new(tree, Model::English));
        let area = |text: &str, ordinary, rare: bool| {
            let word = Word { text: text.into(), ordinary, sensitive: false, lean: 0.0, names: vec![] };
            telling.topic(&word, |_| rare).and_then(|topic| tree[topic].path.split('/').next())
        };
        assert_eq!(area("mosques", true, false), Some("Religion"));
        assert_eq!((area("zofran", false, true), area("zofran", false, false)), (Some("Health"), None));
        assert_eq!((area("uvulitis", false, true), area("mitosis", true, true)), (Some("Health"), None));
        assert_eq!((area("bankrupcy", false, true), area("banquette", false, true)), (Some("Money Trouble"), None));
    }
}
