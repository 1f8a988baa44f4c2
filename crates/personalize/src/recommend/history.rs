//! What shares and recommendations are made from. The caller has already removed the visits that must not count.

use jiff::Timestamp;
use privet_model::{Address, Engagement, NEUTRAL_INTEREST, TopicId};

use super::Node;

#[derive(Debug, Clone)]
pub struct VisitedPage {
    pub address: Address,
    pub title: String,
    pub topic: Option<TopicId>,
    pub suspects: Vec<TopicId>,
}

/// One visit.
#[derive(Debug, Clone, Copy)]
pub struct Step {
    pub page: Node,
    pub time: Timestamp,
    pub referrer: Option<Node>,
    /// A click on a search result starts a browsing session.
    pub from_search: bool,
    pub interest: f32,
    pub engagement: Option<Engagement>,
}

impl Step {
    pub fn new(page: Node, time: Timestamp, referrer: Option<Node>) -> Self {
        Self { page, time, referrer, from_search: false, interest: NEUTRAL_INTEREST, engagement: None }
    }
}

#[derive(Debug, Clone, Default)]
pub struct History {
    pub pages: Vec<VisitedPage>,
    /// Oldest first. A node here is a position in `pages`.
    pub steps: Vec<Step>,
}

impl History {
    pub fn add_page(&mut self, page: VisitedPage) -> Node {
        self.pages.push(page);
        Node::at(self.pages.len() - 1)
    }
}
