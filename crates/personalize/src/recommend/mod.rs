//! Next pages, and pages that the user would like.
//!
//! A [`Recommender`] learns one person's visits as they come. What the members of their circles [`Share`] is folded
//! in once, each member weighted by similarity, so that a recommendation costs the same however many there are.

mod catalog;
mod chain;
mod circle;
mod content;
mod history;
mod liked;
mod next;
mod patterns;
mod progress;
mod sessions;
mod share;
mod sharing;
mod similarity;
#[cfg(test)]
mod tests;
mod variety;

use jiff::Timestamp;
use privet_model::{Embedding, Fingerprint, TopicId, Tree};

pub use catalog::{Entry, Node, area};
pub use circle::{Admission, CircleReading, Label, Members};
pub use content::Likeness;
pub use history::{History, Step, VisitedPage};
pub use liked::Prediction;
pub use next::{Place, Reason, Suggestion, Weights};
pub use patterns::Pattern;
pub use progress::Progress;
pub use share::{Share, ShareError, SharedPage};
pub use variety::{Prospect, Selection, Subject};

use catalog::Catalog;
use chain::{Chain, Recency};
use circle::Circle;
use sessions::Sessions;

/// Up to so many new visits become familiar pages at once. After more, all pages are weighed again.
const FEW_STEPS: usize = 256;

pub struct Recommender {
    tree: &'static Tree,
    catalog: Catalog,
    sessions: Sessions,
    recency: Recency,
    own: Chain,
    circle: Circle,
}

impl Recommender {
    /// `latest` is the time of the latest visit, which weighs 1.
    pub fn new(tree: &'static Tree, latest: Timestamp) -> Self {
        let (catalog, sessions, own, circle) = Default::default();
        Self { tree, catalog, sessions, recency: Recency::until(latest), own, circle }
    }

    /// A page that is known keeps its node.
    pub fn add_page(&mut self, fingerprint: Fingerprint, site: &str, topic: Option<TopicId>) -> Node {
        self.catalog.add(self.tree, fingerprint, site, topic)
    }

    /// More visits, oldest first, whose nodes came from [`Recommender::add_page`] or [`Recommender::find`].
    pub fn learn(&mut self, steps: &[Step]) {
        for step in steps {
            let arrival = self.sessions.advance(step);
            let weight = self.recency.weight(step.time);
            let new_way_in = self.own.learn(&arrival, weight, |node| self.catalog[node].area);
            self.catalog.visit(step.page, step.interest, weight, new_way_in);
        }
        match steps {
            few if few.len() <= FEW_STEPS => few.iter().for_each(|step| self.catalog.make_familiar(step.page)),
            _ => self.catalog.choose_familiar(),
        }
    }

    pub fn find(&self, page: Fingerprint) -> Option<Node> {
        self.catalog.find(page)
    }

    pub fn page_count(&self) -> usize {
        self.catalog.count()
    }

    pub fn page(&self, node: Node) -> &Entry {
        &self.catalog[node]
    }

    /// The browsing session that led to `page`, or to the latest page. Empty once that session has ended.
    pub fn trail(&self, page: Option<Fingerprint>, now: Timestamp) -> Vec<Fingerprint> {
        let page = page.map(|page| self.find(page).unwrap_or(Node::NONE));
        self.sessions.trail(page, now).iter().map(|&node| self.catalog[node].fingerprint).collect()
    }

    /// The pages whose vectors would be used and are missing.
    pub fn lacking_embeddings(&self) -> Vec<Node> {
        self.catalog.familiar().filter(|(.., embedding)| embedding.is_none()).map(|(node, ..)| node).collect()
    }

    pub fn set_embedding(&mut self, node: Node, embedding: Embedding) {
        self.catalog.set_embedding(node, embedding);
    }
}
