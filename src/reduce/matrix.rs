//! Which tests meet which requirements. Both are plain indexes here.

use roaring::{MultiOps, RoaringBitmap};

#[derive(Debug, Clone, Default)]
pub struct Matrix {
    /// For each test, the requirements that it meets.
    pub rows: Vec<RoaringBitmap>,
}

impl FromIterator<RoaringBitmap> for Matrix {
    fn from_iter<I: IntoIterator<Item = RoaringBitmap>>(rows: I) -> Self {
        Self { rows: rows.into_iter().collect() }
    }
}

impl Matrix {
    /// One more than the greatest requirement.
    pub fn width(&self) -> usize {
        self.rows.iter().filter_map(RoaringBitmap::max).max().map_or(0, |greatest| greatest as usize + 1)
    }

    pub fn requirements(&self) -> RoaringBitmap {
        self.rows.iter().union()
    }

    pub fn met_by(&self, tests: &[usize]) -> RoaringBitmap {
        tests.iter().map(|&test| &self.rows[test]).union()
    }

    /// For each requirement, how many of `tests` meet it.
    pub fn counts(&self, tests: impl IntoIterator<Item = usize>) -> Vec<u32> {
        let mut counts = vec![0; self.width()];
        for test in tests {
            self.rows[test].iter().for_each(|requirement| counts[requirement as usize] += 1);
        }
        counts
    }

    /// The tests that alone meet some requirement.
    pub fn essential(&self) -> Vec<usize> {
        let counts = self.counts(0..self.rows.len());
        let is_essential = |&test: &usize| self.rows[test].iter().any(|requirement| counts[requirement as usize] == 1);
        (0..self.rows.len()).filter(is_essential).collect()
    }

    /// The rows of `tests`, in that order.
    pub fn select(&self, tests: &[usize]) -> Self {
        tests.iter().map(|&test| self.rows[test].clone()).collect()
    }

    pub fn without(&self, requirements: &RoaringBitmap) -> Self {
        self.rows.iter().map(|row| row - requirements).collect()
    }

    /// Has a row for each requirement, which holds the tests that meet it.
    pub fn transposed(&self) -> Self {
        let mut columns = vec![Vec::new(); self.width()];
        for (test, row) in self.rows.iter().enumerate() {
            row.iter().for_each(|requirement| columns[requirement as usize].push(test as u32));
        }
        columns.into_iter().map(ascending).collect()
    }

    /// Makes one requirement of all those that the same tests meet, and says how many each stands for.
    pub fn merged(&self) -> (Self, Vec<u64>) {
        // Partition refinement: each test splits every class that it touches. Class 0 is met by no test.
        let mut class_of = vec![0; self.width()];
        let mut classes = vec![Class { size: class_of.len() as u64, ..Class::default() }];
        let (mut touched, mut unused) = (Vec::new(), Vec::new());
        for row in &self.rows {
            for requirement in row {
                let old = class_of[requirement as usize];
                if classes[old].split_into == 0 {
                    touched.push(old);
                    classes[old].split_into = unused.pop().unwrap_or_else(|| {
                        classes.push(Class::default());
                        classes.len() - 1
                    });
                }
                let new = classes[old].split_into;
                classes[old].size -= 1;
                classes[new].size += 1;
                class_of[requirement as usize] = new;
            }
            for old in touched.drain(..) {
                classes[old].split_into = 0;
                unused.extend((old != 0 && classes[old].size == 0).then_some(old));
            }
        }
        // The first requirement of each class stands for it, which keeps rows in order.
        let (mut weights, mut renamed) = (Vec::new(), vec![None; class_of.len()]);
        for (requirement, &class) in class_of.iter().enumerate() {
            if class != 0 && classes[class].size > 0 {
                renamed[requirement] = Some(weights.len() as u32);
                weights.push(std::mem::take(&mut classes[class].size));
            }
        }
        let rename = |row: &RoaringBitmap| ascending(row.iter().filter_map(|old| renamed[old as usize]));
        (self.rows.iter().map(rename).collect(), weights)
    }

    /// Called on a transposed matrix: the rows of the original that hold all of `row`, which is one of them.
    pub fn supersets_of(&self, row: &RoaringBitmap) -> RoaringBitmap {
        let columns = || row.iter().map(|requirement| &self.rows[requirement as usize]);
        let mut supersets = columns().min_by_key(|column| column.len()).cloned().unwrap_or_default();
        for column in columns() {
            if supersets.len() <= 1 {
                break;
            }
            supersets &= column;
        }
        supersets
    }

    /// The tests that another can replace at no more cost. Of equal tests, the first is spared.
    pub fn dominated_tests(&self, cost: impl Fn(usize) -> u64) -> RoaringBitmap {
        let transposed = self.transposed();
        let is_dominated = |test: usize| {
            let row = &self.rows[test];
            let replaces = |other: usize| {
                (cost(other), other) < (cost(test), test)
                    || cost(other) == cost(test) && self.rows[other].len() > row.len()
            };
            row.is_empty() || transposed.supersets_of(row).iter().any(|other| replaces(other as usize))
        };
        ascending((0..self.rows.len() as u32).filter(|&test| is_dominated(test as usize)))
    }
}

#[derive(Default)]
struct Class {
    size: u64,
    /// Where the current test moves its members; 0 until it has moved one.
    split_into: usize,
}

/// Much faster than `collect`, for values that are in order.
pub fn ascending(values: impl IntoIterator<Item = u32>) -> RoaringBitmap {
    RoaringBitmap::from_sorted_iter(values).expect("the values ascend")
}
