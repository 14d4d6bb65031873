//! Moves the methods of a value class into its companion, so that calling one needs no instance.
//!
//! before: `class Meter(val n: Int) extends AnyVal { def twice = n * 2 }`
//! after:  `class Meter { def twice = Meter.twice$extension(this) }; object Meter { def twice$extension($this: Meter) = $this.n * 2 }`
//!
//! Erasure redirects the other calls. Later compilations make such calls too, so the new methods outlast lowering.

use super::{Phase, declare, privacy};
use crate::compiler::diagnostic::{Diagnostic, Result};
use crate::compiler::name::Name;
use crate::compiler::symbols::{Flags, Sym, SymKind, permanently, target};
use crate::compiler::tree::{DefDef, Tree, TreeKind, Unit};
use crate::compiler::types::{Type, TypeKind, Types, erasure};

pub(super) const PHASE: Phase = Phase { name: "extmethods", run, leaves: |_| true };

fn run(unit: &mut Unit) -> Result<()> {
    move_methods(&mut unit.trees)
}

pub(super) fn has_extension(method: Sym) -> bool {
    let excluded = Flags::PARAM_ACCESSOR
        | Flags::SUPER_ACCESSOR
        | Flags::MACRO
        | Flags::INLINE
        | Flags::BRIDGE
        | Flags::SPECIALIZED;
    method.is_method() && method.owner().is_value_class() && !method.is(excluded) && !method.is_constructor()
}

/// The companion's method that stands for `method`. TASTy does not list these, so it may need declaring.
pub(super) fn extension_of(method: Sym) -> Option<Sym> {
    let companion = method.owner().companion()?;
    let param_types = |method: Sym| method.erased().params().iter().map(|param| param.ty);
    let is_twin =
        |it: &Sym| it.erased().result() == method.erased().result() && param_types(*it).skip(1).eq(param_types(method));
    let listed = companion.decls_named(extension_name(method)).into_iter().find(is_twin);
    listed.or_else(|| Some(permanently(|| declare_extension(method, companion))))
}

fn overload_index(method: Sym) -> Option<usize> {
    let mut overloads = method.owner().decls_named(method.name());
    overloads.retain(|overload| overload.is_term() && !overload.is(Flags::BRIDGE));
    overloads.iter().position(|&overload| overload == method).filter(|_| overloads.len() > 1)
}

fn extension_name(method: Sym) -> Name {
    let name = method.name().append("$extension");
    overload_index(method).filter(|_| target().members.numbers_extension_overloads).map_or(name, |n| name.append(n))
}

/// A value class stands at the top level, or in an object that does.
fn move_methods(siblings: &mut [Tree]) -> Result<()> {
    for index in 0..siblings.len() {
        let span = siblings[index].span;
        let TreeKind::ClassDef(class, body) = &mut *siblings[index].kind else { continue };
        if class.is_module_class() {
            move_methods(body)?;
        } else if class.is_value_class() {
            let wrapped = erasure::wrapped_getter(*class).info().final_result();
            let is_generic_union =
                matches!(wrapped.kind(), TypeKind::Union(..)) && wrapped.mentions(class.type_params());
            if wrapped.is_unit() || wrapped.is_nothing() || wrapped.is_null() || is_generic_union {
                return Err(Diagnostic::unsupported(span, format!("a value class around `{wrapped}`")));
            }
            let companion = class.companion().expect("the namer gives every value class a companion");
            let extensions = extend(*class, body, companion);
            match siblings.iter_mut().find(|sibling| sibling.defined() == Some(companion)).map(|it| &mut *it.kind) {
                Some(TreeKind::ClassDef(_, members)) => members.extend(extensions),
                _ => return Err(Diagnostic::bug(span, "a value class is apart from its companion")),
            }
        }
    }
    Ok(())
}

fn extend(class: Sym, body: &mut [Tree], companion: Sym) -> Vec<Tree> {
    // Erasure boxes and unboxes anywhere.
    privacy::make_not_private(class.constructors()[0]);
    permanently(|| open_getter(erasure::wrapped_getter(class)));
    let methods = body.iter_mut().filter_map(|member| match &mut *member.kind {
        TreeKind::DefDef(method) if has_extension(method.sym) => Some((method, member.span)),
        _ => None,
    });
    let extract = |(method, span): (&mut DefDef, _)| {
        let extension = permanently(|| declare_extension(method.sym, companion).at(span));
        let moved = move_body(method, extension);
        method.params.iter_mut().flatten().for_each(|param| *param = declare::copy_param(*param, method.sym));
        let own_types = Type::references(method.sym.type_params());
        let call = call_extension(extension, Tree::this(class, span), &own_types);
        let args = |list: &Vec<Sym>| list.iter().map(|&param| declare::passed_on(param, param.info(), span)).collect();
        method.body = method.params.iter().fold(call, |call, list| call.apply(args(list)));
        Tree::new(TreeKind::DefDef(moved), Type::none(), span)
    };
    methods.map(extract).collect()
}

/// Even a plain parameter has a getter.
fn open_getter(holder: Sym) {
    if !holder.is_method() {
        holder.become_method();
        holder.add_flags(Flags::ACCESSOR);
    }
    privacy::make_not_private(holder);
}

/// It shares its type parameters with the method and the class, so that the body's types stay true.
fn declare_extension(method: Sym, companion: Sym) -> Sym {
    let class = method.owner();
    let mut dropped = Flags::OVERRIDE | Flags::PROTECTED | Flags::THIS_ONLY;
    dropped.set(Flags::PRIVATE, !target().members.extensions_stay_private);
    let extension =
        Sym::new(SymKind::Method, extension_name(method), companion, (method.flags() - dropped) | Flags::FINAL);
    let receiver = declare::value("$this", extension, Flags::PARAM, class.own_type());
    let rest = if method.type_params().is_empty() { method.info() } else { method.info().result() };
    let rest = if matches!(rest.kind(), TypeKind::Nullary(_)) { rest.result() } else { rest };
    let signature = Type::method(&[receiver], rest.substitute_this(class, Type::single(Type::none(), receiver)));
    extension.set_info(Type::poly(&[method.type_params(), class.type_params()].concat(), signature));
    extension.set_annotations(method.annotations());
    extension.set_alias(method);
    // Only the extension calls itself.
    let kept = method.annotations().iter().filter(|it| !it.ty.is_class("scala.annotation.tailrec"));
    method.set_annotations(&kept.copied().collect::<Vec<_>>());
    companion.enter(extension)
}

fn move_body(method: &mut DefDef, extension: Sym) -> DefDef {
    let (original, receiver) = (method.sym, extension.info().params()[0].sym);
    let mut body = method.body.take();
    body.give_locals_to(extension);
    method.params.iter().flatten().for_each(|param| param.set_owner(extension));
    body.rewrite(&mut |tree| match &mut *tree.kind {
        TreeKind::This(class) if *class == original.owner() => *tree = Tree::ident(receiver, tree.span),
        TreeKind::Return { method, .. } if *method == original => *method = extension,
        // A recursive call must be direct by the time that tail calls are looked for.
        TreeKind::Select(receiver, member) if *member == original && original.type_params().is_empty() => {
            *tree = call_extension(extension, receiver.take(), &[]);
        }
        TreeKind::TypeApply(callee, types) => match &mut *callee.kind {
            TreeKind::Select(receiver, member) if *member == original => {
                *tree = call_extension(extension, receiver.take(), types);
            }
            _ => {}
        },
        _ => {}
    });
    let params = std::iter::once(vec![receiver]).chain(method.params.iter().cloned()).collect();
    DefDef { sym: extension, params, body }
}

/// The call, short of the method's own arguments.
fn call_extension(extension: Sym, receiver: Tree, own_types: &[Type]) -> Tree {
    let class = extension.alias().expect("the method that was moved").owner();
    let class_types = receiver.ty.base_type(class).map_or(&[][..], Type::args);
    let types: Types = own_types.iter().chain(class_types).copied().collect();
    Tree::this(extension.owner(), receiver.span).select(extension).apply_types(&types).apply(vec![receiver])
}
