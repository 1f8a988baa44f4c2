//! Finds topics of the tree for a person who has to name one.

use privet_classify::Priority;
use privet_model::text::{clip, padded_words};
use privet_model::{PageId, TopicId, Tree};
use serde::Deserialize;
use ts_rs::TS;

use crate::encoder::Encoder;
use crate::{Profile, Result};

const MOST: usize = 8;
const LONGEST: usize = 200;

#[derive(Deserialize, TS)]
pub struct TopicSearch {
    typed: String,
    /// The page that the topic is for.
    page: Option<PageId>,
}

/// Paths, best first. With nothing typed they are the topics that the page may be about, and those around them.
pub fn find_topics(profile: &Profile, encoder: &Encoder, search: TopicSearch) -> Result<Vec<String>> {
    let (tree, typed, pages) = (profile.tree, clip(search.typed.trim(), LONGEST), profile.pages());
    let facts = search.page.and_then(|id| pages.get(id)).map(|page| page.facts);
    let of_page = facts.iter().flat_map(|facts| facts.topics.iter().map(|it| it.topic).chain(facts.suspects.clone()));
    let likely: Vec<_> = of_page.collect();
    drop(pages);

    let mut found = Vec::new();
    if typed.is_empty() {
        found.extend(&likely);
        let parents: Vec<_> = likely.iter().filter_map(|&topic| tree.parent(topic)).collect();
        found.extend(parents.iter().flat_map(|&parent| [parent].into_iter().chain(tree.children(parent))));
    } else {
        found.extend(tree.find(typed));
        found.extend(by_words(tree, typed, &likely));
        // So that "kitten" finds Cat Care, whether or not it is a term.
        if let Some(classifier) = encoder.classifier().filter(|_| found.len() < MOST) {
            found.extend(classifier.classify(&[typed], Priority::Now)?.remove(0).topics.iter().map(|it| it.topic));
        }
    }
    let is_first = |&(at, topic): &(usize, &TopicId)| *topic != TopicId::ROOT && !found[..at].contains(topic);
    Ok(found.iter().enumerate().filter(is_first).take(MOST).map(|(_, &topic)| tree[topic].path.clone()).collect())
}

/// Each typed word starts a word of the topic. A name counts before a path, and that before the terms.
fn by_words(tree: &Tree, typed: &str, likely: &[TopicId]) -> Vec<TopicId> {
    let starts: Vec<_> = padded_words(typed).split_whitespace().map(|word| format!(" {word}")).collect();
    let has_all = |text: &&String| {
        let words = padded_words(text);
        !starts.is_empty() && starts.iter().all(|start| words.contains(start))
    };
    let branch = |topic: TopicId| tree.lineage(topic).take_while(|&above| above != TopicId::ROOT).last();
    let rank = |topic: TopicId| {
        let about = &tree[topic];
        let place = [&about.name, &about.hint, &about.path, &about.terms].iter().position(has_all)?;
        let is_elsewhere = !likely.iter().any(|&other| branch(other) == branch(topic));
        let is_inside = !padded_words(&about.name).starts_with(&starts.concat());
        Some(((place, is_inside, !likely.contains(&topic), is_elsewhere, about.name.len()), topic))
    };
    let mut ranked: Vec<_> = tree.topics().filter_map(rank).collect();
    ranked.sort();
    ranked.into_iter().map(|(_, topic)| topic).take(MOST).collect()
}
