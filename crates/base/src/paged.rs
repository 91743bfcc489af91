//! An arena whose copies share what it held when it was frozen.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};
use std::sync::Arc;

use crate::Handle;

/// Like an [`Arena`](crate::Arena), but cheap to clone after [`Self::freeze`]. Changing a shared item copies its page.
///
/// A `PAGE` is small enough that this copies little, and large enough that a clone counts few references.
#[derive(Clone, Debug)]
pub struct PagedArena<H, T, const PAGE: usize = 128> {
    /// Each is full.
    pages: Vec<Arc<[T]>>,
    /// The items after the pages.
    own: Vec<T>,
    /// How many items the pages hold.
    shared: usize,
    handle: PhantomData<H>,
}

impl<H, T, const PAGE: usize> Default for PagedArena<H, T, PAGE> {
    fn default() -> Self {
        Self { pages: Vec::new(), own: Vec::new(), shared: 0, handle: PhantomData }
    }
}

impl<H: Handle, T, const PAGE: usize> PagedArena<H, T, PAGE> {
    #[inline]
    pub fn push(&mut self, item: T) -> H {
        self.own.push(item);
        H::from_index(self.len() - 1)
    }

    pub fn reserve(&mut self, additional: usize) {
        self.own.reserve(additional);
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.shared + self.own.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The handles given out so far. The iterator does not borrow the arena.
    pub fn handles(&self) -> impl Iterator<Item = H> + use<H, T, PAGE> {
        (0..self.len()).map(H::from_index)
    }

    pub fn iter(&self) -> impl Iterator<Item = (H, &T)> {
        self.handles().zip(self.values())
    }

    pub fn values(&self) -> impl Iterator<Item = &T> + Clone {
        self.pages.iter().flat_map(|page| page.iter()).chain(&self.own)
    }

    /// This copies every shared page.
    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut T>
    where
        T: Clone,
    {
        self.pages.iter_mut().flat_map(Arc::make_mut).chain(&mut self.own)
    }

    /// Moves the items into pages, all but those that would not fill one.
    pub fn freeze(&mut self) {
        let mut items = std::mem::take(&mut self.own).into_iter();
        while items.len() >= PAGE {
            self.pages.push(items.by_ref().take(PAGE).collect());
        }
        self.own.extend(items.by_ref());
        self.shared = self.pages.len() * PAGE;
    }

    #[inline(never)]
    fn in_page(&self, index: usize) -> &T {
        &self.pages[index / PAGE][index % PAGE]
    }
}

impl<H: Handle, T, const PAGE: usize> Index<H> for PagedArena<H, T, PAGE> {
    type Output = T;

    #[inline]
    fn index(&self, handle: H) -> &T {
        // A shared item's offset wraps around, so that one comparison serves for the common case.
        match self.own.get(handle.index().wrapping_sub(self.shared)) {
            Some(item) => item,
            None => self.in_page(handle.index()),
        }
    }
}

impl<H: Handle, T: Clone, const PAGE: usize> IndexMut<H> for PagedArena<H, T, PAGE> {
    #[inline]
    fn index_mut(&mut self, handle: H) -> &mut T {
        let index = handle.index();
        match index.checked_sub(self.shared) {
            Some(offset) => &mut self.own[offset],
            None => &mut Arc::make_mut(&mut self.pages[index / PAGE])[index % PAGE],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::PagedArena;
    use crate::Symbol;

    #[test]
    fn a_change_to_a_copy_leaves_the_original() {
        let mut original = PagedArena::<Symbol, usize>::default();
        let handles: Vec<_> = (0..300).map(|number| original.push(number)).collect();
        original.freeze();
        let mut copy = original.clone();
        copy[handles[5]] = 1000;
        copy[handles[299]] = 1001;
        let added = copy.push(1002);
        assert!(original.iter().map(|(_, &item)| item).eq(0..300));
        assert_eq!(
            [copy[handles[5]], copy[handles[200]], copy[handles[299]], copy[added]],
            [1000, 200, 1001, 1002]
        );
    }
}
