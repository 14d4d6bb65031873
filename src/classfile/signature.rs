//! Descriptors (JVMS §4.3) and generic signatures (§4.7.9.1).
//!
//! A descriptor is a signature without type variables or arguments, so one parser reads both.

use super::{Error, Kind, Result, corrupt};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Primitive {
    Boolean,
    Char,
    Float,
    Double,
    Byte,
    Short,
    Int,
    Long,
    Void,
}

/// In the order of `newarray`'s codes, which start at 4.
const PRIMITIVES: [(Primitive, &str, &str); 9] = [
    (Primitive::Boolean, "Z", "boolean"),
    (Primitive::Char, "C", "char"),
    (Primitive::Float, "F", "float"),
    (Primitive::Double, "D", "double"),
    (Primitive::Byte, "B", "byte"),
    (Primitive::Short, "S", "short"),
    (Primitive::Int, "I", "int"),
    (Primitive::Long, "J", "long"),
    (Primitive::Void, "V", "void"),
];

impl Primitive {
    pub fn from_descriptor(letter: u8) -> Option<Primitive> {
        PRIMITIVES.iter().find(|row| row.1.as_bytes()[0] == letter).map(|row| row.0)
    }

    pub(super) fn from_array_code(code: u8) -> Result<Primitive> {
        match code {
            4..=11 => Ok(PRIMITIVES[usize::from(code) - 4].0),
            _ => corrupt(format!("{code} is not a type of array")),
        }
    }

    /// The operand of `newarray`.
    pub fn array_code(self) -> u8 {
        self as u8 + 4
    }

    pub fn descriptor(self) -> &'static str {
        PRIMITIVES[self as usize].1
    }

    pub fn keyword(self) -> &'static str {
        PRIMITIVES[self as usize].2
    }

    /// How the JVM holds a value of this type. There are none of `void`.
    pub fn kind(self) -> Option<Kind> {
        match self {
            Primitive::Void => None,
            Primitive::Long => Some(Kind::Long),
            Primitive::Float => Some(Kind::Float),
            Primitive::Double => Some(Kind::Double),
            _ => Some(Kind::Int),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum JavaType<'a> {
    Primitive(Primitive),
    Class(ClassType<'a>),
    Array(Box<JavaType<'a>>),
    Variable(&'a str),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ClassType<'a> {
    /// The `Outer<T>` of `Outer<T>.Inner`.
    pub outer: Option<Box<ClassType<'a>>>,
    /// The internal name, or the simple name if there is an `outer`.
    pub name: &'a str,
    pub arguments: Vec<TypeArgument<'a>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TypeArgument<'a> {
    /// `?`
    Any,
    Exact(JavaType<'a>),
    Extends(JavaType<'a>),
    Super(JavaType<'a>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TypeParameter<'a> {
    pub name: &'a str,
    pub class_bound: Option<JavaType<'a>>,
    pub interface_bounds: Vec<JavaType<'a>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ClassSignature<'a> {
    pub type_parameters: Vec<TypeParameter<'a>>,
    pub superclass: JavaType<'a>,
    pub interfaces: Vec<JavaType<'a>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MethodSignature<'a> {
    pub type_parameters: Vec<TypeParameter<'a>>,
    pub parameters: Vec<JavaType<'a>>,
    pub result: JavaType<'a>,
    pub throws: Vec<JavaType<'a>>,
}

impl<'a> JavaType<'a> {
    /// Parses a field's descriptor or signature.
    pub fn parse(text: &'a str) -> Result<JavaType<'a>> {
        Parser::run(text, Parser::java_type)
    }

    /// The slots that a value of this type takes among the locals or on the stack.
    pub fn slots(&self) -> usize {
        match self {
            JavaType::Primitive(primitive) => primitive.kind().map_or(0, Kind::size).into(),
            _ => 1,
        }
    }
}

impl<'a> ClassSignature<'a> {
    pub fn parse(text: &'a str) -> Result<ClassSignature<'a>> {
        Parser::run(text, |parser| {
            let (type_parameters, superclass) = (parser.type_parameters()?, parser.java_type()?);
            let interfaces = parser.repeat(|parser| !parser.rest.is_empty(), Parser::java_type)?;
            Some(ClassSignature { type_parameters, superclass, interfaces })
        })
    }
}

impl<'a> MethodSignature<'a> {
    /// Parses a method's descriptor or signature.
    pub fn parse(text: &'a str) -> Result<MethodSignature<'a>> {
        Parser::run(text, |parser| {
            let type_parameters = parser.type_parameters()?;
            parser.eat('(').then_some(())?;
            let parameters = parser.repeat(|parser| !parser.eat(')'), Parser::java_type)?;
            let result = parser.java_type()?;
            let throws = parser.repeat(|parser| parser.eat('^'), Parser::java_type)?;
            Some(MethodSignature { type_parameters, parameters, result, throws })
        })
    }
}

/// An array has at most 255 dimensions, and no compiler nests arguments as deeply.
const MAX_NESTING: u32 = 256;

struct Parser<'a> {
    rest: &'a str,
    depth: u32,
}

impl<'a> Parser<'a> {
    fn run<T>(text: &'a str, rule: impl FnOnce(&mut Self) -> Option<T>) -> Result<T> {
        let mut parser = Parser { rest: text, depth: 0 };
        let parsed = rule(&mut parser).filter(|_| parser.rest.is_empty());
        parsed.ok_or_else(|| Error::Corrupt(format!("`{}` is not a descriptor or signature", text.escape_debug())))
    }

    fn eat(&mut self, expected: char) -> bool {
        self.rest.strip_prefix(expected).map(|rest| self.rest = rest).is_some()
    }

    fn name_before(&mut self, ends: &[u8]) -> Option<&'a str> {
        let (name, rest) = self.rest.split_at(self.rest.bytes().position(|byte| ends.contains(&byte))?);
        self.rest = rest;
        Some(name)
    }

    fn repeat<T>(&mut self, more: fn(&mut Self) -> bool, item: fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut items = Vec::new();
        while more(self) {
            items.push(item(self)?);
        }
        Some(items)
    }

    /// A list in angle brackets, if one comes next.
    fn bracketed<T>(&mut self, item: fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        if self.eat('<') { self.repeat(|parser| !parser.eat('>'), item) } else { Some(Vec::new()) }
    }

    fn type_parameters(&mut self) -> Option<Vec<TypeParameter<'a>>> {
        self.bracketed(|parser| {
            let name = parser.name_before(b":")?;
            parser.eat(':');
            let class_bound = if parser.rest.starts_with([':', '>']) { None } else { Some(parser.java_type()?) };
            let interface_bounds = parser.repeat(|parser| parser.eat(':'), Parser::java_type)?;
            Some(TypeParameter { name, class_bound, interface_bounds })
        })
    }

    fn java_type(&mut self) -> Option<JavaType<'a>> {
        let (first, rest) = self.rest.split_at_checked(1).filter(|_| self.depth < MAX_NESTING)?;
        self.rest = rest;
        self.depth += 1;
        let parsed = match first.as_bytes()[0] {
            b'L' => JavaType::Class(self.class_type(None)?),
            b'[' => JavaType::Array(Box::new(self.java_type()?)),
            b'T' => JavaType::Variable(self.name_before(b";").filter(|_| self.eat(';'))?),
            letter => JavaType::Primitive(Primitive::from_descriptor(letter)?),
        };
        self.depth -= 1;
        Some(parsed)
    }

    fn class_type(&mut self, outer: Option<Box<ClassType<'a>>>) -> Option<ClassType<'a>> {
        let class = ClassType { outer, name: self.name_before(b"<.;")?, arguments: self.bracketed(Self::argument)? };
        if !self.eat('.') {
            return self.eat(';').then_some(class);
        }
        self.depth += 1;
        let inner = (self.depth < MAX_NESTING).then(|| self.class_type(Some(Box::new(class))))?;
        self.depth -= 1;
        inner
    }

    fn argument(&mut self) -> Option<TypeArgument<'a>> {
        if self.eat('*') {
            Some(TypeArgument::Any)
        } else if self.eat('+') {
            self.java_type().map(TypeArgument::Extends)
        } else if self.eat('-') {
            self.java_type().map(TypeArgument::Super)
        } else {
            self.java_type().map(TypeArgument::Exact)
        }
    }
}
