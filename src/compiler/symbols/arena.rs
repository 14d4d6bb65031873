//! Where symbols and types live: as long as the process, so that they are plain `Copy` references.

use bumpalo::Bump;

thread_local! {
    static ARENA: &'static Bump = Box::leak(Box::default());
}

pub fn keep<T>(value: T) -> &'static T {
    ARENA.with(|arena| arena.alloc(value))
}

pub fn keep_slice<T: Copy>(items: &[T]) -> &'static [T] {
    ARENA.with(|arena| arena.alloc_slice_copy(items))
}
