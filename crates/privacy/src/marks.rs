//! Which topics are sensitive, and the cost layer that follows from them.

use privet_model::{Classification, Scored, Standing, TopicId, Tree};

#[derive(Debug, Clone, Copy, Default)]
struct Mark {
    own: Option<f32>,
    source: Option<TopicId>,
    cost: f64,
}

/// The marks over one [`Tree`]. Costs come from the tree alone, so history has no part in them.
#[derive(Debug, Clone)]
pub struct Marks(Vec<Mark>);

impl Marks {
    /// The tree's defaults, overridden by `set`. The nearest setting at or above a topic decides whether it is marked,
    /// so 0 takes off an inherited mark too.
    pub fn new(tree: &Tree, set: impl IntoIterator<Item = (TopicId, f32)>) -> Self {
        let mut settings = vec![None];
        settings.extend(tree.topics().map(|topic| tree[topic].default_sensitivity));
        for (topic, sensitivity) in set {
            // `min` turns a value that is not a number into the strongest mark.
            settings[topic.index()] = Some(sensitivity.min(1.0));
        }

        let mut marks = vec![Mark::default(); tree.node_count()];
        for topic in tree.subtree(TopicId::ROOT) {
            let above = tree.parent(topic).map_or_else(Mark::default, |parent| marks[parent.index()]);
            marks[topic.index()] = match settings[topic.index()] {
                None => Mark { own: None, ..above },
                // A mild mark inside a strong one must not lower any cost.
                Some(own) if own > 0.0 => {
                    Mark { own: Some(own), source: Some(topic), cost: above.cost.max(own.into()) }
                }
                Some(_) => Mark::default(),
            };
        }
        for topic in tree.subtree(TopicId::ROOT).rev() {
            let below: f64 = tree.children(topic).map(|child| marks[child.index()].cost * tree.prior(child)).sum();
            let cost = &mut marks[topic.index()].cost;
            *cost = cost.max(below / tree.prior(topic));
        }
        Self(marks)
    }

    /// The sensitivity of a mark on the topic itself.
    pub fn own(&self, topic: TopicId) -> Option<f32> {
        self.0[topic.index()].own
    }

    /// The marked topic, this one or an ancestor, that covers it.
    pub fn source(&self, topic: TopicId) -> Option<TopicId> {
        self.0[topic.index()].source
    }

    pub fn covers(&self, topic: TopicId) -> bool {
        self.source(topic).is_some()
    }

    /// The topic's sensitivity, or the expected sensitivity of a leaf below it if that is more.
    pub fn cost(&self, topic: TopicId) -> f64 {
        self.0[topic.index()].cost
    }

    /// Whether a hint could name the topic. An exception inside a marked branch would give the branch away.
    pub fn allows(&self, tree: &Tree, topic: TopicId) -> bool {
        !tree.lineage(topic).any(|above| self.covers(above))
    }

    pub fn hides(&self, classification: &Classification) -> bool {
        self.standing(&classification.topics, &classification.suspects) == Standing::Private
    }

    /// Whether the text only may belong to a marked topic.
    pub fn doubts(&self, classification: &Classification) -> bool {
        self.marked_topic(&[], &classification.doubts).is_some()
    }

    /// The first of a text's topics that a mark covers. One marked suspect is enough.
    pub fn marked_topic(&self, topics: &[Scored], suspects: &[TopicId]) -> Option<TopicId> {
        topics.first().map(|best| &best.topic).into_iter().chain(suspects).copied().find(|&topic| self.covers(topic))
    }

    /// By the marks alone.
    pub fn standing(&self, topics: &[Scored], suspects: &[TopicId]) -> Standing {
        if self.marked_topic(topics, suspects).is_some() {
            Standing::Private
        } else if topics.is_empty() {
            Standing::Unplaced
        } else {
            Standing::Public
        }
    }
}
