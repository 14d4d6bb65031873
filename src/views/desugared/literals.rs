//! Constants as Scala source.

use crate::classfile::javap::{escaped, floating_point};
use crate::compiler::constant::Constant;

pub(super) fn literal(value: Constant) -> String {
    match value {
        Constant::Unit => "()".to_owned(),
        Constant::Null => "null".to_owned(),
        Constant::Boolean(value) => value.to_string(),
        Constant::Byte(value) => format!("({value}: Byte)"),
        Constant::Short(value) => format!("({value}: Short)"),
        Constant::Char(unit) => format!("'{}'", escaped(&[unit], "'")),
        Constant::Int(value) => value.to_string(),
        Constant::Long(value) => format!("{value}L"),
        Constant::Float(bits) => real(floating_point(f32::from_bits(bits)).to_string(), "Float", "f"),
        Constant::Double(bits) => real(floating_point(f64::from_bits(bits)).to_string(), "Double", ""),
        Constant::String(text) => format!("\"{}\"", escaped(&text.encode_utf16().collect::<Vec<_>>(), "\"")),
    }
}

fn real(digits: String, class: &str, suffix: &str) -> String {
    match digits.as_str() {
        "NaN" => format!("{class}.NaN"),
        "Infinity" => format!("{class}.PositiveInfinity"),
        "-Infinity" => format!("{class}.NegativeInfinity"),
        _ => digits + suffix,
    }
}
