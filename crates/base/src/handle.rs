//! Typed indices, and the tables that they index.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

/// A typed index. Declare one with [`handle!`](crate::handle!).
pub trait Handle: Copy + Eq {
    fn from_index(index: usize) -> Self;
    fn index(self) -> usize;
}

/// Declares [`Handle`] types. Each takes four bytes, even inside an `Option`.
#[macro_export]
macro_rules! handle {
    ($($(#[$meta:meta])* $visibility:vis struct $name:ident;)*) => {$(
        $(#[$meta])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        $visibility struct $name(::std::num::NonZeroU32);

        impl $crate::Handle for $name {
            #[inline]
            fn from_index(index: usize) -> Self {
                Self(::std::num::NonZeroU32::MIN.saturating_add(index as u32))
            }

            #[inline]
            fn index(self) -> usize {
                self.0.get() as usize - 1
            }
        }

        impl ::std::fmt::Debug for $name {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                write!(f, "{}{}", stringify!($name), self.0.get() - 1)
            }
        }
    )*};
}

/// Owns values and gives each a handle.
#[derive(Clone, Debug, PartialEq)]
pub struct Arena<H, T> {
    items: Vec<T>,
    handle: PhantomData<H>,
}

impl<H, T> Default for Arena<H, T> {
    fn default() -> Self {
        Self { items: Vec::new(), handle: PhantomData }
    }
}

impl<H: Handle, T> Arena<H, T> {
    #[inline]
    pub fn push(&mut self, item: T) -> H {
        self.items.push(item);
        H::from_index(self.items.len() - 1)
    }

    pub fn reserve(&mut self, additional: usize) {
        self.items.reserve(additional);
    }

    pub fn len(&self) -> usize {
        self.items.len()
    }

    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    pub fn get(&self, handle: H) -> Option<&T> {
        self.items.get(handle.index())
    }

    /// The handles given out so far. The iterator does not borrow the arena.
    pub fn handles(&self) -> impl DoubleEndedIterator<Item = H> + ExactSizeIterator + use<H, T> {
        (0..self.items.len()).map(H::from_index)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (H, &T)> + ExactSizeIterator {
        self.handles().zip(&self.items)
    }

    pub fn iter_mut(&mut self) -> impl DoubleEndedIterator<Item = (H, &mut T)> + ExactSizeIterator {
        self.handles().zip(&mut self.items)
    }

    pub fn values(&self) -> std::slice::Iter<'_, T> {
        self.items.iter()
    }

    pub fn values_mut(&mut self) -> std::slice::IterMut<'_, T> {
        self.items.iter_mut()
    }

    /// Drops the items that `keep` rejects, and returns the new handle of each that stays.
    pub fn compact(&mut self, mut keep: impl FnMut(H, &T) -> bool) -> SideTable<H, Option<H>> {
        let mut moved = SideTable::with_len(self.items.len());
        let (mut old, mut new) = (0, 0);
        self.items.retain(|item| {
            let kept = keep(H::from_index(old), item);
            moved[H::from_index(old)] = kept.then(|| H::from_index(new));
            old += 1;
            new += usize::from(kept);
            kept
        });
        moved
    }
}

impl<H: Handle, T> Index<H> for Arena<H, T> {
    type Output = T;

    #[inline]
    fn index(&self, handle: H) -> &T {
        &self.items[handle.index()]
    }
}

impl<H: Handle, T> IndexMut<H> for Arena<H, T> {
    #[inline]
    fn index_mut(&mut self, handle: H) -> &mut T {
        &mut self.items[handle.index()]
    }
}

/// A dense map from handles. Every handle reads as the default until it is written.
#[derive(Clone, Debug)]
pub struct SideTable<H, T> {
    items: Vec<T>,
    default: T,
    handle: PhantomData<H>,
}

impl<H, T: Default> Default for SideTable<H, T> {
    fn default() -> Self {
        Self { items: Vec::new(), default: T::default(), handle: PhantomData }
    }
}

impl<H: Handle, T: Clone + Default> SideTable<H, T> {
    /// A table that need not grow for the first `len` handles.
    pub fn with_len(len: usize) -> Self {
        Self { items: vec![T::default(); len], ..Self::default() }
    }

    /// Grows once, so that it need not for the first `len` handles.
    #[inline]
    pub fn make_room(&mut self, len: usize) {
        if self.items.len() < len {
            self.grow(len);
        }
    }

    /// Whether nothing has been written.
    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    /// Forgets every entry, and keeps the memory.
    pub fn clear(&mut self) {
        self.items.clear();
    }

    /// Every entry that has been written, and perhaps some more, which hold the default.
    pub fn iter(&self) -> impl Iterator<Item = (H, &T)> {
        self.items.iter().enumerate().map(|(index, item)| (H::from_index(index), item))
    }
}

impl<H, T: Clone> SideTable<H, T> {
    #[cold]
    #[inline(never)]
    fn grow(&mut self, len: usize) {
        self.items.resize(len.max(2 * self.items.len()).max(16), self.default.clone());
    }
}

impl<H: Handle, T> Index<H> for SideTable<H, T> {
    type Output = T;

    #[inline]
    fn index(&self, handle: H) -> &T {
        self.items.get(handle.index()).unwrap_or(&self.default)
    }
}

impl<H: Handle, T: Clone> IndexMut<H> for SideTable<H, T> {
    #[inline]
    fn index_mut(&mut self, handle: H) -> &mut T {
        if handle.index() >= self.items.len() {
            self.grow(handle.index() + 1);
        }
        &mut self.items[handle.index()]
    }
}
