//! Prints a class and its members.

use super::{MethodScope, Printer};
use crate::classfile::{Access, ClassFile, Constant, Member, Result, javap};
use crate::views::java::expr::{Expr, Node};
use crate::views::java::names::simple_name;
use crate::views::java::types::{BOOLEAN, CHAR, MethodType, OBJECT, Type};
use crate::views::java::{Context, Decompiled, constructors, decompile};
use crate::views::roles::{self, Method, Program};
use crate::views::{Note, marks};

impl<'a> Printer<'a> {
    pub(super) fn class(
        &mut self,
        class: &'a ClassFile<'a>,
        methods: &[Method<'a>],
        program: &Program<'a>,
    ) -> Result<()> {
        let bootstraps = class.attributes().bootstrap_methods()?;
        let context = Context { program, class, methods, bootstraps: &bootstraps };
        let mut bodies = methods.iter().map(|method| decompile(&context, method)).collect::<Result<Vec<_>>>()?;
        let initializers = constructors::tidy(&context, &mut bodies);
        let start = self.listing.lines.len();
        self.class_name = class.name();
        let private = class.methods().filter(|method| method.access.contains(Access::PRIVATE));
        self.private_methods = private.map(|method| (method.name, method.descriptor)).collect();
        self.header(class);
        self.depth += 1;
        for field in class.fields() {
            let initializer = initializers.iter().find(|it| it.field == field.name);
            self.field(&field, initializer)?;
        }
        for (method, body) in methods.iter().zip(bodies) {
            self.method(class, method, body)?;
        }
        self.depth -= 1;
        self.end_line("}", None);
        self.listing.define(start, class.name(), None).is_boilerplate = roles::is_mirror(class, methods);
        Ok(())
    }

    fn header(&mut self, class: &'a ClassFile<'a>) {
        self.write(&javap::class_keywords(class));
        self.write(simple_name(class.name()));
        if let Some(parent) = class.super_name().map(Type::class).filter(|&parent| parent != OBJECT) {
            self.write(" extends ");
            self.write_type(parent);
        }
        self.write_classes(
            if class.is_interface() { " extends " } else { " implements " },
            class.interfaces().collect(),
        );
        self.note(marks::note_for_class(class));
        self.end_line(" {", None);
    }

    fn write_classes(&mut self, keyword: &str, classes: Vec<&'a str>) {
        self.write(if classes.is_empty() { "" } else { keyword });
        self.write_separated(classes, ", ", |printer, class| printer.write_type(Type::class(class)));
    }

    fn field(&mut self, field: &Member<'a>, initializer: Option<&constructors::Initializer<'a>>) -> Result<()> {
        let (start, of) = (self.listing.lines.len(), Type::parse(field.descriptor)?);
        self.write(&javap::field_modifiers(field));
        self.write_type(of);
        self.text.extend([" ", field.name]);
        let constant = field.attributes.constant_value()?.filter(|_| field.is_static()).map(|it| literal(it, of));
        if let Some(value) = initializer.map(|it| &it.value).or(constant.as_ref()) {
            self.write(" = ");
            self.expression(value);
        }
        self.note(marks::note_for_name(field.name));
        self.end_line(";", initializer.and_then(|it| it.line));
        self.listing.define(start, self.class_name, Some(field.name));
        Ok(())
    }

    fn method(&mut self, class: &ClassFile, method: &Method<'a>, decompiled: Decompiled<'a>) -> Result<()> {
        self.separate();
        let (start, line) = (self.listing.lines.len(), method.first_line());
        self.method = MethodScope { variables: decompiled.variables, ..MethodScope::default() };
        self.signature(class, &method.member)?;
        self.note(method.role.note);
        match &decompiled.body {
            None => self.end_line(";", None),
            Some(body) if body.is_empty() => self.end_line(" {}", line),
            Some(body) => {
                self.end_line(if method.role.note == Some(Note::Bridge) { " { // bridge" } else { " {" }, line);
                self.indented(body);
                self.end_line("}", None);
            }
        }
        // Java has no way to write its body, and javac makes a method of this name for itself.
        if method.role.note == Some(Note::DeserializeLambda) {
            self.listing.lines[start..].iter_mut().for_each(|line| line.text.insert_str(super::INDENT.len(), "// "));
        }
        self.listing.define(start, class.name(), Some(method.member.name)).is_boilerplate = method.role.is_boilerplate;
        Ok(())
    }

    fn signature(&mut self, class: &ClassFile, method: &Member<'a>) -> Result<()> {
        if method.name == "<clinit>" {
            self.write("static");
            return Ok(());
        }
        self.write(&javap::method_modifiers(class, method));
        if method.name == "<init>" {
            self.write(simple_name(class.name()));
        } else {
            let result = MethodType::parse(method.descriptor)?.result;
            self.method.result = Some(result);
            self.write_type(result);
            self.text.extend([" ", method.name]);
        }
        self.write("(");
        self.write_separated(self.method.variables.parameters.clone(), ", ", Self::declare);
        if let Some(last) = self.text.rfind("[] ").filter(|_| method.access.contains(Access::VARARGS)) {
            self.text.replace_range(last..last + 2, "...");
        }
        self.write(")");
        self.write_classes(" throws ", method.attributes.exceptions()?);
        Ok(())
    }
}

fn literal<'a>(constant: Constant<'a>, of: Type) -> Expr<'a> {
    match (constant, of) {
        (Constant::Int(value), BOOLEAN) => Node::Boolean(value != 0).leaf(),
        (Constant::Int(value), CHAR) => Node::Char(value as u16).leaf(),
        _ => Node::Constant(constant).leaf(),
    }
}
