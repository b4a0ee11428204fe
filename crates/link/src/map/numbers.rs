//! A set of taken numbers.

use std::collections::BTreeMap;
use std::ops::Range;

/// Runs of taken numbers that neither overlap nor touch, by their starts.
#[derive(Default)]
pub(crate) struct Numbers(BTreeMap<u32, u32>);

impl Numbers {
    pub fn reserve(&mut self, Range { mut start, mut end }: Range<u32>) {
        while let Some((&first, &last)) = self.0.range(..=end).next_back().filter(|run| *run.1 >= start) {
            self.0.remove(&first);
            (start, end) = (start.min(first), end.max(last));
        }
        self.0.insert(start, end);
    }

    pub fn overlaps(&self, range: &Range<u32>) -> bool {
        self.0.range(..range.end).next_back().is_some_and(|(_, &end)| end > range.start)
    }

    /// Takes the lowest `count` free numbers in a row, from `least` on. It saturates.
    pub fn take(&mut self, least: u32, count: u32) -> u32 {
        let mut start = self.0.range(..=least).next_back().map_or(least, |(_, &end)| end.max(least));
        for (&first, &last) in self.0.range(start..) {
            if first >= start.saturating_add(count) {
                break;
            }
            start = last;
        }
        self.reserve(start..start.saturating_add(count));
        start
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lowest_gap_that_fits_is_taken() {
        let mut numbers = Numbers::default();
        numbers.reserve(1..2);
        numbers.reserve(4..6);
        assert_eq!([numbers.take(0, 3), numbers.take(0, 2), numbers.take(0, 1), numbers.take(0, 1)], [6, 2, 0, 9]);
        assert_eq!(numbers.take(20, 1), 20);

        assert!(numbers.overlaps(&(9..12)) && !numbers.overlaps(&(10..20)));
    }
}
