//! Zeroed working space for a hot loop, off the heap for any usual model.

/// The most items that stay on the stack.
pub const ROOM: usize = 1536;

/// `scratch!(name: [T; length])` declares a `&mut [T]`. It is a macro since a function would move
/// all the room, and it has sizes since zeroing all of it would cost more than a small model's rank.
#[macro_export]
macro_rules! scratch {
    ($name:ident: [$type:ty; $length:expr]) => {
        let length: usize = $length;
        let (mut small, mut medium, mut large, mut heap);
        let $name: &mut [$type] = if length <= 16 {
            small = [0; 16];
            &mut small[..length]
        } else if length <= 128 {
            medium = [0; 128];
            &mut medium[..length]
        } else if length <= $crate::base::scratch::ROOM {
            large = [0; $crate::base::scratch::ROOM];
            &mut large[..length]
        } else {
            heap = vec![0; length];
            &mut heap
        };
    };
}

pub use crate::scratch;
