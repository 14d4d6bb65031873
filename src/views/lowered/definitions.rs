//! Classes, methods and values, with scalac's names for their flags.

use super::{Printer, names};
use crate::compiler::constant::Constant;
use crate::compiler::name::Name;
use crate::compiler::symbols::{Annotation, AnnotationArg, Flags, Sym};
use crate::compiler::tree::{DefDef, Tree, TreeKind};
use crate::compiler::types::{Type, erasure};

/// In the order in which scalac prints them.
const MODIFIERS: [(Flags, &str); 19] = [
    (Flags::IMPLICIT, "implicit"),
    (Flags::FINAL, "final"),
    (Flags::CASE, "case"),
    (Flags::SEALED, "sealed"),
    (Flags::OVERRIDE, "override"),
    (Flags::ABSTRACT, "abstract"),
    (Flags::MACRO, "<macro>"),
    (Flags::ABSTRACT_OVERRIDE, "absoverride"),
    (Flags::SYNTHETIC, "<synthetic>"),
    (Flags::STABLE, "<stable>"),
    (Flags::STATIC, "<static>"),
    (Flags::CASE_ACCESSOR, "<caseaccessor>"),
    (Flags::BRIDGE, "<bridge>"),
    (Flags::ACCESSOR, "<accessor>"),
    (Flags::SUPER_ACCESSOR, "<superaccessor>"),
    (Flags::PARAM_ACCESSOR, "<paramaccessor>"),
    (Flags::LAZY, "lazy"),
    (Flags::ARTIFACT, "<artifact>"),
    (Flags::NEEDS_FIELD, "<sub_synth>"),
];

impl Printer<'_> {
    pub(super) fn class(&mut self, class: Sym, members: &[Tree]) {
        self.modifiers(class);
        let keyword = match class {
            _ if class.is_trait() => "trait",
            _ if class.is_module_class() => "object",
            _ => "class",
        };
        self.write(format_args!("{keyword} {} extends ", names::term(class)));
        self.separated(names::parents(class), " with ", |printer, parent| match parent.class() {
            Some(parent) if class.name() == "delayedInit$body" => printer.write(names::of_owner(parent)),
            _ => printer.write(names::of_type(parent)),
        });
        if !members.is_empty() {
            let outer = self.class.replace(class);
            self.write(" ");
            self.write("{");
            if class.self_type() != class.own_type() {
                self.write(format_args!(" `this`: {} =>", names::of_type(class.type_constructor())));
            }
            self.rest_of_braces(members, ";", Self::statement);
            self.class = outer;
        }
    }

    pub(super) fn method(&mut self, DefDef { sym, params, body }: &DefDef) {
        self.modifiers(*sym);
        self.write(format_args!("def {}", names::term(*sym)));
        // scalac forgets to give this one method its parentheses.
        if !sym.name().starts_with("delayedEndpoint$") {
            params.iter().for_each(|list| self.params(list));
        }
        self.write(format_args!(": {}", names::of_type(sym.erased().final_result())));
        match &*body.kind {
            TreeKind::Empty => {}
            TreeKind::Block(statements, result) if statements.is_empty() && sym.name() != "$init$" => {
                self.after(" = ", result)
            }
            _ => self.after(" = ", body),
        }
    }

    pub(super) fn params(&mut self, params: &[Sym]) {
        let open = if params.first().is_some_and(|first| first.is(Flags::IMPLICIT)) { "(implicit " } else { "(" };
        self.list([open, ")"], params, |printer, &param| {
            printer.annotations(param);
            printer.write(format_args!("{}: {}", names::term(param), names::of_type(param.erased())));
        });
    }

    pub(super) fn value(&mut self, sym: Sym, value: &Tree) {
        self.modifiers(sym);
        let keyword = if sym.is(Flags::MUTABLE) { "var" } else { "val" };
        self.write(format_args!("{keyword} {}: {} = ", names::term(sym), names::of_type(sym.erased().final_result())));
        if value.is_empty() { self.write("_") } else { self.tree(value) }
    }

    fn modifiers(&mut self, sym: Sym) {
        self.annotations(sym);
        let mut flags = sym.flags();
        flags.set(Flags::FINAL, sym.is(Flags::FINAL) || sym.is_value_class() || sym.name().starts_with("rassoc$"));
        flags.set(Flags::STABLE, sym.is(Flags::STABLE) && !sym.is_local());
        for (_, word) in MODIFIERS.iter().filter(|(flag, _)| flags.intersects(*flag)) {
            self.write(format_args!("{word} "));
        }
        let keyword = if sym.is(Flags::PROTECTED) { "protected" } else { "private" };
        match sym.within() {
            Some(owner) => self.write(format_args!("{keyword}[{}] ", owner.name())),
            None if !sym.is(Flags::PRIVATE | Flags::PROTECTED) => {}
            None if sym.is(Flags::THIS_ONLY) => self.write(format_args!("{keyword}[this] ")),
            None => self.write(format_args!("{keyword} ")),
        }
    }

    fn annotations(&mut self, sym: Sym) {
        for Annotation { ty, args } in sym.annotations() {
            self.write(format_args!("@{}", names::of_type(erasure::boxed(*ty))));
            if !ty.args().is_empty() {
                self.types(ty.args());
            }
            if !args.is_empty() {
                let mut names = argument_names(*ty);
                self.list(["(", ")"], *args, |printer, arg| printer.annotation_argument(names.next(), arg));
            }
            self.write(" ");
        }
    }

    fn annotation_argument(&mut self, name: Option<Name>, arg: &AnnotationArg) {
        name.into_iter().for_each(|name| self.write(format_args!("{name} = ")));
        match *arg {
            AnnotationArg::Constant(Constant::Long(0)) => self.write(0),
            AnnotationArg::Constant(value) => self.literal(value),
            AnnotationArg::ClassOf(ty) => self.class_literal(ty),
            AnnotationArg::Reference(sym) => self.write(sym.full_name(".")),
            AnnotationArg::Other => self.write("…"),
        }
    }

    pub(super) fn types(&mut self, types: &[Type]) {
        self.list(["[", "]"], types, |printer, &ty| printer.write(names::of_type(ty)));
    }
}

/// Only the annotations whose arguments must be constants show their names.
fn argument_names(annotation: Type) -> impl Iterator<Item = Name> {
    let is_marker = |class: &Sym| class.name() == "ConstantAnnotation" || class.name() == "ClassfileAnnotation";
    let class = annotation.class().filter(|class| class.linearization().iter().any(is_marker));
    let constructor = class.and_then(|class| class.constructors().first().copied());
    constructor.into_iter().flat_map(|constructor| constructor.info().params()).map(|param| param.sym.name())
}
