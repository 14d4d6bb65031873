//! The values of numbers, characters and strings.

use super::syntax_error;
use crate::compiler::constant::Constant;
use crate::compiler::diagnostic::Result;
use crate::compiler::target::Syntax;
use crate::compiler::{Diagnostic, Span};
use crate::text::Text;

/// The length of the number that `text` begins with.
pub fn number_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let is_digit = |offset: usize| bytes.get(offset).is_some_and(u8::is_ascii_digit);
    let is_one_of = |offset: usize, letters: &[u8]| bytes.get(offset).is_some_and(|byte| letters.contains(byte));
    let digits = |start: usize, radix: u32| {
        start + text[start..].chars().take_while(|&digit| digit.is_digit(radix) || digit == '_').count()
    };
    if radix_of(text) != 10 {
        let end = digits(2, 16);
        return end + usize::from(is_one_of(end, b"lL"));
    }
    let whole = digits(0, 10);
    let mut end = if is_one_of(whole, b".") && is_digit(whole + 1) { digits(whole + 1, 10) } else { whole };
    let exponent = end + 1 + usize::from(is_one_of(end + 1, b"+-"));
    if is_one_of(end, b"eE") && is_digit(exponent) {
        end = digits(exponent, 10);
    }
    end + usize::from(is_one_of(end, b"fFdD") || end == whole && is_one_of(end, b"lL"))
}

fn radix_of(number: &str) -> u32 {
    match number.as_bytes() {
        [b'0', b'x' | b'X', ..] => 16,
        [b'0', b'b' | b'B', ..] => 2,
        _ => 10,
    }
}

pub fn number(text: &str, is_negative: bool, rules: &Syntax, span: Span) -> Result<Constant> {
    let radix = radix_of(text);
    if !rules.separators_and_binary_numbers && (radix == 2 || text.contains('_')) {
        return Err(super::needs_scala_2_13(span, "this way of writing a number"));
    }
    if text.trim_end_matches(['l', 'L']).ends_with('_') || text.contains("_.") {
        return Err(syntax_error(span, "a number cannot end in `_`"));
    }
    let digits = text.replace('_', "");
    let value = if radix == 10 && digits.contains(['.', 'e', 'E', 'f', 'F', 'd', 'D']) {
        floating_point(&digits, is_negative)
    } else if radix == 10 && !rules.leading_zeros && matches!(digits.as_bytes(), [b'0', b'0'..=b'9', ..]) {
        return Err(syntax_error(span, "a whole number cannot begin with 0"));
    } else {
        integer(&digits[if radix == 10 { 0 } else { 2 }..], radix, is_negative)
    };
    value.ok_or_else(|| match rules.numbers_take_expected_type && !text.ends_with(['l', 'L']) {
        true => Diagnostic::unsupported(span, "a number that is too large for its default type"),
        false => syntax_error(span, format!("the number {text} does not fit its type")),
    })
}

fn integer(digits: &str, radix: u32, is_negative: bool) -> Option<Constant> {
    let is_long = digits.ends_with(['l', 'L']);
    let magnitude = i128::from_str_radix(digits.trim_end_matches(['l', 'L']), radix).ok()?;
    let value = if is_negative { -magnitude } else { magnitude };
    // Hexadecimal and binary numbers spell bits, and so may set the sign.
    match (is_long, radix) {
        (true, 10) => i64::try_from(value).ok().map(Constant::Long),
        (true, _) => u64::try_from(magnitude).ok().map(|_| Constant::Long(value as i64)),
        (false, 10) => i32::try_from(value).ok().map(Constant::Int),
        (false, _) => u32::try_from(magnitude).ok().map(|_| Constant::Int(value as i32)),
    }
}

fn floating_point(digits: &str, is_negative: bool) -> Option<Constant> {
    let text = format!("{}{}", if is_negative { "-" } else { "" }, digits.trim_end_matches(['f', 'F', 'd', 'D']));
    let is_zero = !text.split(['e', 'E']).next()?.contains(|digit| matches!(digit, '1'..='9'));
    let fits = |value: f64| value.is_finite() && (value != 0.0 || is_zero);
    if digits.ends_with(['f', 'F']) {
        text.parse().ok().filter(|&value: &f32| fits(value.into())).map(|value| Constant::Float(value.to_bits()))
    } else {
        text.parse().ok().filter(|&value| fits(value)).map(|value| Constant::Double(value.to_bits()))
    }
}

/// The length of `text` up to the first `quote` that is not escaped, if that is on the same line.
pub fn quoted_length(text: &str, quote: char) -> Option<usize> {
    let mut letters = text.char_indices();
    loop {
        match letters.next()? {
            (_, '\n') => return None,
            (_, '\\') => letters.next()?,
            (offset, letter) if letter == quote => return Some(offset),
            other => other,
        };
    }
}

/// Which escapes a kind of literal has.
#[derive(Clone, Copy, PartialEq)]
pub enum Escapes {
    None,
    Unicode,
    All,
}

pub fn string(text: &str, escapes: Escapes, rules: &Syntax, span: Span) -> Result<Text> {
    if escapes == Escapes::None || !text.contains('\\') {
        return Ok(text.into());
    }
    let value = String::from_utf16(&unescape(text, escapes, rules, span)?);
    Ok(value.map_err(|_| Diagnostic::unsupported(span, "strings with half of a surrogate pair"))?.into())
}

pub fn unescape(text: &str, escapes: Escapes, rules: &Syntax, span: Span) -> Result<Vec<u16>> {
    let (mut units, mut rest) = (Vec::new(), text);
    while let Some((plain, escaped)) = rest.split_once('\\') {
        units.extend(plain.encode_utf16());
        let length = if escapes == Escapes::All || escaped.starts_with('u') {
            let (unit, length) = escape(escaped, rules).ok_or_else(|| invalid_escape(escaped, span))?;
            units.push(unit);
            length
        } else {
            let doubled = usize::from(escaped.starts_with('\\'));
            units.extend(std::iter::repeat_n(u16::from(b'\\'), 1 + doubled));
            doubled
        };
        rest = &escaped[length..];
    }
    units.extend(rest.encode_utf16());
    Ok(units)
}

/// The value and the length of what follows a backslash.
fn escape(text: &str, rules: &Syntax) -> Option<(u16, usize)> {
    let simple = match text.bytes().next()? {
        b'b' => 8,
        b't' => b'\t',
        b'n' => b'\n',
        b'f' => 12,
        b'r' => b'\r',
        same @ (b'"' | b'\'' | b'\\') => same,
        b'u' => {
            let start = text.len() - text.trim_start_matches('u').len();
            let digits = text.get(start..start + 4).filter(|digits| !digits.starts_with('+'))?;
            return Some((u16::from_str_radix(digits, 16).ok()?, start + 4));
        }
        first @ b'0'..=b'7' if rules.octal_escapes => {
            let digits = text.chars().take(if first <= b'3' { 3 } else { 2 });
            let length = digits.take_while(|digit| digit.is_digit(8)).count();
            return Some((u16::from_str_radix(&text[..length], 8).ok()?, length));
        }
        _ => return None,
    };
    Some((simple.into(), 1))
}

fn invalid_escape(text: &str, span: Span) -> Diagnostic {
    let letter: String = text.chars().take(1).collect();
    syntax_error(span, format!("invalid escape `\\{letter}`")).with_hint("write `\\\\` for a backslash")
}
