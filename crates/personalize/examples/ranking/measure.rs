//! How good an order is.

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Measure {
    AveragePrecision,
    ReciprocalRank,
    /// Normalized discounted cumulative gain, down to this rank.
    Gain(usize),
    FirstKept,
    FiveKept,
}

impl Measure {
    pub fn name(self) -> String {
        match self {
            Self::AveragePrecision => "MAP".into(),
            Self::ReciprocalRank => "MRR".into(),
            Self::Gain(depth) => format!("nDCG@{depth}"),
            Self::FirstKept => "First result kept".into(),
            Self::FiveKept => "Top 5 kept".into(),
        }
    }

    /// What each result is worth in the fit. With no grades, the engine's order is taken to be right.
    pub fn gains(self, grades: &[f32]) -> Vec<f32> {
        match self {
            Self::FirstKept => vec![1.0, 0.3, 0.2, 0.15, 0.1],
            Self::FiveKept => vec![1.0, 0.7, 0.6, 0.55, 0.5],
            _ => grades.iter().copied().map(gain).collect(),
        }
    }

    /// `order` holds places in the engine's list, and `grades` is in the engine's order.
    pub fn of(self, order: &[usize], grades: &[f32]) -> f32 {
        let wanted_ranks =
            || (1_u8..).zip(order).filter(|(_, place)| grades[**place] > 0.0).map(|(rank, _)| f32::from(rank));
        match self {
            Self::AveragePrecision => mean((1_u8..).zip(wanted_ranks()).map(|(found, rank)| f32::from(found) / rank)),
            Self::ReciprocalRank => wanted_ranks().next().map_or(0.0, f32::recip),
            Self::Gain(depth) => {
                let mut best = grades.to_vec();
                best.sort_by(|a, b| b.total_cmp(a));
                let ideal = discounted(best.into_iter().take(depth));
                if ideal > 0.0 { discounted(order.iter().take(depth).map(|&place| grades[place])) / ideal } else { 1.0 }
            }
            Self::FirstKept => f32::from(order[0] == 0),
            Self::FiveKept => mean(order.iter().take(5).map(|&place| f32::from(place < 5))),
        }
    }
}

fn gain(grade: f32) -> f32 {
    grade.max(0.0).exp2() - 1.0
}

fn discounted(grades: impl Iterator<Item = f32>) -> f32 {
    grades.zip(2_u8..).map(|(grade, rank)| gain(grade) / f32::from(rank).log2()).sum()
}

pub fn mean(values: impl IntoIterator<Item = f32>) -> f32 {
    let (sum, count) = values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}
