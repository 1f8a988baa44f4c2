//! Whether one word may be a mistyped other.

/// A slip adds, drops or changes one letter, or swaps two. People seldom get the first letter wrong.
pub fn is_within(slips: usize, typed: &str, meant: &str) -> bool {
    // Each slip changes the presence of two letters at most, which rules out most words at little cost.
    let letters = |word: &str| word.chars().fold(0_u32, |set, letter| set | 1 << (letter as u32 % 32));
    typed.len().abs_diff(meant.len()) <= slips
        && typed.chars().next() == meant.chars().next()
        && (letters(typed) ^ letters(meant)).count_ones() as usize <= 2 * slips
        && strsim::osa_distance(typed, meant) <= slips
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_slip_counts_once() {
        for typed in ["kettel", "ketle", "kettxle", "kettlz"] {
            assert!(is_within(1, typed, "kettle") && !is_within(0, typed, "kettle"), "{typed}");
        }
        assert!(is_within(2, "kettyz", "kettle") && !is_within(1, "kettyz", "kettle"));
        assert!(!is_within(1, "settle", "kettle"));
    }
}
