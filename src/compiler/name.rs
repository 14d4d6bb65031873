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
        if !self.contains('$') {
            return self.to_string();
        }
        let mut units = Vec::new();
        let mut rest = self.as_str();
        while let Some(letter) = rest.chars().next() {
            let operator = || OPERATORS.iter().find(|(_, code)| letter == '$' && rest.starts_with(code));
            let escape = || u16::from_str_radix(rest.strip_prefix("$u")?.get(..4)?, 16).ok();
            let length = if let Some((operator, code)) = operator() {
                units.push(*operator as u16);
                code.len()
            } else if let Some(unit) = escape() {
                units.push(unit);
                "$u0000".len()
            } else {
                units.extend_from_slice(letter.encode_utf16(&mut [0; 2]));
                letter.len_utf8()
            };
            rest = &rest[length..];
        }
        String::from_utf16_lossy(&units)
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
    /// `x$` gives `x$1`, then `x$2`.
    pub fn next(&mut self, prefix: &str) -> Name {
        let prefix = Name::new(prefix);
        let count = self.counts.entry(prefix).or_default();
        *count += 1;
        prefix.append(count)
    }
}
