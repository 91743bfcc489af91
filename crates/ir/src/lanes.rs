//! A choice of lanes, as in a swizzle.

/// Up to four lanes of a vector, in order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Lanes {
    count: u8,
    lanes: [u8; 4],
}

impl Lanes {
    /// `count` lanes in a row.
    pub fn range(first: u32, count: u32) -> Self {
        (first..first + count).collect()
    }

    pub fn count(self) -> u32 {
        self.count.into()
    }

    pub fn get(self, index: u32) -> u32 {
        self.lanes[index as usize].into()
    }

    pub fn iter(self) -> impl Iterator<Item = u32> + Clone {
        self.lanes.into_iter().take(self.count.into()).map(u32::from)
    }

    pub fn letters(self) -> impl Iterator<Item = char> {
        self.iter().map(|lane| ['x', 'y', 'z', 'w'][lane as usize % 4])
    }
}

impl FromIterator<u32> for Lanes {
    /// Takes the first four.
    fn from_iter<I: IntoIterator<Item = u32>>(source: I) -> Self {
        let mut all = Self::default();
        for (slot, lane) in all.lanes.iter_mut().zip(source) {
            *slot = lane as u8;
            all.count += 1;
        }
        all
    }
}

impl std::fmt::Display for Lanes {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        for letter in self.letters() {
            std::fmt::Write::write_char(f, letter)?;
        }
        Ok(())
    }
}
