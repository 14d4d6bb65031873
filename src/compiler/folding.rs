//! Works out operations on constants, in exactly the cases where scalac's typer does.
//!
//! `1 + 2` and `"a" + "b"` are folded. `"a" + 1` and `1 / 0` are left for run time.

use std::cmp::Ordering;

use super::constant::Constant;
use super::name::Name;
use super::symbols::target;
use super::types::{Primitive, Work};

impl Constant {
    /// `op` is the encoded name of a method without parameters, such as `unary_$minus` or `toLong`.
    pub fn fold_unary(self, op: Name) -> Option<Constant> {
        Some(match (op.as_str(), self) {
            ("unary_$bang", Self::Boolean(value)) => Self::Boolean(!value),
            ("unary_$tilde", Self::Int(value)) => Self::Int(!value),
            ("unary_$tilde", Self::Long(value)) => Self::Long(!value),
            ("unary_$plus", Self::Int(_) | Self::Long(_) | Self::Float(_) | Self::Double(_)) => self,
            ("unary_$minus", Self::Int(value)) => Self::Int(value.wrapping_neg()),
            ("unary_$minus", Self::Long(value)) => Self::Long(value.wrapping_neg()),
            ("unary_$minus", Self::Float(bits)) => float(-f32::from_bits(bits)),
            ("unary_$minus", Self::Double(bits)) => double(-f64::from_bits(bits)),
            ("toChar", _) => self.cast(Primitive::Char)?,
            ("toInt", _) => self.cast(Primitive::Int)?,
            ("toLong", _) => self.cast(Primitive::Long)?,
            ("toFloat", _) => self.cast(Primitive::Float)?,
            ("toDouble", _) => self.cast(Primitive::Double)?,
            _ => return None,
        })
    }

    /// `op` is an encoded name, such as `$plus`.
    pub fn fold_binary(self, op: Name, right: Constant) -> Option<Constant> {
        let op = op.as_str();
        match (self, right) {
            (Self::Boolean(left), Self::Boolean(right)) => logic(op, left, right).map(Self::Boolean),
            (Self::String(left), Self::String(right)) if op == "$plus" => {
                // Constants that double at each step must run into the limit.
                Work::spend((left.len() + right.len()) as u64 / 16)
                    .then(|| Self::String(format!("{left}{right}").into()))
            }
            (Self::String(_) | Self::Null, Self::String(_) | Self::Null) => {
                let is_equality = matches!(op, "$eq$eq" | "$bang$eq") && target().syntax.folds_text_comparisons;
                is_equality.then(|| Self::Boolean((self == right) == (op == "$eq$eq")))
            }
            _ if matches!(op, "$less$less" | "$greater$greater" | "$greater$greater$greater") => {
                self.shift(op, right.whole()?)
            }
            _ => {
                let kind = self.number_kind()?.max(right.number_kind()?).max(Primitive::Int);
                let (left, right) = (self.cast(kind)?, right.cast(kind)?);
                match (left.whole(), right.whole()) {
                    (Some(left), Some(right)) => comparison(op, Some(left.cmp(&right)))
                        .or_else(|| Self::Long(whole_arithmetic(op, left, right)?).cast(kind)),
                    // A `Double` has enough digits that rounding its result again gives the right `Float`.
                    _ => comparison(op, left.real()?.partial_cmp(&right.real()?))
                        .or_else(|| double(real_arithmetic(op, left.real()?, right.real()?)?).cast(kind)),
                }
            }
        }
    }

    /// The same value as a `to`, where a literal may stand for one: a number widens, and an `Int` narrows if it fits.
    pub fn convert(self, to: Primitive) -> Option<Constant> {
        let (from, converted) = (self.number_kind()?, self.cast(to)?);
        let fits = from <= Primitive::Int && converted.whole() == self.whole();
        (from.widens_to(to) || fits).then_some(converted)
    }

    /// Converts a number as the JVM does, whatever is lost.
    pub fn cast(self, to: Primitive) -> Option<Constant> {
        let (whole, real) = (self.whole(), self.real()?);
        let int = whole.map_or(real as i32, |whole| whole as i32);
        Some(match to {
            Primitive::Byte => Self::Byte(int as i8),
            Primitive::Short => Self::Short(int as i16),
            Primitive::Char => Self::Char(int as u16),
            Primitive::Int => Self::Int(int),
            Primitive::Long => Self::Long(whole.unwrap_or(real as i64)),
            Primitive::Float => float(whole.map_or(real as f32, |whole| whole as f32)),
            Primitive::Double => double(real),
            Primitive::Unit | Primitive::Boolean => return None,
        })
    }

    fn number_kind(self) -> Option<Primitive> {
        Some(match self {
            Self::Byte(_) => Primitive::Byte,
            Self::Short(_) => Primitive::Short,
            Self::Char(_) => Primitive::Char,
            Self::Int(_) => Primitive::Int,
            Self::Long(_) => Primitive::Long,
            Self::Float(_) => Primitive::Float,
            Self::Double(_) => Primitive::Double,
            _ => return None,
        })
    }

    fn whole(self) -> Option<i64> {
        Some(match self {
            Self::Byte(value) => value.into(),
            Self::Short(value) => value.into(),
            Self::Char(value) => value.into(),
            Self::Int(value) => value.into(),
            Self::Long(value) => value,
            _ => return None,
        })
    }

    fn real(self) -> Option<f64> {
        match self {
            Self::Float(bits) => Some(f32::from_bits(bits).into()),
            Self::Double(bits) => Some(f64::from_bits(bits)),
            _ => self.whole().map(|whole| whole as f64),
        }
    }

    /// Only the left operand decides the width.
    fn shift(self, op: &str, distance: i64) -> Option<Constant> {
        let kind = self.number_kind()?.max(Primitive::Int);
        let (value, bits) = (self.whole()?, if kind == Primitive::Int { 32 } else { 64 });
        let distance = distance & (bits - 1);
        let shifted = match op {
            "$less$less" => value << distance,
            "$greater$greater" => value >> distance,
            _ => ((value as u64 & u64::MAX >> (64 - bits)) >> distance) as i64,
        };
        Self::Long(shifted).cast(kind)
    }
}

/// Class files hold only one NaN.
fn float(value: f32) -> Constant {
    Constant::Float(if value.is_nan() { f32::NAN } else { value }.to_bits())
}

fn double(value: f64) -> Constant {
    Constant::Double(if value.is_nan() { f64::NAN } else { value }.to_bits())
}

fn logic(op: &str, left: bool, right: bool) -> Option<bool> {
    match op {
        "$bar$bar" | "$bar" => Some(left | right),
        "$amp$amp" | "$amp" => Some(left & right),
        "$up" | "$bang$eq" => Some(left != right),
        "$eq$eq" => Some(left == right),
        _ => None,
    }
}

fn comparison(op: &str, order: Option<Ordering>) -> Option<Constant> {
    Some(Constant::Boolean(match op {
        "$eq$eq" => order.is_some_and(Ordering::is_eq),
        "$bang$eq" => order.is_none_or(Ordering::is_ne),
        "$less" => order.is_some_and(Ordering::is_lt),
        "$less$eq" => order.is_some_and(Ordering::is_le),
        "$greater" => order.is_some_and(Ordering::is_gt),
        "$greater$eq" => order.is_some_and(Ordering::is_ge),
        _ => return None,
    }))
}

fn whole_arithmetic(op: &str, left: i64, right: i64) -> Option<i64> {
    Some(match op {
        "$plus" => left.wrapping_add(right),
        "$minus" => left.wrapping_sub(right),
        "$times" => left.wrapping_mul(right),
        "$div" if right != 0 => left.wrapping_div(right),
        "$percent" if right != 0 => left.wrapping_rem(right),
        "$amp" => left & right,
        "$bar" => left | right,
        "$up" => left ^ right,
        _ => return None,
    })
}

fn real_arithmetic(op: &str, left: f64, right: f64) -> Option<f64> {
    Some(match op {
        "$plus" => left + right,
        "$minus" => left - right,
        "$times" => left * right,
        "$div" => left / right,
        "$percent" => left % right,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::Constant::{Boolean, Byte, Char, Int, Long};
    use super::*;

    fn fold(left: Constant, op: &str, right: Constant) -> Option<Constant> {
        left.fold_binary(Name::encode(op), right)
    }

    #[test]
    fn numbers_behave_as_on_the_jvm() {
        assert_eq!(fold(Int(i32::MAX), "+", Char(1)), Some(Int(i32::MIN)));
        assert_eq!(fold(Int(i32::MIN), "/", Int(-1)), Some(Int(i32::MIN)));
        assert_eq!(fold(Int(1), "<<", Long(33)), Some(Int(2)));
        assert_eq!(fold(Int(-1), ">>>", Int(28)), Some(Int(15)));
        assert_eq!(fold(Int(16_777_217), "==", float(16_777_216.0)), Some(Boolean(true)));
        assert_eq!(fold(double(f64::NAN), "!=", double(f64::NAN)), Some(Boolean(true)));
    }

    #[test]
    fn what_scalac_leaves_is_left() {
        assert_eq!(fold(Int(1), "/", Int(0)), None);
        assert_eq!(fold(Constant::String("a".into()), "+", Int(1)), None);
    }

    #[test]
    fn an_int_narrows_only_if_it_fits() {
        assert_eq!(Int(127).convert(Primitive::Byte), Some(Byte(127)));
        assert_eq!(Int(128).convert(Primitive::Byte), None);
        assert_eq!(Long(1).convert(Primitive::Int), None);
    }
}
