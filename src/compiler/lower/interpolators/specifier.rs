//! Reads the specifiers of `java.util.Formatter`: `%[index$][flags][width][.precision]conversion`.

use std::fmt;

use crate::compiler::Span;
use crate::compiler::diagnostic::{Diagnostic, Result};
use crate::compiler::symbols::target;
use crate::compiler::types::{Primitive, Type};

const TIME_FIELDS: &str = "HIklMSLNpzZsQBbhAaCYyjmdeRTrDFc";

pub(super) struct Specifier<'a> {
    text: &'a str,
    pub offset: usize,
    has_index: bool,
    flags: &'a str,
    width: &'a str,
    precision: &'a str,
    /// In lower case.
    conversion: char,
}

pub(super) fn format_error(span: Span, message: String) -> Diagnostic {
    Diagnostic::error("format", span, message)
}

impl<'a> Specifier<'a> {
    pub fn all_in(text: &'a str, span: Span) -> Result<Vec<Self>> {
        let (mut specifiers, mut end) = (Vec::new(), 0);
        while let Some(distance) = text[end..].find('%') {
            let specifier = Self::read(text, end + distance);
            if let Some(problem) = specifier.problem() {
                let error = format_error(span, format!("the format `{specifier}` {problem}"));
                return Err(error.with_hint("write `%%` for a percent sign"));
            }
            end = specifier.end();
            specifiers.push(specifier);
        }
        Ok(specifiers)
    }

    fn read(text: &'a str, offset: usize) -> Self {
        let without_digits = |text: &'a str| text.trim_start_matches(|letter: char| letter.is_ascii_digit());
        let leading_digits = |text: &'a str| &text[..text.len() - without_digits(text).len()];
        let start = &text[offset + 1..];
        let after_index = without_digits(start).strip_prefix('$').filter(|_| !start.starts_with('$'));
        let at_flags = after_index.unwrap_or(start);
        let at_width = at_flags.trim_start_matches(['-', '#', '+', ' ', '0', ',', '(', '<']);
        let at_precision = without_digits(at_width);
        let after_precision = at_precision.strip_prefix('.').filter(|digits| without_digits(digits) != *digits);
        let mut rest = after_precision.map_or(at_precision, without_digits).chars();
        let conversion = rest.next().unwrap_or(' ');
        if conversion.eq_ignore_ascii_case(&'t') {
            rest.next();
        }
        Self {
            text: &text[offset..text.len() - rest.as_str().len()],
            offset,
            has_index: after_index.is_some(),
            flags: &at_flags[..at_flags.len() - at_width.len()],
            width: leading_digits(at_width),
            precision: after_precision.map_or("", leading_digits),
            conversion: if "BHSCXEGAT".contains(conversion) { conversion.to_ascii_lowercase() } else { conversion },
        }
    }

    pub fn end(&self) -> usize {
        self.offset + self.text.len()
    }

    /// What this makes of a string, where that is the same on every machine.
    pub fn applied_to(&self, value: &str) -> Option<String> {
        let text = match self.text.chars().last()? {
            's' if !self.is_indexed() && !self.flags.contains('#') && value.chars().all(|it| it.len_utf16() == 1) => {
                value
            }
            '%' => "%",
            'n' => "\n",
            _ => return None,
        };
        let number = |digits: &str, absent| if digits.is_empty() { Some(absent) } else { digits.parse::<u16>().ok() };
        let (width, precision) = (usize::from(number(self.width, 0)?), usize::from(number(self.precision, u16::MAX)?));
        Some(if self.flags.contains('-') {
            format!("{text:<width$.precision$}")
        } else {
            format!("{text:>width$.precision$}")
        })
    }

    fn problem(&self) -> Option<&'static str> {
        let (flags, takes_precision) = match self.conversion {
            's' => ("-#<", true),
            'b' | 'h' => ("-<", true),
            'c' | 't' => ("-<", false),
            'd' => ("-+ 0,(<", false),
            'o' | 'x' => ("-#+ 0(<", false),
            'e' | 'f' | 'g' => ("-#+ 0,(<", true),
            'a' => ("-#+ 0<", false),
            '%' => ("-", false),
            'n' => ("", false),
            _ => return Some("has no valid conversion letter"),
        };
        let problems = [
            (self.flags.chars().any(|flag| !flags.contains(flag)), "has a flag that its conversion does not take"),
            (self.flags.chars().any(|flag| self.flags.matches(flag).count() > 1), "repeats a flag"),
            (!self.precision.is_empty() && !takes_precision, "cannot have a precision"),
            (!self.width.is_empty() && self.conversion == 'n', "cannot have a width"),
            (
                self.conversion == 't' && !self.text.ends_with(|field| TIME_FIELDS.contains(field)),
                "names no part of a date",
            ),
        ];
        problems.into_iter().find(|(is_present, _)| *is_present).map(|(_, problem)| problem)
    }

    pub fn takes_value(&self) -> bool {
        !matches!(self.conversion, '%' | 'n')
    }

    pub fn is_indexed(&self) -> bool {
        self.has_index || self.repeats_value()
    }

    pub fn repeats_value(&self) -> bool {
        self.flags.contains('<')
    }

    /// In order of preference.
    pub fn accepted_types(&self) -> Vec<Type> {
        use Primitive::{Boolean, Byte, Char, Double, Float, Int, Long, Short};
        let (primitives, classes): (&[Primitive], &[&str]) = match self.conversion {
            's' if self.flags.contains('#') => (&[], &["java.util.Formattable"]),
            'b' if target().matching.boolean_format_needs_boolean => (&[Boolean], &["scala.Null"]),
            'c' => (&[Char, Byte, Short, Int], &[]),
            'o' | 'x' if self.flags.contains(['+', ' ', '(']) => (&[], &["scala.math.BigInt"]),
            'd' | 'o' | 'x' => (&[Int, Long, Byte, Short], &["scala.math.BigInt"]),
            'e' | 'f' | 'g' | 'a' => (&[Double, Float], &["scala.math.BigDecimal"]),
            't' => (&[Long], &["java.util.Calendar", "java.util.Date"]),
            _ => (&[], &["scala.Any"]),
        };
        let classes = classes.iter().map(|class| Type::known(class, &[]));
        primitives.iter().map(|primitive| primitive.ty()).chain(classes).collect()
    }
}

impl fmt::Display for Specifier<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.text)
    }
}
