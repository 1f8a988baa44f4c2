//! How much the user lets an engine learn.

use crate::Generalizer;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Policy {
    /// The most risk that one hint may carry.
    pub risk_limit: f64,
    /// How many distinct topics one engine may be shown in a period.
    pub budget: usize,
    pub generalizer: Generalizer,
}

impl Policy {
    pub const DEFAULT_LEVEL: u8 = 2;
    pub const HIGHEST_LEVEL: u8 = 4;

    /// The privacy slider: 0 sends nothing, 2 is balanced, 4 is the most helpful. The levels come from the
    /// curves in `docs/evaluation.md`.
    pub fn for_level(level: u8) -> Self {
        let (risk_limit, budget) = match level {
            0 => (0.0, 0),
            1 => (0.03, 8),
            2 => (0.15, 16),
            3 => (0.3, 32),
            _ => (0.5, 64),
        };
        Self { risk_limit, budget, generalizer: Generalizer::default() }
    }
}

impl Default for Policy {
    fn default() -> Self {
        Self::for_level(Self::DEFAULT_LEVEL)
    }
}

/// How an engine takes a hint.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Channel {
    /// Added to the query.
    Words,
    /// Beside the query, with weights.
    Boosts,
}

impl Channel {
    pub fn most_topics(self) -> usize {
        match self {
            // The words of a second topic tell the engine twice as much, and find hardly more.
            Self::Words => 1,
            Self::Boosts => 5,
        }
    }
}
