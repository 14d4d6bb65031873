//! Completes an `enum` that extends `java.lang.Enum`, whose constructor needs each value's name and ordinal.
//!
//! before: `class Suit extends Enum; object Suit { static val Hearts = new Suit {} }`
//! after:  `class Suit($name, _$ordinal) extends Enum($name, _$ordinal) { static var Hearts = Suit$.Hearts }; object …`

use super::constructors::is_constructor_call;
use super::{Phase, erased};
use crate::compiler::Span;
use crate::compiler::diagnostic::Result;
use crate::compiler::symbols::{Flags, Sym};
use crate::compiler::tree::{DefDef, Tree, TreeKind, Unit};
use crate::compiler::types::Type;

pub(super) const PHASE: Phase = Phase { name: "javaenums", run, leaves: |_| true };

fn run(unit: &mut Unit) -> Result<()> {
    super::for_each_class(unit, &mut |class, members| {
        if is_java_enum(class) {
            members.iter_mut().for_each(take_name_and_ordinal);
            members.extend(values(class).into_iter().map(|value| mirror_field(class, value)));
        } else if let Some(enumeration) = class.companion().filter(|&it| class.is_module_class() && is_java_enum(it)) {
            members.iter_mut().for_each(|member| pass_name_and_ordinal(member, enumeration));
            members.extend(values(enumeration).into_iter().map(|value| publish(enumeration, value)));
        }
        Ok(())
    })
}

fn is_java_enum(class: Sym) -> bool {
    class.is(Flags::ENUM) && class.superclass().is_some_and(|parent| parent.is_named("java.lang.Enum"))
}

/// The companion's static fields, in order.
fn values(enumeration: Sym) -> Vec<Sym> {
    let members = enumeration.companion().into_iter().flat_map(Sym::decls);
    members.filter(|member| member.flags().contains(Flags::ENUM | Flags::STATIC)).collect()
}

/// Gives a constructor two more parameters, which it passes on.
fn take_name_and_ordinal(member: &mut Tree) {
    let TreeKind::DefDef(DefDef { sym, params, body }) = &mut *member.kind else { return };
    if sym.is_constructor() {
        let added = [("$name", Type::string()), ("_$ordinal", Type::int())];
        let added = added.map(|(name, ty)| erased::value(name, *sym, Flags::PARAM, ty));
        params[0].extend(added);
        sym.set_erased(erased::signature(&params[0], sym.erased().result()));
        add_arguments(body, is_constructor_call, &erased::idents(&added, body.span));
    }
}

/// Plain values are made by `$new`, which has both as parameters. Any other has a class of its own.
fn pass_name_and_ordinal(member: &mut Tree, enumeration: Sym) {
    let (Some(sym), span) = (member.defined(), member.span) else { return };
    let position = values(enumeration).iter().position(|&value| value == sym);
    let args = match (position, sym.erased().params()) {
        (Some(ordinal), _) => vec![Tree::string(&sym.name().decode(), span), erased::int(ordinal as i32, span)],
        (_, [ordinal, name]) if sym.name() == "$new" => erased::idents(&[name.sym, ordinal.sym], span),
        _ => return,
    };
    add_arguments(
        member,
        |call| call.symbol().is_some_and(|it| it.is_constructor() && it.owner() == enumeration),
        &args,
    );
}

/// The typer's stand-ins for the arguments of Java's constructor are replaced.
fn add_arguments(code: &mut Tree, is_wanted: impl Fn(&Tree) -> bool, added: &[Tree]) {
    code.rewrite(&mut |call| {
        if let (true, TreeKind::Apply(constructor, args)) = (is_wanted(call), &mut *call.kind) {
            args.retain(|_| constructor.symbol().is_some_and(|sym| !sym.is(Flags::JAVA)));
            args.extend_from_slice(added);
        }
    });
}

/// Java looks for the values in the enum's own class.
fn mirror_field(enumeration: Sym, value: Sym) -> Tree {
    Tree::val_def(mirror(enumeration, value), read(value), span_of(value))
}

/// Whichever of the two classes is initialized first, the mirror ends up with the value.
fn publish(enumeration: Sym, value: Sym) -> Tree {
    read(mirror(enumeration, value)).assign(read(value))
}

fn mirror(enumeration: Sym, value: Sym) -> Sym {
    let flags = Flags::STATIC | Flags::ENUM | Flags::MUTABLE;
    let declare = || enumeration.enter(erased::value(value.name(), enumeration, flags, value.erased()));
    enumeration.term(value.name()).filter(|field| field.is(Flags::ENUM)).unwrap_or_else(declare)
}

fn read(field: Sym) -> Tree {
    erased::select(erased::this(field.owner(), span_of(field)), field)
}

fn span_of(field: Sym) -> Span {
    field.owner().span().unwrap_or_default()
}
