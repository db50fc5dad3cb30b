//! A number for each point of a line. Adding to a stretch, and finding its greatest, take logarithmic time.

use std::ops::Range;

/// A binary tree over the points. Node 1 has them all, and node `n` gives its halves to `2n` and `2n + 1`.
pub struct Load {
    /// What has been added to all the points of a node, and not to those of its parent.
    added: Vec<i32>,
    /// The greatest of a node's points, without what its ancestors add.
    peaks: Vec<i32>,
}

/// A node, and its points.
#[derive(Clone, Copy)]
struct Part {
    node: usize,
    start: usize,
    end: usize,
}

impl Part {
    fn halves(self) -> [Self; 2] {
        let middle = self.start.midpoint(self.end);
        [Self { node: 2 * self.node, end: middle, ..self }, Self { node: 2 * self.node + 1, start: middle, ..self }]
    }

    fn lies_in(self, stretch: &Range<usize>) -> bool {
        stretch.start <= self.start && self.end <= stretch.end
    }

    fn meets(self, stretch: &Range<usize>) -> bool {
        stretch.start < self.end && self.start < stretch.end
    }
}

impl Load {
    /// Each change is from the point before. The number starts at zero.
    pub fn from_changes(changes: &[i32]) -> Self {
        let leaves = changes.len().next_power_of_two();
        let mut peaks = vec![0; 2 * leaves];
        let mut number = 0;
        for (peak, change) in peaks[leaves..].iter_mut().zip(changes) {
            number += change;
            *peak = number;
        }
        for node in (1..leaves).rev() {
            peaks[node] = peaks[2 * node].max(peaks[2 * node + 1]);
        }
        Self { added: vec![0; 2 * leaves], peaks }
    }

    fn whole(&self) -> Part {
        Part { node: 1, start: 0, end: self.peaks.len() / 2 }
    }

    /// For a stretch that is not empty.
    pub fn peak(&self, stretch: &Range<usize>) -> i32 {
        self.peak_in(self.whole(), stretch)
    }

    fn peak_in(&self, part: Part, stretch: &Range<usize>) -> i32 {
        if part.lies_in(stretch) {
            return self.peaks[part.node];
        }
        let halves = part.halves().into_iter().filter(|half| half.meets(stretch));
        self.added[part.node] + halves.map(|half| self.peak_in(half, stretch)).max().expect("the stretch has a point")
    }

    pub fn add(&mut self, stretch: &Range<usize>, amount: i32) {
        self.add_in(self.whole(), stretch, amount);
    }

    fn add_in(&mut self, part: Part, stretch: &Range<usize>, amount: i32) {
        if part.lies_in(stretch) {
            self.added[part.node] += amount;
            self.peaks[part.node] += amount;
        } else if part.meets(stretch) {
            let [left, right] = part.halves();
            self.add_in(left, stretch, amount);
            self.add_in(right, stretch, amount);
            self.peaks[part.node] = self.added[part.node] + self.peaks[left.node].max(self.peaks[right.node]);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::domain::seeded())]

        #[test]
        fn it_agrees_with_a_plain_list(
            changes in prop::collection::vec(-3..4, 1..20),
            additions in prop::collection::vec((0..20usize, 0..20usize, -3..4), 1..8),
        ) {
            let mut load = Load::from_changes(&changes);
            let mut numbers: Vec<i32> = (0..changes.len()).map(|point| changes[..=point].iter().sum()).collect();
            for (a, b, amount) in additions {
                let (a, b) = (a % numbers.len(), b % numbers.len());
                let stretch = a.min(b)..a.max(b) + 1;
                prop_assert_eq!(Some(&load.peak(&stretch)), numbers[stretch.clone()].iter().max());
                load.add(&stretch, amount);
                for number in &mut numbers[stretch] {
                    *number += amount;
                }
            }
        }
    }
}
