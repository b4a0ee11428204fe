//! A dense map from ids or instructions to small numbers, which is cleared in constant time.

use glasswing_spirv::{Id, InstId};

pub trait Key: Copy {
    fn slot(self) -> usize;
}

impl Key for Id {
    #[inline]
    fn slot(self) -> usize {
        self.index()
    }
}

impl Key for InstId {
    #[inline]
    fn slot(self) -> usize {
        self.index()
    }
}

/// Values are stored above `floor`, so raising it forgets them all.
#[derive(Default)]
pub struct IdMap {
    slots: Vec<u32>,
    floor: u32,
    highest: u32,
}

impl IdMap {
    #[inline]
    pub fn get(&self, key: impl Key) -> Option<usize> {
        self.slots.get(key.slot())?.checked_sub(self.floor + 1).map(|value| value as usize)
    }

    #[inline]
    pub fn has(&self, key: impl Key) -> bool {
        self.get(key).is_some()
    }

    #[inline]
    pub fn set(&mut self, key: impl Key, value: usize) {
        if key.slot() >= self.slots.len() {
            self.slots.resize(key.slot() + 256, 0);
        }
        let stored = self.floor + 1 + value as u32;
        self.slots[key.slot()] = stored;
        self.highest = self.highest.max(stored);
    }

    #[inline]
    pub fn remove(&mut self, key: impl Key) -> Option<usize> {
        let value = self.get(key)?;
        self.slots[key.slot()] = 0;
        Some(value)
    }

    /// For a map from ids to ids: the new name of `id`, or `id` itself.
    #[inline]
    pub fn rename(&self, id: Id) -> Id {
        self.get(id).map_or(id, |value| Id(value as u32))
    }

    pub fn clear(&mut self) {
        self.floor = self.highest;
        if self.floor > u32::MAX / 2 {
            *self = Self::default();
        }
    }
}
