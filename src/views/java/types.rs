//! Erased Java types.

use crate::classfile::{JavaType, Kind, MethodSignature, Primitive, Result, corrupt};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Type<'a> {
    pub base: Base<'a>,
    pub dimensions: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Base<'a> {
    Primitive(Primitive),
    Class(&'a str),
    Null,
}

pub const BOOLEAN: Type = Type::primitive(Primitive::Boolean);
pub const BYTE: Type = Type::primitive(Primitive::Byte);
pub const CHAR: Type = Type::primitive(Primitive::Char);
pub const SHORT: Type = Type::primitive(Primitive::Short);
pub const INT: Type = Type::primitive(Primitive::Int);
pub const LONG: Type = Type::primitive(Primitive::Long);
pub const FLOAT: Type = Type::primitive(Primitive::Float);
pub const DOUBLE: Type = Type::primitive(Primitive::Double);
pub const VOID: Type = Type::primitive(Primitive::Void);
pub const NULL: Type = Type { base: Base::Null, dimensions: 0 };
pub const OBJECT: Type = Type::class("java/lang/Object");
pub const STRING: Type = Type::class("java/lang/String");
pub const THROWABLE: Type = Type::class("java/lang/Throwable");

impl<'a> Type<'a> {
    pub const fn primitive(primitive: Primitive) -> Self {
        Type { base: Base::Primitive(primitive), dimensions: 0 }
    }

    pub const fn class(name: &'a str) -> Self {
        Type { base: Base::Class(name), dimensions: 0 }
    }

    pub fn of_kind(kind: Kind) -> Self {
        [INT, LONG, FLOAT, DOUBLE, OBJECT][kind as usize]
    }

    pub fn parse(descriptor: &'a str) -> Result<Self> {
        Type::erased(&JavaType::parse(descriptor)?)
    }

    /// The operand of an instruction: an internal name, or an array's descriptor.
    pub fn named(name: &'a str) -> Result<Self> {
        if name.starts_with('[') { Type::parse(name) } else { Ok(Type::class(name)) }
    }

    fn erased(parsed: &JavaType<'a>) -> Result<Self> {
        match parsed {
            JavaType::Primitive(primitive) => Ok(Type::primitive(*primitive)),
            JavaType::Class(class) => Ok(Type::class(class.name)),
            JavaType::Array(element) => Ok(Type::erased(element)?.array()),
            JavaType::Variable(name) => corrupt(format!("a descriptor has the type variable `{name}`")),
        }
    }

    pub fn array(self) -> Self {
        Type { dimensions: self.dimensions.saturating_add(1), ..self }
    }

    pub fn element(self) -> Option<Self> {
        Some(Type { dimensions: self.dimensions.checked_sub(1)?, ..self })
    }

    pub fn class_name(self) -> Option<&'a str> {
        match self {
            Type { base: Base::Class(name), dimensions: 0 } => Some(name),
            _ => None,
        }
    }

    pub fn kind(self) -> Kind {
        match self {
            Type { base: Base::Primitive(primitive), dimensions: 0 } => primitive.kind().unwrap_or(Kind::Int),
            _ => Kind::Reference,
        }
    }

    pub fn is_reference(self) -> bool {
        self.kind() == Kind::Reference
    }

    /// Whether Java would unbox a value of this type where it sees fit.
    pub fn is_box(self) -> bool {
        let name = self.class_name().and_then(|name| name.strip_prefix("java/lang/"));
        matches!(name, Some("Integer" | "Long" | "Double" | "Float" | "Short" | "Byte" | "Character" | "Boolean"))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct MethodType<'a> {
    pub parameters: Vec<Type<'a>>,
    pub result: Type<'a>,
}

impl<'a> MethodType<'a> {
    pub fn parse(descriptor: &'a str) -> Result<Self> {
        let parsed = MethodSignature::parse(descriptor)?;
        let parameters = parsed.parameters.iter().map(Type::erased).collect::<Result<_>>()?;
        Ok(MethodType { parameters, result: Type::erased(&parsed.result)? })
    }
}
