//! Pearson's and Spearman's correlations, with two-sided p-values.

use statrs::distribution::{ContinuousCDF, StudentsT};
use statrs::statistics::{Data, OrderStatistics, RankTieBreaker, Statistics};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Correlation {
    pub coefficient: f64,
    pub p_value: f64,
}

/// Chen et al.'s bands, strongest first, each with the least coefficient that it holds.
pub const STRENGTHS: [(&str, f64); 5] =
    [("extremely strong", 0.8), ("strong", 0.6), ("moderate", 0.4), ("weak", 0.2), ("extremely weak", 0.0)];

impl Correlation {
    pub fn strength(self) -> &'static str {
        STRENGTHS.iter().find(|(_, least)| self.coefficient.abs() >= *least).map_or("", |(name, _)| name)
    }
}

/// None with fewer than three points, or when either variable never varies.
pub fn pearson(points: &[(f64, f64)]) -> Option<Correlation> {
    let (xs, ys): (Vec<f64>, Vec<f64>) = points.iter().copied().unzip();
    let varies = |values: &[f64]| values.iter().any(|value| *value != values[0]);
    if points.len() < 3 || !varies(&xs) || !varies(&ys) {
        return None;
    }
    let coefficient = ((&xs).covariance(&ys) / ((&xs).std_dev() * (&ys).std_dev())).clamp(-1.0, 1.0);
    let freedom = (points.len() - 2) as f64;
    let t = coefficient.abs() * (freedom / (1.0 - coefficient * coefficient)).sqrt();
    let p_value = if t.is_finite() { 2.0 * StudentsT::new(0.0, 1.0, freedom).ok()?.sf(t) } else { 0.0 };
    Some(Correlation { coefficient, p_value })
}

/// Pearson's correlation of the ranks, where ties share their average rank.
pub fn spearman(points: &[(f64, f64)]) -> Option<Correlation> {
    let (xs, ys): (Vec<f64>, Vec<f64>) = points.iter().copied().unzip();
    let ranks = |values: Vec<f64>| Data::new(values).ranks(RankTieBreaker::Average);
    pearson(&ranks(xs).into_iter().zip(ranks(ys)).collect::<Vec<_>>())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rounded(correlation: Option<Correlation>) -> String {
        correlation.map(|found| format!("{:.4} {:.4} {}", found.coefficient, found.p_value, found.strength())).unwrap()
    }

    // The expected values are SciPy's, from `pearsonr` and `spearmanr`.
    #[test]
    fn agrees_with_another_implementation() {
        let points = [(1.0, 5.0), (2.0, 6.0), (3.0, 7.0), (4.0, 8.0), (5.0, 7.0)];
        assert_eq!(rounded(pearson(&points)), "0.8321 0.0805 extremely strong");
        assert_eq!(rounded(spearman(&points)), "0.8208 0.0886 extremely strong");
        assert_eq!(rounded(pearson(&[(1.0, 9.0), (2.0, 1.0), (3.0, 7.0), (4.0, 2.0)])), "-0.5014 0.4986 moderate");
    }

    #[test]
    fn a_straight_line_is_certain() {
        assert_eq!(rounded(spearman(&[(1.0, 1.0), (2.0, 4.0), (3.0, 90.0)])), "1.0000 0.0000 extremely strong");
    }

    #[test]
    fn too_few_or_equal_points_give_nothing() {
        for points in [&[][..], &[(1.0, 2.0), (2.0, 3.0)], &[(0.1, 1.0), (0.1, 2.0), (0.1, 3.0)]] {
            assert_eq!((pearson(points), spearman(points)), (None, None));
        }
    }
}
