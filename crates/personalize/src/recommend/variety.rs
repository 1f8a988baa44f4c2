//! From the ranking model's scores to a list that is fresh and varied, and heeds what was dismissed.
//!
//! Scores are first measured in standard deviations among the candidates, and every penalty here is in that unit.

use privet_model::Embedding;

/// For a page of a week, and again each time that its age doubles.
const STALENESS: f32 = 0.35;
const FRESH_DAYS: f32 = 7.0;
/// From these cosines on, two pages are in one field, and on one subject.
const SAME_FIELD: f32 = 0.25;
const SAME_SUBJECT: f32 = 0.4;
/// From this cosine on, they tell the same story.
const SAME_STORY: f32 = 0.88;
/// For a page just like a dismissed one, or one that is in the list already.
const LIKE_DISMISSED: f32 = 8.0;
const LIKE_LISTED: f32 = 2.0;
/// For each page of its site that was dismissed, or is in the list already. The first one there is free: people do
/// read two things from a site that they like.
const SITE_DISMISSED: f32 = 0.5;
const SITE_LISTED: f32 = 0.5;
/// The best candidates, among which the list is varied.
const SHORTLIST: usize = 200;

#[derive(Debug, Clone, Copy)]
pub struct Subject<'a> {
    pub embedding: &'a Embedding,
    pub site: &'a str,
}

#[derive(Debug, Clone, Copy)]
pub struct Prospect<'a> {
    pub subject: Subject<'a>,
    /// The ranking model's, in any unit.
    pub score: f32,
    /// What speaks for it besides, such as a circle's liking.
    pub bonus: f32,
    pub age_in_days: f32,
}

impl Subject<'_> {
    /// From 0 at the `least` cosine to 1 for the same text.
    fn overlap(&self, other: &Self, least: f32) -> f32 {
        ((self.embedding.similarity(other.embedding) - least) / (1.0 - least)).max(0.0)
    }

    fn shares_site(&self, other: &Self) -> f32 {
        f32::from(self.site == other.site)
    }
}

/// Gives out prospects best first, each in the light of those that were listed before it.
pub struct Selection<'a> {
    prospects: &'a [Prospect<'a>],
    /// With their worth so far.
    left: Vec<(usize, f32)>,
    listed_sites: Vec<&'a str>,
}

impl<'a> Selection<'a> {
    /// `is_eligible` narrows the list without changing what a prospect is worth.
    pub fn new(prospects: &'a [Prospect<'a>], dismissed: &[Subject], is_eligible: impl Fn(usize) -> bool) -> Self {
        let count = prospects.len() as f32;
        let mean = prospects.iter().map(|it| it.score).sum::<f32>() / count;
        let variance = prospects.iter().map(|it| (it.score - mean).powi(2)).sum::<f32>() / count;
        let worth = |it: &Prospect| {
            (it.score - mean) / variance.sqrt().max(1e-3) + it.bonus
                - STALENESS * (1.0 + it.age_in_days / FRESH_DAYS).log2()
        };
        let mut left: Vec<_> = prospects.iter().map(worth).enumerate().filter(|&(at, _)| is_eligible(at)).collect();
        left.sort_by(|a, b| b.1.total_cmp(&a.1));
        left.truncate(SHORTLIST);
        for (at, worth) in &mut left {
            let subject = prospects[*at].subject;
            let penalty =
                |gone| LIKE_DISMISSED * subject.overlap(gone, SAME_FIELD) + SITE_DISMISSED * subject.shares_site(gone);
            *worth -= dismissed.iter().map(penalty).sum::<f32>();
        }
        Self { prospects, left, listed_sites: Vec::new() }
    }

    /// The best that is left, with its worth.
    pub fn take_best(&mut self) -> Option<(usize, f32)> {
        let best = (0..self.left.len()).rev().max_by(|&a, &b| self.left[a].1.total_cmp(&self.left[b].1))?;
        Some(self.left.remove(best))
    }

    /// Notes that a prospect that was taken is shown.
    pub fn list(&mut self, listed: usize) {
        let listed = self.prospects[listed].subject;
        let for_site = if self.listed_sites.contains(&listed.site) { SITE_LISTED } else { 0.0 };
        self.listed_sites.push(listed.site);
        self.left.retain_mut(|(at, worth)| {
            let subject = self.prospects[*at].subject;
            *worth -= LIKE_LISTED * subject.overlap(&listed, SAME_SUBJECT) + for_site * subject.shares_site(&listed);
            subject.embedding.similarity(listed.embedding) < SAME_STORY
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each prospect is an angle in degrees, a site, a score and an age.
    fn order(rows: &[(f32, &str, f32, f32)], dismissed: &[(f32, &str)]) -> Vec<usize> {
        let at = |degrees: f32| Embedding::from_floats(&[degrees.to_radians().cos(), degrees.to_radians().sin()]);
        let embeddings: Vec<_> = rows.iter().map(|row| at(row.0)).collect();
        let prospect = |(embedding, &(_, site, score, age_in_days))| Prospect {
            subject: Subject { embedding, site },
            score,
            bonus: 0.0,
            age_in_days,
        };
        let prospects: Vec<_> = embeddings.iter().zip(rows).map(prospect).collect();
        let gone: Vec<_> = dismissed.iter().map(|&(angle, site)| (at(angle), site)).collect();
        let gone: Vec<_> = gone.iter().map(|(embedding, site)| Subject { embedding, site }).collect();
        let mut selection = Selection::new(&prospects, &gone, |_| true);
        std::iter::from_fn(|| selection.take_best().map(|best| best.0).inspect(|&best| selection.list(best))).collect()
    }

    #[test]
    fn a_story_is_told_once_and_a_subject_or_a_site_does_not_fill_the_list() {
        let weak = (270.0, "z", 0.0, 0.0);
        assert_eq!(
            order(
                &[(0.0, "a", 1.0, 0.0), (5.0, "b", 0.99, 0.0), (35.0, "c", 0.98, 0.0), (120.0, "d", 0.9, 0.0), weak],
                &[]
            ),
            [0, 3, 2, 4]
        );
        let one_site =
            [(0.0, "a", 1.0, 0.0), (70.0, "a", 0.99, 0.0), (140.0, "a", 0.98, 0.0), (205.0, "b", 0.95, 0.0), weak];
        assert_eq!(order(&one_site, &[]), [0, 1, 3, 2, 4]);
    }

    #[test]
    fn age_and_dismissals_lower_a_page() {
        let weak = (270.0, "z", 0.0, 0.0);
        assert_eq!(order(&[(0.0, "a", 1.0, 60.0), (120.0, "b", 0.9, 1.0), weak], &[])[0], 1);
        for dismissed in [(30.0, "c"), (200.0, "a")] {
            assert_eq!(order(&[(0.0, "a", 1.0, 0.0), (120.0, "b", 0.9, 0.0), weak], &[dismissed])[0], 1);
        }
    }
}
