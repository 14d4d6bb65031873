//! The format of the embedded signatures: a sorted table that is searched where it lies, so opening it costs nothing.
//!
//! ```text
//! count   (key's offset, value's offset) × (count + 1)   keys   values, each deflated by itself
//! ```
//!
//! Numbers are four bytes, little-endian. A key or a value ends where the next begins.

use std::collections::BTreeMap;
use std::io::{self, Read};

use flate2::Compression;
use flate2::bufread::{DeflateDecoder, DeflateEncoder};

pub struct Archive(&'static [u8]);

const KEY: usize = 0;
const VALUE: usize = 1;

impl Archive {
    pub const fn new(bytes: &'static [u8]) -> Self {
        Self(bytes)
    }

    pub fn read(&self, key: &str) -> Option<Vec<u8>> {
        let row = self.first_from(key).filter(|&row| self.cell(row, KEY) == key.as_bytes())?;
        let deflated = self.cell(row, VALUE);
        let mut value = Vec::with_capacity(deflated.len() * 3);
        DeflateDecoder::new(deflated).read_to_end(&mut value).expect("the embedded archive is intact");
        value.shrink_to_fit();
        Some(value)
    }

    /// The keys that start with `prefix`.
    pub fn keys_from<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = &'a str> {
        let rows = self.first_from(prefix).into_iter().flat_map(|first| first..self.number(0));
        rows.map_while(move |row| str::from_utf8(self.cell(row, KEY)).ok().filter(|key| key.starts_with(prefix)))
    }

    /// The first row whose key is not less than `key`.
    fn first_from(&self, key: &str) -> Option<usize> {
        let rows = &self.0[4..].as_chunks::<8>().0[..self.number(0)];
        let key_at = |row: &[u8; 8]| self.cell(rows.element_offset(row).expect("a row of the table"), KEY);
        Some(rows.partition_point(|row| key_at(row) < key.as_bytes())).filter(|&row| row < rows.len())
    }

    fn cell(&self, row: usize, column: usize) -> &'static [u8] {
        &self.0[self.number(1 + 2 * row + column)..self.number(3 + 2 * row + column)]
    }

    fn number(&self, index: usize) -> usize {
        u32::from_le_bytes(self.0.as_chunks().0[index]) as usize
    }
}

pub fn write(entries: &BTreeMap<String, Vec<u8>>) -> io::Result<Vec<u8>> {
    let (mut keys, mut values, mut rows) = (Vec::new(), Vec::new(), vec![(0, 0)]);
    for (key, value) in entries {
        keys.extend(key.bytes());
        DeflateEncoder::new(&value[..], Compression::best()).read_to_end(&mut values)?;
        rows.push((keys.len(), values.len()));
    }
    let start = 4 + 8 * rows.len();
    let offsets = rows.into_iter().flat_map(|(key, value)| [start + key, start + keys.len() + value]);
    let table = std::iter::once(entries.len()).chain(offsets).flat_map(|number| (number as u32).to_le_bytes());
    Ok([table.collect(), keys, values].concat())
}
