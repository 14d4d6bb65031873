//! Interned names. A name is held as class files spell it: `+=` is `$plus$eq`.

use std::fmt;
use std::ops::Deref;

use crate::text::Text;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Name(Text);

const OPERATORS: [(char, &str); 18] = [
    ('~', "$tilde"),
    ('=', "$eq"),
    ('<', "$less"),
    ('>', "$greater"),
    ('!', "$bang"),
    ('#', "$hash"),
    ('%', "$percent"),
    ('^', "$up"),
    ('&', "$amp"),
    ('|', "$bar"),
    ('*', "$times"),
    ('/', "$div"),
    ('+', "$plus"),
    ('-', "$minus"),
    (':', "$colon"),
    ('\\', "$bslash"),
    ('?', "$qmark"),
    ('@', "$at"),
];

const ESCAPE_LENGTH: usize = "$u0000".len();

impl Name {
    /// Interns text that is already encoded, or that must stay as it is, such as `<init>`.
    pub fn new(encoded: &str) -> Self {
        Self(Text::from(encoded))
    }

    /// Interns a name as an author writes it.
    pub fn encode(source: &str) -> Self {
        if source.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            return Self::new(source);
        }
        let mut encoded = String::new();
        for letter in source.chars() {
            match OPERATORS.iter().find(|(operator, _)| *operator == letter) {
                Some((_, code)) => encoded.push_str(code),
                None if is_java_identifier_part(letter) => encoded.push(letter),
                None => encoded.extend(letter.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("$u{unit:04X}"))),
            }
        }
        Self::new(&encoded)
    }

    /// The name as an author writes it.
    pub fn decode(self) -> String {
        decode(&self)
    }

    pub fn as_str(self) -> &'static str {
        self.0.as_str()
    }

    pub fn append(self, suffix: impl fmt::Display) -> Self {
        Self::new(&format!("{self}{suffix}"))
    }

    /// `x` gives `x_=`.
    pub fn setter(self) -> Self {
        self.append("_$eq")
    }
}

/// Turns each `$plus` or `$u2190` back into its character.
pub fn decode(encoded: &str) -> String {
    let (mut decoded, mut rest) = (String::with_capacity(encoded.len()), encoded);
    while let Some(dollar) = rest.bytes().position(|byte| byte == b'$') {
        decoded.push_str(&rest[..dollar]);
        rest = &rest[dollar..];
        let escape = |text: &[u8]| u16::from_str_radix(str::from_utf8(text.strip_prefix(b"$u")?).ok()?, 16).ok();
        let units: Vec<u16> = rest.as_bytes().chunks_exact(ESCAPE_LENGTH).map_while(escape).collect();
        let length = match OPERATORS.iter().find(|(_, code)| rest.starts_with(code)) {
            Some((operator, code)) => {
                decoded.push(*operator);
                code.len()
            }
            None if units.is_empty() => {
                decoded.push('$');
                1
            }
            None => {
                decoded += &String::from_utf16_lossy(&units);
                units.len() * ESCAPE_LENGTH
            }
        };
        rest = &rest[length..];
    }
    decoded + rest
}

fn is_java_identifier_part(letter: char) -> bool {
    let is_currency = matches!(letter, '$' | '\u{a2}'..='\u{a5}' | '\u{20a0}'..='\u{20c0}');
    letter.len_utf16() == 1 && (letter.is_alphanumeric() || letter == '_' || is_currency)
}

impl Deref for Name {
    type Target = str;

    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl From<&str> for Name {
    fn from(encoded: &str) -> Self {
        Self::new(encoded)
    }
}

impl From<String> for Name {
    fn from(encoded: String) -> Self {
        Self::new(&encoded)
    }
}

impl PartialEq<&str> for Name {
    fn eq(&self, encoded: &&str) -> bool {
        self.as_str() == *encoded
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self)
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self)
    }
}

/// Numbers invented names as scalac does: from 1, with a count for each prefix.
#[derive(Clone, Debug, Default)]
pub struct FreshNames {
    counts: rustc_hash::FxHashMap<Name, u32>,
}

impl FreshNames {
    /// Counts on from wherever `other` has got further.
    pub fn catch_up(&mut self, other: &FreshNames) {
        for (&prefix, &count) in &other.counts {
            self.counts.entry(prefix).and_modify(|own| *own = count.max(*own)).or_insert(count);
        }
    }

    /// `x$` gives `x$1`, then `x$2`.
    pub fn next(&mut self, prefix: &str) -> Name {
        let prefix = Name::new(prefix);
        let count = self.counts.entry(prefix).or_default();
        *count += 1;
        prefix.append(count)
    }
}
