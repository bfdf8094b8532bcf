//! What the network said of recent positions. Each pass of a search meets most of the last one's.

/// One entry for each slot, and the newest wins.
#[derive(Debug)]
pub struct Cache<T>(Box<[(u64, T)]>);

impl<T: Copy> Cache<T> {
    /// `slots` is a power of two.
    pub fn new(slots: usize, blank: T) -> Self {
        Self(vec![(0, blank); slots].into())
    }

    pub fn clear(&mut self) {
        self.0.iter_mut().for_each(|slot| slot.0 = 0);
    }

    /// The entry for a key, and whether it is already that key's. If not, the caller fills it.
    #[inline]
    pub fn claim(&mut self, key: u64) -> (&mut T, bool) {
        let slot = &mut self.0[key as usize & (self.0.len() - 1)];
        (&mut slot.1, std::mem::replace(&mut slot.0, key) == key)
    }
}
