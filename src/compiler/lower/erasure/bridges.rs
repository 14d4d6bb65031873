//! Where an override erases differently from what it overrides, a bridge has the old signature and calls the new.
//!
//! `class Ints extends Stack[Int] { def push(x: Int) }` gains `def push(x: Object) = push(Int.unbox(x))`.

use rustc_hash::FxHashSet;

use super::{Eraser, adapt};
use crate::compiler::Span;
use crate::compiler::diagnostic::{Diagnostic, Result};
use crate::compiler::lower::{declare, erased, privacy};
use crate::compiler::symbols::{Builtin, Flags, Sym, SymKind, target};
use crate::compiler::tree::{Tree, TreeKind};
use crate::compiler::types::{Type, TypeKind, erasure};

impl Eraser<'_> {
    pub(super) fn bridges(&mut self, class: Sym, body: &mut Vec<Tree>, span: Span) -> Result<Vec<Tree>> {
        super::selection::use_inherited_target_names(class);
        let (mut bridges, mut made) = (Vec::new(), Vec::<(Sym, Type)>::new());
        for (member, overridden) in overriding_pairs(class) {
            let (own, inherited) = (self.signature(member), self.signature(overridden));
            let is_served =
                |&(target, signature): &(Sym, Type)| target == member && erased::same_descriptor(signature, inherited);
            if member.is_method() && erased::same_descriptor(own, inherited) || made.iter().any(is_served) {
                continue;
            }
            if own.params().len() < inherited.params().len() {
                return Err(Diagnostic::unsupported(span, "implementing a method that gives a context function"));
            }
            made.push((member, inherited));
            if overridden.owner() == class && member.owner() != class {
                // An inherited method implements what the class declares, so the bridge takes the declaration's place.
                class.remove(overridden);
                body.retain(|definition| definition.defined() != Some(overridden));
            }
            let definition = self.bridge(class, member, own, inherited, span)?;
            if member.is_method() && erased::same_descriptor(erasure::unmarked(own), erasure::unmarked(inherited)) {
                resolve_clash(member, definition.defined().expect("a method"), span)?;
            }
            bridges.push(definition);
        }
        if target().members.bridges_are_reversed {
            bridges.reverse();
        }
        Ok(bridges)
    }
}

/// Each concrete method with each that it overrides, unless the superclass has bridged them already.
fn overriding_pairs(class: Sym) -> Vec<(Sym, Sym)> {
    let (all, site) = (class.linearization(), Type::this(class));
    let new = &all[..=class.mixins().len()];
    let mut candidates: Vec<Sym> = new.iter().flat_map(|class| class.decls()).filter(can_override).collect();
    let abstract_names: FxHashSet<_> = candidates.iter().filter(|it| is_abstract(it)).map(|it| it.name()).collect();
    if !abstract_names.is_empty() {
        let inherited = all[new.len()..].iter().flat_map(|class| class.decls());
        candidates.extend(inherited.filter(|member| abstract_names.contains(&member.name())).filter(can_override));
    }
    let is_unseen =
        |member: Sym| target().members.repeats_java_bridges && member.is(Flags::JAVA) && !member.owner().is_trait();
    let java_classes = all[new.len()..].iter().filter(|class| class.builtin().is_none() && class.is(Flags::JAVA));
    candidates.extend(java_classes.flat_map(|class| class.decls()).filter(|&it| is_unseen(it) && can_override(&it)));
    let parent =
        class.superclass().filter(|it| target().members.bridges_inherited_pairs && !it.type_params().is_empty());
    let written = all[new.len()..].iter().filter(|class| parent.is_some() && class.span().is_some());
    candidates.extend(written.flat_map(|class| class.decls()).filter(can_override));
    let again = reinherited_traits(class);
    let inherited = all[new.len()..].iter().filter(|_| !again.is_empty());
    candidates.extend(inherited.flat_map(|ancestor| ancestor.decls()).filter(can_override));
    let (mut pairs, mut hidden) = (Vec::new(), FxHashSet::default());
    for member in candidates.into_iter().filter(|member| !is_abstract(member)) {
        if hidden.contains(&member) {
            continue;
        }
        for overridden in namesakes_below(member, all).filter(|&other| overrides(site, member, other)) {
            hidden.insert(overridden);
            let is_new = new.contains(&member.owner())
                || again.contains(&member.owner())
                || again.contains(&overridden.owner())
                || new.contains(&overridden.owner())
                || parent.is_some_and(|parent| !overrides(Type::this(parent), member, overridden));
            if is_new
                || is_unseen(member) && is_unseen(overridden) && !is_abstract(&overridden) && !member.is(Flags::FINAL)
            {
                pairs.push((member, overridden));
            }
        }
    }
    pairs
}

/// The traits that the superclass has too, but with other type arguments.
fn reinherited_traits(class: Sym) -> Vec<Sym> {
    let (true, [parent, _, ..]) = (target().members.bridges_reinherited_traits, class.parents()) else {
        return Vec::new();
    };
    let differs = |&ancestor: &Sym| {
        parent
            .base_type(ancestor)
            .zip(class.own_type().base_type(ancestor))
            .is_some_and(|(theirs, own)| !theirs.is_same(own))
    };
    parent
        .base_classes()
        .iter()
        .copied()
        .filter(|ancestor| !ancestor.type_params().is_empty())
        .filter(differs)
        .collect()
}

/// The concrete namesakes later in the linearization, and then all the abstract ones.
fn namesakes_below(member: Sym, linearization: &'static [Sym]) -> impl Iterator<Item = Sym> {
    let namesakes = move |class: &Sym| class.decls_named(member.name()).into_iter().filter(can_override);
    let later = linearization.iter().skip_while(move |&&class| class != member.owner()).skip(1);
    let others = linearization.iter().filter(move |&&class| class != member.owner());
    let concrete = later.flat_map(namesakes).filter(|other| !is_abstract(other));
    concrete.chain(others.flat_map(namesakes).filter(is_abstract))
}

fn is_abstract(member: &Sym) -> bool {
    member.is(Flags::DEFERRED) && !(member.is(Flags::NEEDS_FIELD) && target().members.mixes_in_erased_accessors)
}

fn can_override(member: &Sym) -> bool {
    let leaves_to_bridges = target().members.mixes_in_erased_accessors;
    (member.is_method() || leaves_to_bridges && member.is_module())
        && !(leaves_to_bridges && member.is(Flags::MIXED_IN))
        && !member.is(Flags::PRIVATE | Flags::BRIDGE | Flags::MACRO | Flags::INLINE | Flags::BUILTIN)
        && (!member.is(Flags::ARTIFACT) || member.is(Flags::VARARGS) || member.name().ends_with("$$$outer"))
        && !member.is_constructor()
        && member.owner().builtin() != Some(Builtin::AnyVal)
}

/// Java's varargs are overridden by the twin that takes an array.
fn overrides(site: Type, member: Sym, other: Sym) -> bool {
    if other.info().is_variadic() && erasure::has_java_varargs(member) != erasure::has_java_varargs(other) {
        let param_types = |method: Sym| method.erased().params().iter().map(|param| param.ty);
        return param_types(member).eq(param_types(other));
    }
    site.members_match(member, other)
}

/// Once a value class is unboxed, a method may look just like its bridge. Only one that nobody can name gives way.
fn resolve_clash(member: Sym, bridge: Sym, span: Span) -> Result<()> {
    if !member.owner().is_anonymous_class() {
        let message =
            format!("the bridge that boxes a value class for `{}` erases just like it", member.name().decode());
        return Err(Diagnostic::error("bridge-clash", member.span().unwrap_or(span), message));
    }
    privacy::expand_name(member, member.owner());
    bridge.remove_flags(Flags::BRIDGE);
    Ok(())
}

impl Eraser<'_> {
    fn bridge(&mut self, class: Sym, member: Sym, own: Type, inherited: Type, span: Span) -> Result<Tree> {
        let mut kept = Flags::PROTECTED | Flags::OVERRIDE | Flags::SYNCHRONIZED | Flags::EXPANDED_NAME;
        kept |= Flags::VARARGS | Flags::CASE | Flags::SYNTHETIC | Flags::STABLE;
        kept.set(Flags::FINAL, target().members.bridges_may_be_final);
        let flags = (member.flags() & kept) | Flags::BRIDGE | Flags::ARTIFACT;

        let bridge = Sym::new(SymKind::Method, member.name(), class, flags).at(span);
        if target().members.bridges_keep_annotations {
            bridge.set_annotations(member.annotations());
        }
        let declared = inherited.params().iter();
        let params: Vec<_> = declared.map(|it| declare::value(it.sym.name(), bridge, Flags::PARAM, it.ty)).collect();
        params.iter().for_each(|param| param.set_erased(erasure::unmarked(param.info())));
        bridge.set_info(Type::method(&params, inherited.result()));
        bridge.set_erased(erasure::unmarked(bridge.info()));

        let args = params.iter().map(|&param| Tree::new(TreeKind::Ident(param), param.info(), span));
        let call = match member.info().final_result().kind() {
            TypeKind::Constant(value) if params.is_empty() && target().members.bridges_inline_constants => {
                Tree::literal(value, span).with_type(own.result())
            }
            _ if member.is_module() => Tree::block(vec![erased::this(class, span)], erased::ident(member, span)),
            _ if target().members.bridges_call_extensions
                && member.owner() == class
                && crate::compiler::lower::extension_methods::has_extension(member) =>
            {
                let function = Tree::this(class, span).select(member);
                let mut call = Tree::new(TreeKind::Apply(function, args.collect()), member.info().final_result(), span);
                self.erase(&mut call)?;
                call
            }
            _ => {
                let args = args.zip(own.params()).map(|(arg, param)| adapt::to(arg, param.ty)).collect();
                super::context_bridges::call(erased::this(class, span), member, own, args, bridge)
            }
        };
        Ok(erased::define(
            class.enter(bridge),
            guarded(adapt::to(call, inherited.result()), member, own, &params),
            span,
        ))
    }
}

/// An `unapply` does not match what its bridge could not cast.
fn guarded(call: Tree, member: Sym, own: Type, params: &[Sym]) -> Tree {
    let is_extractor =
        target().members.guards_extractor_bridges && matches!(member.name().as_str(), "unapply" | "unapplySeq");
    let (true, [param], [expected]) = (is_extractor, params, own.params()) else { return call };
    if param.info().class().zip(expected.ty.class()).is_none_or(|(given, wanted)| given.is_subclass_of(wanted)) {
        return call;
    }
    let (ty, span) = (call.ty, call.span);
    let failure =
        if ty.primitive().is_some() { Tree::boolean(false, span) } else { erased::library_object("scala.None", span) };
    Tree::if_else(erased::instance_test(erased::ident(*param, span), expected.ty), call, failure, ty)
}
