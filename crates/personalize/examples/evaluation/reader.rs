//! The classifier, with its readings kept in a file so that a second run takes seconds.

use std::collections::HashMap;

use privet_classify::{Classifier, Model, Priority};
use privet_model::{Classification, Embedding, Scored, TopicId, Tree};

use crate::Result;

type Kept = (Vec<u8>, Vec<(u16, f32)>, [Vec<u16>; 2], bool);

pub fn read_all(texts: &[&str]) -> Result<Vec<Classification>> {
    let (model, cache) = (Model::default(), dirs::cache_dir().ok_or("there is no cache folder")?.join("privet"));
    let classifier = Classifier::load(&model.folder(), model, Tree::builtin())?;
    let file = cache.join(format!("evaluation-{}.json", classifier.version()));
    let mut kept: HashMap<String, Kept> = serde_json::from_slice(&std::fs::read(&file).unwrap_or("{}".into()))?;

    let unread: Vec<_> = texts.iter().copied().filter(|text| !kept.contains_key(*text)).collect();
    for (text, classification) in unread.iter().zip(classifier.classify(&unread, Priority::Now)?) {
        let topics = classification.topics.iter().map(|scored| (scored.topic.0, scored.score)).collect();
        let suspects =
            [&classification.suspects, &classification.doubts].map(|it| it.iter().map(|topic| topic.0).collect());
        kept.insert((*text).into(), (classification.embedding.to_bytes(), topics, suspects, classification.foreign));
    }
    if !unread.is_empty() {
        std::fs::write(file, serde_json::to_vec(&kept)?)?;
    }
    let classification = |(embedding, topics, [suspects, doubts], foreign): &Kept| Classification {
        embedding: Embedding::from_bytes(embedding),
        topics: topics.iter().map(|&(topic, score)| Scored { topic: TopicId(topic), score }).collect(),
        suspects: suspects.iter().copied().map(TopicId).collect(),
        doubts: doubts.iter().copied().map(TopicId).collect(),
        foreign: *foreign,
        ..Classification::default()
    };
    Ok(texts.iter().map(|text| classification(&kept[*text])).collect())
}
