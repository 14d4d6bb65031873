//! The unboxed variants of functions and tuples, which are all that Scala 3 specialises.
//!
//! Unlike Scala 2, it goes by the types of a call alone: `apply` on any subclass of a function class is redirected.

use rustc_hash::FxHashSet;

use super::overrides::hand_over;
use super::variants::copy_member;
use crate::compiler::lower::declare;
use crate::compiler::symbols::{Flags, Sym, SymKind, known_class};
use crate::compiler::tree::{Copier, Tree, TreeKind, Unit};
use crate::compiler::types::Primitive::{Boolean, Byte, Char, Double, Float, Int, Long, Short, Unit as Void};
use crate::compiler::types::{Primitive, Type, TypeKind, Types};

/// For each number of parameters, the types of result and of parameter that have variants.
const FUNCTIONS: [(&[Primitive], &[Primitive]); 3] = [
    (&[Byte, Short, Char, Int, Long, Float, Double, Void, Boolean], &[]),
    (&[Void, Boolean, Int, Float, Long, Double], &[Int, Long, Float, Double]),
    (&[Void, Boolean, Int, Float, Long, Double], &[Int, Long, Double]),
];

/// For each size from 1, the types of element that have variants.
const TUPLES: [&[Primitive]; 2] = [&[Int, Long, Double], &[Int, Long, Double, Char, Boolean]];

/// The `$mcZI$sp` of `apply$mcZI$sp`, if a function of this signature has a variant.
pub(super) fn function_suffix(params: &[Type], result: Type) -> Option<String> {
    let (results, arguments) = FUNCTIONS.get(params.len())?;
    Some(format!("$mc{}{}$sp", letters(&[result], results)?, letters(params, arguments)?))
}

fn letters(types: &[Type], allowed: &[Primitive]) -> Option<String> {
    // A pattern gives a `T & Int`.
    let primitive = |ty: Type| match ty.plain().kind() {
        TypeKind::Refined { parents, .. } => parents.iter().find_map(|part| part.primitive()),
        _ => ty.primitive(),
    };
    types.iter().map(|&ty| primitive(ty).filter(|found| allowed.contains(found)).map(Primitive::letter)).collect()
}

fn tuple_suffix(tuple: Type, elements: &[Type]) -> Option<String> {
    let all = tuple.as_tuple()?;
    let allowed = TUPLES.get(all.len() - 1)?;
    letters(all, allowed).and(Some(format!("$mc{}$sp", letters(elements, allowed)?)))
}

pub(super) fn run(unit: &mut Unit) {
    let mut declared = FxHashSet::default();
    for tree in &mut unit.trees {
        tree.rewrite(&mut |tree| match &mut *tree.kind {
            TreeKind::Apply(function, args) => {
                redirect(function, args, tree.ty);
            }
            TreeKind::ClassDef(class, body) => {
                // An object's static forwarders also cover what its superclass has mixed in.
                let traits = if class.is_module_class() { &class.linearization()[1..] } else { class.mixins() };
                let new_traits = traits
                    .iter()
                    .filter(|ancestor| ancestor.is_trait())
                    .copied()
                    .filter(|&mixin| declared.insert(mixin));
                new_traits.for_each(declare_variants);
                unbox_overrides(*class, body);
            }
            _ => {}
        });
    }
}

fn is_function(class: Sym, arity: usize) -> bool {
    class.is_class() && arity < FUNCTIONS.len() && class.is_subclass_of(known_class(&format!("scala.Function{arity}")))
}

fn redirect(function: &mut Tree, args: &[Tree], result: Type) {
    let (Some(method), Some(receiver)) = (function.symbol(), function.receiver()) else { return };
    let params = || -> Types { function.ty.params().iter().map(|param| param.ty).collect() };
    let variant = |suffix: String, params: &[Type]| {
        // A library's collection only inherits the variant.
        let is_inherited = method.span().is_none() && method.name() == "apply";
        let owner = if is_inherited { known_class(&format!("scala.Function{}", args.len())) } else { method.owner() };
        let variant = declare::method(method.name().append(suffix), owner, Flags::empty(), params, result.widen());
        receiver.clone().select(variant)
    };
    let replacement = match method.name().as_str() {
        "apply" if is_function(method.owner(), args.len()) => {
            function_suffix(&params(), result).map(|suffix| variant(suffix, &params()))
        }
        "_1" | "_2" => tuple_suffix(receiver.ty, &[result]).map(|suffix| variant(suffix, &[])),
        "apply"
            if method.owner().is_module_class()
                && method.owner().companion() == result.class()
                && receiver.is_path() =>
        {
            new_tuple(result, function, args)
        }
        "<init>" if matches!(*receiver.kind, TreeKind::New) => new_tuple(result, function, args),
        _ => None,
    };
    if let Some(replacement) = replacement {
        *function = replacement.at(function.span);
    }
}

/// scalac only does this if no element has to be computed.
fn new_tuple(tuple: Type, function: &Tree, args: &[Tree]) -> Option<Tree> {
    let suffix = tuple_suffix(tuple, tuple.args()).filter(|_| args.iter().all(Tree::is_safe_to_inline))?;
    let generic = tuple.class()?;
    let class = Sym::new(SymKind::Class, generic.name().append(suffix), generic.owner(), Flags::empty());
    class.set_type_params(&[]);
    class.set_parents(&[tuple.widen()]);
    let elements: Types = tuple.args().iter().map(|element| element.widen()).collect();
    Some(Tree::construct(
        class.own_type(),
        declare::method("<init>", class, Flags::empty(), &elements, class.own_type()),
        function.span,
    ))
}

/// scalac resolves the names in a variant's body again, and then `_1$mcI$sp` is the specialised class's field.
fn read_field_of_new_tuple(call: &mut Tree) {
    if let Some(tuple) = call.receiver().filter(|_| matches!(*call.kind, TreeKind::Apply(..)))
        && let Some(class) = tuple.symbol().filter(|it| it.is_constructor()).map(Sym::owner)
        && let Some(getter) =
            call.symbol().filter(|getter| class.name().ends_with("$sp") && getter.name().ends_with("$sp"))
    {
        *call = tuple.clone().select(declare::value(getter.name(), class, Flags::empty(), call.ty));
    }
}

/// Enters the variants of a function class, for the classes that must forward to them.
fn declare_variants(class: Sym) {
    let Some((params, _)) = class.own_type().as_function().filter(|(params, _)| params.len() < FUNCTIONS.len()) else {
        return;
    };
    let (results, arguments) = FUNCTIONS[params.len()];
    let longer = |lists: Vec<Vec<Type>>, _| {
        lists.iter().flat_map(|list| arguments.iter().map(move |next| [&list[..], &[next.ty()]].concat())).collect()
    };
    let lists = params.iter().fold(vec![Vec::new()], longer);
    for (result, params) in results.iter().flat_map(|result| lists.iter().map(move |params| (result.ty(), params))) {
        let name = format!("apply{}", function_suffix(params, result).expect("a listed signature"));
        class.enter(declare::method(name, class, Flags::empty(), params, result));
    }
}

/// Each variant stands right after its `apply`.
fn unbox_overrides(class: Sym, body: &mut Vec<Tree>) {
    for index in (0..body.len()).rev() {
        let TreeKind::DefDef(method) = &*body[index].kind else { continue };
        let (sym, signature) = (method.sym, method.sym.info());
        if sym.name() != "apply"
            || method.body.is_empty()
            || signature.param_lists().len() != 1
            || !is_function(class, signature.params().len())
        {
            continue;
        }
        let params: Types = signature.params().iter().map(|param| param.ty).collect();
        if let Some(suffix) = function_suffix(&params, signature.final_result()) {
            let variant = class.enter(copy_member(sym, sym.name().append(suffix), class, Copier::default()));
            let forwarder = hand_over(&mut body[index], variant);
            body[index].rewrite(&mut read_field_of_new_tuple);
            body.insert(index, forwarder);
        }
    }
}
