//! Classes, traits, objects and anonymous classes.

use rustc_hash::FxHashMap;

use super::Printer;
use super::definitions::access;
use super::enums::is_enum_case;
use super::names::{Scope, is_package_object, spell};
use super::text::Text;
use crate::compiler::symbols::{Builtin, Flags, Sym};
use crate::compiler::tree::{DefDef, Tree, TreeKind};
use crate::compiler::types::{Type, TypeKind};

/// The package in whose clause a top-level definition is written.
pub(super) fn declaring_package(class: Sym) -> Sym {
    if is_package_object(class) && !class.is(Flags::SYNTHETIC) { class.owner().owner() } else { class.owner() }
}

fn primary_constructor(body: &[Tree]) -> Option<&DefDef> {
    body.iter().find_map(|member| match &*member.kind {
        TreeKind::DefDef(method) if method.sym.is_primary_constructor() => Some(method),
        _ => None,
    })
}

impl Printer<'_> {
    pub(super) fn class(&mut self, class: Sym, body: &[Tree]) -> Text {
        let head = self.class_head(class);
        let constructor = primary_constructor(body);
        let params = constructor.into_iter().flat_map(|constructor| constructor.params.iter().flatten());
        let locals = class.type_params().iter().chain(params).copied().collect();
        let head = self.within(Scope::Locals(locals), |this| {
            let head = Text::from(head) + this.type_params(class.type_params());
            let head =
                constructor.into_iter().fold(head, |head, constructor| head + this.class_params(class, constructor));
            match this.parents(class, body) {
                parents if parents.is_empty() => head,
                parents if class.is(Flags::GIVEN) => head + ": " + parents + " with",
                parents => head.followed_by(Text::from("extends ") + parents),
            }
        });
        match self.class_body(class, body) {
            members if members.is_empty() && !class.is(Flags::GIVEN) => head,
            members => Text::stack([head + " {", members.indented(), "}".into()]),
        }
    }

    pub(super) fn anonymous_class(&mut self, class: Sym, body: &[Tree]) -> Text {
        let parents = self.parents(class, body);
        let head = if parents.is_empty() { "new ".into() } else { Text::from("new ") + parents + " " };
        head + self.class_body(class, body).braced()
    }

    fn class_head(&mut self, class: Sym) -> String {
        let case = if class.is(Flags::CASE) { "case " } else { "" };
        let name = spell(class.name());
        match class.module() {
            _ if class.is(Flags::GIVEN) => format!("{}given {name}", access(class)),
            None if is_enum_case(class) => format!("case {name}"),
            None if class.is(Flags::ENUM) => format!("{}enum {name}", access(class)),
            Some(module) if is_package_object(module) => format!("package object {}", spell(module.owner().name())),
            Some(module) => format!("{}{case}object {name}", self.modifiers(module).replace("final ", "")),
            None if class.is_trait() => format!("{}trait {name}", self.modifiers(class)),
            None if class.is(Flags::ABSTRACT) => format!("{}abstract {case}class {name}", self.modifiers(class)),
            None => format!("{}{case}class {name}", self.modifiers(class)),
        }
    }

    fn class_params(&mut self, class: Sym, constructor: &DefDef) -> Text {
        let access = access(constructor.sym);
        let is_implied =
            matches!(&constructor.params[..], [only] if only.is_empty()) && !class.is(Flags::CASE) && access.is_empty();
        if is_implied || class.is_module_class() {
            return Text::default();
        }
        let members = class.param_accessors().into_iter().map(|member| (member.name(), self.member_prefix(member)));
        let prefixes: FxHashMap<_, _> = members.collect();
        let access = if access.is_empty() { access } else { format!(" {access}") };
        Text::from(access) + self.param_lists(constructor, |name| prefixes.get(&name).cloned().unwrap_or_default())
    }

    fn member_prefix(&mut self, member: Sym) -> String {
        let modifiers = self.modifiers(member).replace("implicit ", "");
        match modifiers.as_str() {
            _ if member.owner().is(Flags::GIVEN) => String::new(),
            _ if member.is(Flags::MUTABLE) => format!("{modifiers}var "),
            "" if member.is(Flags::CASE_ACCESSOR) => String::new(),
            _ if !member.is_method() => String::new(),
            _ => format!("{modifiers}val "),
        }
    }

    /// Without the parents that go without saying.
    pub(super) fn parents(&mut self, class: Sym, body: &[Tree]) -> Text {
        let is_case = [Some(class), class.companion()].into_iter().flatten().any(|class| class.is(Flags::CASE));
        let is_implied = |parent: &Type| {
            let is_case_parent = ["scala.Product", "scala.Serializable", "java.io.Serializable"]
                .iter()
                .any(|name| parent.is_class(name));
            let is_enum_parent = parent.is_class("scala.reflect.Enum") || parent.is_class("scala.runtime.EnumValue");
            let is_only = class.is(Flags::GIVEN) && class.parents().len() == 1;
            parent.builtin() == Some(Builtin::Object) && !is_only
                || class.is(Flags::ENUM) && is_enum_parent
                || is_case && is_case_parent
        };
        let mut text = self.early_definitions(body);
        for parent in class.parents().iter().filter(|parent| !is_implied(parent)) {
            let written = self.simple_type(*parent).unwrap_or_else(|| parent.to_string());
            text = if text.is_empty() { written.into() } else { text + " with " + written };
            if let Some(call) = super_call(body, *parent) {
                text = text + self.super_arguments(call);
            }
        }
        text
    }

    fn early_definitions(&mut self, body: &[Tree]) -> Text {
        let mut locals = Vec::new();
        primary_constructor(body).into_iter().for_each(|it| it.body.for_each_child(&mut |child| locals.push(child)));
        let early = Text::stack(self.statements(locals.into_iter().filter(|local| is_early(local))));
        if early.is_empty() { early } else { early.braced() }
    }

    fn super_arguments(&mut self, call: &Tree) -> Text {
        match &*call.kind {
            TreeKind::Apply(function, args) if !args.is_empty() || matches!(*function.kind, TreeKind::Apply(..)) => {
                let earlier = self.super_arguments(function);
                let is_first_empty = earlier.is_empty() && matches!(*function.kind, TreeKind::Apply(..));
                (if is_first_empty { "()".into() } else { earlier }) + self.argument_list(0, function, args)
            }
            _ => Text::default(),
        }
    }

    fn class_body(&mut self, class: Sym, body: &[Tree]) -> Text {
        self.within(Scope::Members(class), |this| {
            this.scopes.push(Scope::Locals(class.type_params().to_vec()));
            let self_type = this.self_type(class).map(|ty| Text::from(format!("this: {ty} =>")));
            let members = Text::paragraphs(
                this.statements(body.iter().filter(|member| !is_early(member) && !imports_own_cases(class, member))),
            );
            let cases = this.enum_cases(class);
            Text::stack(self_type.into_iter().chain([cases, members]))
        })
    }

    fn self_type(&mut self, class: Sym) -> Option<String> {
        let declared = match class.self_type().kind() {
            _ if class.self_type() == class.own_type() || class.is_module_class() => return None,
            TypeKind::Refined { parents: [own, rest @ ..], members: [] } if *own == class.own_type() => {
                Type::intersection(rest)
            }
            _ => class.self_type(),
        };
        self.simple_type(declared)
    }
}

fn imports_own_cases(class: Sym, member: &Tree) -> bool {
    class.is(Flags::ENUM)
        && matches!(&*member.kind, TreeKind::Import(import) if import.qualifier.ty.symbol() == class.companion())
}

fn is_early(member: &Tree) -> bool {
    member.defined().is_some_and(|sym| sym.is(Flags::EARLY))
}

fn super_call(body: &[Tree], parent: Type) -> Option<&Tree> {
    let TreeKind::Block(statements, _) = &*primary_constructor(body)?.body.kind else { return None };
    let constructs_parent = |tree: &Tree| {
        tree.symbol().is_some_and(|called| called.is_constructor() && Some(called.owner()) == parent.class())
    };
    statements.iter().find(|statement| constructs_parent(statement))
}
