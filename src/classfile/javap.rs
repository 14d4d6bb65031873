//! Declarations, constants and instructions in the notation of the JDK's `javap`, less constant-pool numbers.

use std::fmt::{self, Display, Formatter, LowerExp, Write, from_fn};

use super::signature::{ClassType, TypeArgument, TypeParameter};
use super::{Access, ClassFile, ClassSignature, Constant, Dynamic, Insn, JavaType, Member, MemberRef};
use super::{MethodSignature, Op, Result};

const OBJECT: &str = "java/lang/Object";

const COMMON_MODIFIERS: [(Access, &str); 5] = [
    (Access::PUBLIC, "public "),
    (Access::PRIVATE, "private "),
    (Access::PROTECTED, "protected "),
    (Access::STATIC, "static "),
    (Access::FINAL, "final "),
];

fn modifiers(access: Access, others: &[(Access, &'static str)]) -> String {
    COMMON_MODIFIERS.iter().chain(others).filter(|row| access.contains(row.0)).map(|row| row.1).collect()
}

/// The words before a class's name, such as `public final class `.
pub fn class_keywords(class: &ClassFile) -> String {
    let access = class.access & (Access::PUBLIC | Access::FINAL | Access::ABSTRACT);
    match class.is_interface() {
        true => modifiers(access, &[]) + "interface ",
        false => modifiers(access, &[(Access::ABSTRACT, "abstract ")]) + "class ",
    }
}

pub fn field_modifiers(field: &Member) -> String {
    modifiers(field.access, &[(Access::VOLATILE, "volatile "), (Access::TRANSIENT, "transient ")])
}

pub fn method_modifiers(class: &ClassFile, method: &Member) -> String {
    const OTHERS: [(Access, &str); 4] = [
        (Access::SYNCHRONIZED, "synchronized "),
        (Access::NATIVE, "native "),
        (Access::ABSTRACT, "abstract "),
        (Access::STRICT, "strictfp "),
    ];
    let is_default =
        class.is_interface() && !method.access.intersects(Access::ABSTRACT | Access::STATIC | Access::PRIVATE);
    modifiers(method.access, &OTHERS) + if is_default { "default " } else { "" }
}

pub fn class_declaration(class: &ClassFile) -> Result<String> {
    let mut text = class_keywords(class) + &class.name().replace('/', ".");
    let (superclass, interfaces) = match class.attributes().signature()? {
        Some(signature) => {
            let signature = ClassSignature::parse(signature)?;
            text += &type_parameters(&signature.type_parameters);
            let superclass = Some(&signature.superclass).filter(|superclass| !is_object(superclass));
            (superclass.map(JavaType::to_string), joined(&signature.interfaces, ", ").to_string())
        }
        None => {
            let superclass = class.super_name().filter(|&name| name != OBJECT).map(|name| name.replace('/', "."));
            (superclass, class.interfaces().collect::<Vec<_>>().join(",").replace('/', "."))
        }
    };
    if let Some(superclass) = superclass.filter(|_| !class.is_interface()) {
        text = text + " extends " + &superclass;
    }
    if !interfaces.is_empty() {
        text = text + if class.is_interface() { " extends " } else { " implements " } + &interfaces;
    }
    Ok(text)
}

pub fn field_declaration(field: &Member) -> Result<String> {
    let field_type = JavaType::parse(field.attributes.signature()?.unwrap_or(field.descriptor))?;
    Ok(format!("{}{field_type} {};", field_modifiers(field), field.name))
}

pub fn method_declaration(class: &ClassFile, method: &Member) -> Result<String> {
    let signature = MethodSignature::parse(method.attributes.signature()?.unwrap_or(method.descriptor))?;
    let mut text = method_modifiers(class, method);
    if !signature.type_parameters.is_empty() {
        text = text + &type_parameters(&signature.type_parameters) + " ";
    }
    let mut parameters = joined(&signature.parameters, ", ").to_string();
    if let Some(last) = parameters.rfind("[]").filter(|_| method.access.contains(Access::VARARGS)) {
        parameters.replace_range(last..last + 2, "...");
    }
    text += &match method.name {
        "<clinit>" => "{}".to_owned(),
        "<init>" => format!("{}({parameters})", class.name().replace('/', ".")),
        name => format!("{} {name}({parameters})", signature.result),
    };
    let exceptions = method.attributes.exceptions()?;
    if !exceptions.is_empty() {
        // javap leaves the slashes in a clause that it takes from a generic signature.
        let generic =
            Some(joined(&signature.throws, ", ").to_string().replace('.', "/")).filter(|text| !text.is_empty());
        text = text + " throws " + &generic.unwrap_or_else(|| exceptions.join(", ").replace('/', "."));
    }
    Ok(text + ";")
}

fn is_object(java_type: &JavaType) -> bool {
    matches!(java_type, JavaType::Class(ClassType { name: OBJECT, .. }))
}

fn joined<T: Display>(items: &[T], separator: &str) -> impl Display {
    from_fn(move |f| {
        let mut items = items.iter().enumerate();
        items.try_for_each(|(index, item)| write!(f, "{}{item}", if index == 0 { "" } else { separator }))
    })
}

fn type_parameters(parameters: &[TypeParameter]) -> String {
    if parameters.is_empty() { String::new() } else { format!("<{}>", joined(parameters, ", ")) }
}

impl Display for TypeParameter<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let class_bound = self.class_bound.iter().filter(|bound| !is_object(bound));
        let bounds: Vec<_> = class_bound.chain(&self.interface_bounds).collect();
        write!(f, "{}{}{}", self.name, if bounds.is_empty() { "" } else { " extends " }, joined(&bounds, " & "))
    }
}

impl Display for JavaType<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            JavaType::Primitive(primitive) => f.write_str(primitive.keyword()),
            JavaType::Class(class) => class.fmt(f),
            JavaType::Array(element) => write!(f, "{element}[]"),
            JavaType::Variable(name) => f.write_str(name),
        }
    }
}

impl Display for ClassType<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        if let Some(outer) = &self.outer {
            write!(f, "{outer}.")?;
        }
        f.write_str(&self.name.replace('/', "."))?;
        if self.arguments.is_empty() { Ok(()) } else { write!(f, "<{}>", joined(&self.arguments, ", ")) }
    }
}

impl Display for TypeArgument<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            TypeArgument::Any => f.write_str("?"),
            TypeArgument::Exact(exact) => exact.fmt(f),
            TypeArgument::Extends(bound) => write!(f, "? extends {bound}"),
            TypeArgument::Super(bound) => write!(f, "? super {bound}"),
        }
    }
}

/// The numbers that follow an instruction's mnemonic, given the opcode it was written with. Labels are left out.
pub fn operands(insn: &Insn, op: Op) -> Result<String> {
    Ok(match *insn {
        Insn::Push(value) => value.to_string(),
        Insn::Load(_, slot) if op <= Op::Aload => slot.to_string(),
        Insn::Store(_, slot) if op <= Op::Astore => slot.to_string(),
        Insn::Ret(slot) => slot.to_string(),
        Insn::Iinc(slot, step) => format!("{slot}, {step}"),
        Insn::NewArray(element) => format!(" {}", element.keyword()),
        Insn::MultiNewArray(_, dimensions) => dimensions.to_string(),
        Insn::InvokeDynamic(_) => "0".to_owned(),
        Insn::Invoke(Op::Invokeinterface, method) => {
            let slots = MethodSignature::parse(method.descriptor)?.parameters.into_iter().map(|it| it.slots());
            (1 + slots.sum::<usize>()).to_string()
        }
        _ => String::new(),
    })
}

/// The pool entry that an instruction refers to, as javap's comment has it. Members of `this_class` go unqualified.
pub fn pool_operand(insn: &Insn, this_class: &str) -> Option<impl Display> {
    use Insn::{Field, Invoke, InvokeDynamic, Ldc, MultiNewArray, Type};
    let entry = from_fn(move |f| match insn {
        Ldc(value) => f.write_str(&constant(value, this_class)),
        Field(_, field) => write!(f, "Field {}", member(field, this_class)),
        Invoke(_, method) if method.is_interface => write!(f, "InterfaceMethod {}", member(method, this_class)),
        Invoke(_, method) => write!(f, "Method {}", member(method, this_class)),
        InvokeDynamic(site) => write!(f, "InvokeDynamic {}", dynamic(site)),
        Type(_, class) | MultiNewArray(class, _) => write!(f, "class {}", quoted_if_odd(class)),
        _ => Ok(()),
    });
    matches!(insn, Ldc(_) | Field(..) | Invoke(..) | InvokeDynamic(_) | Type(..) | MultiNewArray(..)).then_some(entry)
}

pub fn constant(value: &Constant, this_class: &str) -> String {
    match value {
        Constant::Int(value) => format!("int {value}"),
        Constant::Long(value) => format!("long {value}l"),
        Constant::Float(value) => format!("float {}f", floating_point(*value)),
        Constant::Double(value) => format!("double {}d", floating_point(*value)),
        Constant::String(_) | Constant::IllFormedString(_) => {
            format!("String {}", escaped(&value.utf16().unwrap_or_default(), "\"'"))
        }
        Constant::Class(class) => format!("class {}", quoted_if_odd(class)),
        Constant::MethodType(descriptor) => format!("MethodType {descriptor}"),
        Constant::MethodHandle(handle) => {
            format!("MethodHandle {} {}", handle.kind_name(), member(&handle.member, this_class))
        }
        Constant::Dynamic(site) => format!("Dynamic {}", dynamic(site)),
    }
}

fn member(member: &MemberRef, this_class: &str) -> impl Display {
    from_fn(move |f| {
        if member.owner != this_class {
            write!(f, "{}.", quoted_if_odd(member.owner))?;
        }
        write!(f, "{}:{}", quoted_if_odd(member.name), member.descriptor)
    })
}

fn dynamic(site: &Dynamic) -> String {
    format!("#{}:{}:{}", site.bootstrap, quoted_if_odd(site.name), site.descriptor)
}

fn quoted_if_odd(name: &str) -> impl Display {
    let mut before = '/';
    let is_path_of_identifiers = name.chars().all(|letter| {
        let is_first = std::mem::replace(&mut before, letter) == '/';
        matches!(letter, '/' | '$' | '_') || letter.is_alphanumeric() && !(is_first && letter.is_numeric())
    });
    from_fn(move |f| match is_path_of_identifiers {
        true => f.write_str(name),
        false => write!(f, "\"{}\"", escaped(&name.encode_utf16().collect::<Vec<_>>(), "\"")),
    })
}

/// Text as it stands inside a Java literal, with the given quotes escaped.
pub fn escaped(units: &[u16], quotes: &str) -> impl Display {
    from_fn(move |f| {
        char::decode_utf16(units.iter().copied()).try_for_each(|decoded| match decoded {
            Ok('\t') => f.write_str("\\t"),
            Ok('\n') => f.write_str("\\n"),
            Ok('\r') => f.write_str("\\r"),
            Ok('\u{8}') => f.write_str("\\b"),
            Ok('\u{c}') => f.write_str("\\f"),
            Ok(letter) if letter == '\\' || quotes.contains(letter) => write!(f, "\\{letter}"),
            Ok(letter) if letter.is_control() => write!(f, "\\u{:04x}", u32::from(letter)),
            Ok(letter) => f.write_char(letter),
            Err(surrogate) => write!(f, "\\u{:04x}", surrogate.unpaired_surrogate()),
        })
    })
}

/// As Java's `Double.toString` and `Float.toString` are specified: the shortest decimal of two digits or more.
pub fn floating_point<F: Into<f64> + Copy + fmt::Debug + LowerExp>(value: F) -> String {
    let magnitude = value.into().abs();
    if !magnitude.is_finite() {
        return format!("{value:?}").replace("inf", "Infinity");
    }
    if magnitude == 0.0 || (1e-3..1e7).contains(&magnitude) {
        return format!("{value:?}");
    }
    let shortest = format!("{value:e}");
    if shortest.contains('.') { shortest } else { format!("{value:.1e}") }.replace('e', "E")
}
