//! Typed 32-bit handles, and the vectors that they index.

use std::hash::{BuildHasher, Hash};
use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

/// An index into one kind of [`Arena`]. Declare one with [`handle!`](crate::handle).
pub trait Handle: Copy {
    fn from_index(index: usize) -> Self;
    fn index(self) -> usize;
}

/// Declares a handle type. An `Option` of it takes four bytes too.
#[macro_export]
macro_rules! handle {
    ($(#[$meta:meta])* $vis:vis struct $name:ident;) => {
        $(#[$meta])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        $vis struct $name(std::num::NonZeroU32);

        impl $name {
            #[inline]
            $vis const fn at(index: usize) -> Self {
                Self(std::num::NonZeroU32::MIN.saturating_add(index as u32))
            }

            #[inline]
            $vis const fn index(self) -> usize {
                self.0.get() as usize - 1
            }
        }

        impl $crate::Handle for $name {
            #[inline]
            fn from_index(index: usize) -> Self {
                Self::at(index)
            }

            #[inline]
            fn index(self) -> usize {
                Self::index(self)
            }
        }

        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(f, "{}#{}", stringify!($name), self.index())
            }
        }
    };
}

/// A vector that only grows, indexed by `H`.
#[derive(Clone, Debug)]
pub struct Arena<H, T> {
    items: Vec<T>,
    handle: PhantomData<fn(H)>,
}

impl<H, T> Default for Arena<H, T> {
    fn default() -> Self {
        Self { items: Vec::new(), handle: PhantomData }
    }
}

impl<H: Handle, T> Arena<H, T> {
    pub fn with_capacity(capacity: usize) -> Self {
        Self { items: Vec::with_capacity(capacity), handle: PhantomData }
    }

    #[inline]
    pub fn push(&mut self, item: T) -> H {
        self.items.push(item);
        H::from_index(self.items.len() - 1)
    }

    pub fn reserve(&mut self, additional: usize) {
        self.items.reserve(additional);
    }

    /// Gives back the room for all but `spare` more items.
    pub fn keep_room_for(&mut self, spare: usize) {
        self.items.shrink_to(self.items.len() + spare);
    }

    pub fn len(&self) -> usize {
        self.items.len()
    }

    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    /// The handles given out so far. The iterator does not borrow the arena.
    pub fn handles(&self) -> impl DoubleEndedIterator<Item = H> + use<H, T> {
        (0..self.items.len()).map(H::from_index)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (H, &T)> {
        self.items.iter().enumerate().map(|(index, item)| (H::from_index(index), item))
    }

    pub fn values(&self) -> std::slice::Iter<'_, T> {
        self.items.iter()
    }

    pub fn values_mut(&mut self) -> std::slice::IterMut<'_, T> {
        self.items.iter_mut()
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

/// An arena in which equal values share a handle.
#[derive(Clone, Debug)]
pub struct Interner<H, T> {
    items: Arena<H, T>,
    table: HashTable<H>,
}

impl<H, T> Default for Interner<H, T> {
    fn default() -> Self {
        Self { items: Arena::default(), table: HashTable::new() }
    }
}

impl<H: Handle, T: Hash + Eq> Interner<H, T> {
    pub fn intern(&mut self, item: T) -> H {
        let hash = FxBuildHasher.hash_one(&item);
        if let Some(&handle) = self.table.find(hash, |&handle| self.items[handle] == item) {
            return handle;
        }
        let handle = self.items.push(item);
        self.table.insert_unique(hash, handle, |&handle| FxBuildHasher.hash_one(&self.items[handle]));
        handle
    }

    pub fn items(&self) -> &Arena<H, T> {
        &self.items
    }
}

impl<H: Handle, T> Index<H> for Interner<H, T> {
    type Output = T;

    #[inline]
    fn index(&self, handle: H) -> &T {
        &self.items[handle]
    }
}
