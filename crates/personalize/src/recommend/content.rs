//! Interest in a page that nobody in a circle has read, judged by the user's pages that are closest in meaning.

use privet_model::{Embedding, NEUTRAL_INTEREST};

use super::{Node, Recommender};

/// Below this cosine, texts merely share a field.
const NEAR: f32 = 0.4;
/// From this cosine on, it is the same page under another address.
const SAME: f32 = 0.97;
/// One close page can be chance.
const NEIGHBOURS: usize = 2;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Likeness {
    /// The user's page that is most like it.
    pub like: Node,
    pub interest: f32,
}

impl Recommender {
    /// `None` unless the text is near pages that the user read with at least neutral interest.
    pub fn likeness(&self, embedding: &Embedding) -> Option<Likeness> {
        let liked = self.catalog.familiar().filter(|(_, page, _)| page.visits > 0 && page.interest >= NEUTRAL_INTEREST);
        let cosines = liked.filter_map(|(node, _, other)| Some((node, embedding.similarity(other?))));
        let mut near: Vec<_> = cosines.filter(|(_, cosine)| *cosine >= NEAR).collect();
        near.sort_by(|a, b| b.1.total_cmp(&a.1));
        let near = near.get(..NEIGHBOURS).filter(|near| near[0].1 < SAME)?;
        // A neighbour raises the estimate above neutral by its own interest, as far as it is close.
        let vouched = near
            .iter()
            .map(|&(node, cosine)| NEUTRAL_INTEREST + self.catalog[node].interest * (cosine - NEAR) / (1.0 - NEAR));
        Some(Likeness { like: near[0].0, interest: (vouched.sum::<f32>() / NEIGHBOURS as f32).min(1.0) })
    }
}
