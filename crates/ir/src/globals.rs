//! The globals of a module. A handle means one global for as long as the module lives, so tables may keep it.

use base::{Arena, SideTable};

use crate::{Global, GlobalData};

/// A global that is dropped is only marked. The lists leave it out, and its data can still be read.
#[derive(Clone, Debug, Default)]
pub struct Globals {
    all: Arena<Global, GlobalData>,
    is_dropped: SideTable<Global, bool>,
}

impl Globals {
    pub fn push(&mut self, data: GlobalData) -> Global {
        self.all.push(data)
    }

    /// How many handles have been given out, which is the length that a table of globals needs.
    pub fn bound(&self) -> usize {
        self.all.len()
    }

    /// Whether `global` is one of these, and has not been dropped.
    pub fn contains(&self, global: Global) -> bool {
        self.all.get(global).is_some() && !self.is_dropped[global]
    }

    /// The iterator does not borrow the list, so a pass may change the module while it goes through it.
    pub fn handles(&self) -> smallvec::IntoIter<[Global; 32]> {
        self.iter()
            .map(|(global, _)| global)
            .collect::<smallvec::SmallVec<_>>()
            .into_iter()
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (Global, &GlobalData)> {
        self.all.iter().filter(|&(global, _)| !self.is_dropped[global])
    }

    pub fn with_dropped(&self) -> impl Iterator<Item = (Global, &GlobalData)> {
        self.all.iter()
    }

    pub fn iter_mut(&mut self) -> impl DoubleEndedIterator<Item = (Global, &mut GlobalData)> {
        self.all.iter_mut().filter(|&(global, _)| !self.is_dropped[global])
    }

    pub fn values(&self) -> impl DoubleEndedIterator<Item = &GlobalData> {
        self.iter().map(|(_, data)| data)
    }

    pub fn values_mut(&mut self) -> impl DoubleEndedIterator<Item = &mut GlobalData> {
        self.iter_mut().map(|(_, data)| data)
    }

    /// Brings back the dropped globals that are [held](GlobalData::is_held).
    pub fn restore_held(&mut self) {
        for (global, data) in self.all.iter() {
            if data.is_held {
                self.is_dropped[global] = false;
            }
        }
    }

    /// Whether any global, dropped or not, is [held](GlobalData::is_held).
    pub fn has_held(&self) -> bool {
        self.all.values().any(|data| data.is_held)
    }

    /// [`Module::retain_globals`](crate::Module::retain_globals) also takes the global out of what lists it.
    pub(crate) fn mark_dropped(&mut self, global: Global) {
        self.is_dropped[global] = true;
    }
}

impl std::ops::Index<Global> for Globals {
    type Output = GlobalData;

    #[inline]
    fn index(&self, global: Global) -> &GlobalData {
        &self.all[global]
    }
}

impl std::ops::IndexMut<Global> for Globals {
    #[inline]
    fn index_mut(&mut self, global: Global) -> &mut GlobalData {
        &mut self.all[global]
    }
}
