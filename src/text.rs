//! Interned strings: `Copy`, compared by address, and kept for the life of the process.

use std::cell::RefCell;
use std::cmp::Ordering;
use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Deref;
use std::sync::{Mutex, PoisonError};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

#[derive(Clone, Copy)]
pub struct Text(&'static (u64, &'static str));

// The interning crates set aside megabytes up front, which cost a third of the time to compile one block.
static ALL: Mutex<HashTable<Text>> = Mutex::new(HashTable::new());

thread_local! {
    /// Spares a thread the lock for what it has seen before.
    static SEEN: RefCell<HashTable<Text>> = const { RefCell::new(HashTable::new()) };
}

pub fn intern(text: &str) -> Text {
    let hash = FxBuildHasher.hash_one(text);
    let find_or_add = |table: &mut HashTable<Text>, make: &dyn Fn() -> Text| {
        *table.entry(hash, |known| known.as_str() == text, |known| known.0.0).or_insert_with(make).get()
    };
    let create = || Text(Box::leak(Box::new((hash, &*Box::<str>::leak(text.into())))));
    let shared = || find_or_add(&mut ALL.lock().unwrap_or_else(PoisonError::into_inner), &create);
    SEEN.with_borrow_mut(|seen| find_or_add(seen, &shared))
}

impl Text {
    pub fn as_str(self) -> &'static str {
        self.0.1
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        intern(text)
    }
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        intern(&text)
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl PartialEq for Text {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for Text {}

/// By content, so that maps are walked in the same order on every run.
impl Hash for Text {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.0);
    }
}

impl Ord for Text {
    fn cmp(&self, other: &Self) -> Ordering {
        self.as_str().cmp(other.as_str())
    }
}

impl PartialOrd for Text {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self)
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.as_str(), f)
    }
}
