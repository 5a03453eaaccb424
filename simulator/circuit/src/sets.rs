//! Sets that can be merged, as nets are.

/// Items numbered from 0, each in one set.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sets {
    /// An earlier item of the same set, or the item itself if it is the set's first.
    earlier: Vec<usize>,
}

impl Sets {
    /// Adds items, each in a set of its own, and gives the first one's number.
    #[inline]
    pub fn add(&mut self, count: usize) -> usize {
        let first = self.earlier.len();
        self.earlier.extend(first..first + count);
        first
    }

    #[inline]
    pub fn merge(&mut self, a: usize, b: usize) {
        let (a, b) = (self.first(a), self.first(b));
        self.earlier[a.max(b)] = a.min(b);
    }

    fn first(&mut self, mut item: usize) -> usize {
        while self.earlier[item] != item {
            self.earlier[item] = self.earlier[self.earlier[item]];
            item = self.earlier[item];
        }
        item
    }

    /// Numbers the sets from 0. Gives each item's set, and how many sets there are.
    pub fn numbered(self) -> (Vec<usize>, usize) {
        let (mut numbers, mut count) = (self.earlier, 0);
        for item in 0..numbers.len() {
            let is_first = numbers[item] == item;
            numbers[item] = if is_first { count } else { numbers[numbers[item]] };
            count += usize::from(is_first);
        }
        (numbers, count)
    }
}
