//! Shrinks a cover problem without changing its least cost, and splits what is left into independent parts.

use std::collections::BTreeMap;

use petgraph::unionfind::UnionFind;
use roaring::RoaringBitmap;

use super::matrix::Matrix;

/// Real suites settle in under ten rounds. A long chain of tests would take one round for each link.
const MOST_ROUNDS: usize = 30;

pub struct Presolved {
    /// Some cheapest cover has all of these.
    pub forced: Vec<usize>,
    /// They share no test and no requirement. Smallest first.
    pub parts: Vec<Part>,
}

pub struct Part {
    /// For each row, its test in the whole problem.
    pub tests: Vec<usize>,
    pub matrix: Matrix,
}

pub fn presolve(matrix: &Matrix, costs: &[u64]) -> Presolved {
    let mut forced = matrix.essential();
    let mut rest = Part { tests: (0..matrix.rows.len()).collect(), matrix: matrix.without(&matrix.met_by(&forced)) };
    for _ in 0..MOST_ROUNDS {
        let before = rest.tests.len();
        rest.matrix = rest.matrix.merged().0;
        rest.matrix = rest.matrix.without(&implied_requirements(&rest.matrix));
        let dominated = rest.matrix.dominated_tests(|row| costs[rest.tests[row]]);
        rest = rest.select(&(0..before).filter(|&row| !dominated.contains(row as u32)).collect::<Vec<_>>());
        let essential = rest.matrix.essential();
        if essential.is_empty() && rest.tests.len() == before {
            break;
        }
        forced.extend(essential.iter().map(|&row| rest.tests[row]));
        rest.matrix = rest.matrix.without(&rest.matrix.met_by(&essential));
    }
    Presolved { forced, parts: split(&rest) }
}

/// The requirements that every test of some other requirement meets too. No two requirements may be equal.
fn implied_requirements(matrix: &Matrix) -> RoaringBitmap {
    let columns = matrix.transposed().rows;
    let mut rarest_first: Vec<u32> = (0..columns.len() as u32).collect();
    rarest_first.sort_by_cached_key(|&requirement| columns[requirement as usize].len());
    let mut implied = RoaringBitmap::new();
    for requirement in rarest_first {
        if !implied.contains(requirement) {
            implied |= matrix.supersets_of(&columns[requirement as usize]);
            implied.remove(requirement);
        }
    }
    implied
}

fn split(whole: &Part) -> Vec<Part> {
    let mut linked = UnionFind::<u32>::new(whole.matrix.width());
    for row in &whole.matrix.rows {
        for (one, next) in row.iter().zip(row.iter().skip(1)) {
            linked.union(one, next);
        }
    }
    let mut groups: BTreeMap<u32, Vec<usize>> = BTreeMap::new();
    for (index, row) in whole.matrix.rows.iter().enumerate() {
        if let Some(first) = row.min() {
            groups.entry(linked.find(first)).or_default().push(index);
        }
    }
    let mut parts: Vec<Part> = groups.values().map(|rows| whole.select(rows).renumbered()).collect();
    parts.sort_by_key(|part| part.tests.len());
    parts
}

impl Part {
    fn select(&self, rows: &[usize]) -> Self {
        Self { tests: rows.iter().map(|&row| self.tests[row]).collect(), matrix: self.matrix.select(rows) }
    }

    /// Numbers the requirements from 0, so that a small part costs little wherever it lay in the whole.
    fn renumbered(self) -> Self {
        let used = self.matrix.requirements();
        let renumber = |row: &RoaringBitmap| row.iter().map(|requirement| used.rank(requirement) as u32 - 1).collect();
        Self { matrix: self.matrix.rows.iter().map(renumber).collect(), ..self }
    }
}
