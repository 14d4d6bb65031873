//! Spells out the types in a signature.
//!
//! | Scala | Signature, in Java's notation |
//! |---|---|
//! | `List[Int]` | `List<Object>` |
//! | `Set[_ <: A]` | `Set<? extends A>` |
//! | `F[A]`, where `F` is a type parameter | `F` |
//! | an abstract type member | its erasure |
//! | `Inner`, in `class Outer[A]` | `Outer<A>.Inner` |

use super::{is_generic_prefix, style, uncurried};
use crate::compiler::codegen::names::Names;
use crate::compiler::name::Name;
use crate::compiler::symbols::{Builtin, Flags, Sym, SymKind, target};
use crate::compiler::types::{Type, TypeKind, Work, erasure};

pub(super) struct Signature<'n> {
    pub names: &'n mut Names,
    pub class: Sym,
    pub own_params: &'n [Sym],
    pub is_constructor: bool,
    /// The other type parameters that have been mentioned.
    pub outer_params: Vec<Sym>,
    pub text: String,
}

#[derive(Clone, Copy)]
pub(super) struct Context {
    /// A primitive or a value class cannot stand here unboxed.
    is_boxed: bool,
    /// This is the whole type of a parameter.
    is_parameter: bool,
    /// Bound by a `forSome` directly around the type, and so wildcards among its arguments.
    wildcards: &'static [Sym],
}

impl Context {
    pub const UNBOXED: Self = Self { is_boxed: false, is_parameter: false, wildcards: &[] };
    const BOXED: Self = Self { is_boxed: true, is_parameter: false, wildcards: &[] };
}

impl<'a> Signature<'a> {
    pub fn new(names: &'a mut Names, class: Sym) -> Self {
        Self { names, class, own_params: &[], is_constructor: false, outer_params: Vec::new(), text: String::new() }
    }

    pub fn method(&mut self, params: &[Type], result: Option<Type>, thrown: &[Type]) {
        self.type_parameters(self.own_params);
        self.text.push('(');
        params.iter().for_each(|&param| self.ty(param, Context { is_parameter: true, ..Context::UNBOXED }));
        self.text.push(')');
        match result {
            Some(result) => self.ty(result, Context::UNBOXED),
            None => self.text.push('V'),
        }
        for &exception in thrown {
            self.text.push('^');
            self.boxed(exception);
        }
    }

    pub fn type_parameters(&mut self, params: &[Sym]) {
        if params.is_empty() {
            return;
        }
        self.text.push('<');
        params.iter().for_each(|&param| self.type_parameter(param));
        self.text.push('>');
    }

    /// Java wants the bound that is a class first, and then those that are interfaces.
    fn type_parameter(&mut self, param: Sym) {
        let bounds = if param.type_params().is_empty() { param.info() } else { param.info().result() };
        let upper = bounds.upper_bound().dealias();
        let mut bounds = if param.type_params().is_empty() { parts_of(upper) } else { vec![upper] };
        if style().erase_method_parameters {
            bounds.sort_by_key(|&bound| erasure::boxed(bound) != erasure::boxed(upper));
        }
        let is_trait = |bound: &&Type| bound.class().is_some_and(Sym::is_trait);
        self.text.extend([&self.name_of(param), ":"]);
        if let Some(&class) = bounds.iter().find(|bound| !is_trait(bound)) {
            self.boxed(class);
        }
        for &interface in bounds.iter().filter(is_trait) {
            self.text.push(':');
            self.boxed(interface);
        }
    }

    pub fn boxed(&mut self, ty: Type) {
        self.ty(ty, Context::BOXED);
    }

    pub fn ty(&mut self, ty: Type, context: Context) {
        if ty.is_computed() {
            return self.erased(ty, context);
        }
        let ty = expanded(ty);
        Work::deeper(|| match ty.kind() {
            TypeKind::Existential { quantified, body } => self.ty(body, Context { wildcards: quantified, ..context }),
            TypeKind::Refined { parents: &[_, last], .. } if last == Type::object() && style().box_as_erasure_does => {
                self.erased(ty, context)
            }
            TypeKind::Refined { parents, .. } => self.ty(erasure::dominant_parent(parents), context),
            TypeKind::Ref { sym, args: [_, ..], .. } if self.erases(sym) => match ty.upper_bound() {
                recursive if recursive.mentions(&[sym]) => self.erased(ty, context),
                bound => self.ty(bound, context),
            },
            TypeKind::Ref { sym, .. } if self.erases(sym) && erasure::erase(ty).primitive().is_some() => {
                self.erased(ty, context)
            }
            TypeKind::Union(left, right) if left.is_null() || right.is_null() => {
                self.boxed(if left.is_null() { right } else { left })
            }
            TypeKind::Ref { sym, .. } if sym.is_named("scala.$times$colon") => self.boxed(Type::object()),
            TypeKind::Ref { sym, args: [], .. }
                if let Some(alias) = sym.opaque_alias()
                    && !sym.type_params().is_empty() =>
            {
                self.erased(alias, context)
            }
            TypeKind::Ref { sym, .. } if self.is_in_scope(sym) => self.variable(sym),
            TypeKind::Ref { sym, .. } if sym.is_class() => self.class_or_primitive(ty, sym, context),
            _ => self.erased(ty, context),
        });
    }

    fn variable(&mut self, param: Sym) {
        self.outer_params.extend((!self.own_params.contains(&param)).then_some(param));
        self.text.extend(["T", &self.name_of(param), ";"]);
    }

    /// Some targets number a method's parameter that would hide another which the signature mentions.
    pub fn name_of(&self, param: Sym) -> Name {
        let is_among = |params: &[Sym], name| params.iter().any(|other| other.name() == name);
        let hides = self.own_params.contains(&param) && is_among(&self.outer_params, param.name());
        let mut numbered = (1..).map(|number| param.name().append(number));
        let is_free = |&name: &Name| !is_among(&self.outer_params, name) && !is_among(self.own_params, name);
        if hides && style().rename_hiding_parameters {
            numbered.find(is_free).unwrap_or(param.name())
        } else {
            param.name()
        }
    }

    /// A constructor counts as having its class's type parameters.
    fn erases(&self, param: Sym) -> bool {
        let is_own =
            self.own_params.contains(&param) || self.is_constructor && self.class.type_params().contains(&param);
        is_own && style().erase_method_parameters
    }

    fn is_in_scope(&self, param: Sym) -> bool {
        let is_of_a_class_around = || {
            self.class.owners().any(|class| {
                // The methods of a value class have moved to its companion.
                class.is_class()
                    && (param.is_inside(class)
                        || class
                            .companion()
                            .is_some_and(|it| it.is_value_class() && self.class != class && param.is_inside(it)))
            })
        };
        let is_higher_order = param.owner().kind() == SymKind::TypeParam;
        param.kind() == SymKind::TypeParam
            && !is_higher_order
            && (self.own_params.contains(&param) || is_of_a_class_around())
    }

    fn erased(&mut self, ty: Type, context: Context) {
        let erased = if context.is_boxed { erasure::boxed(ty) } else { erasure::erase(ty) };
        let erased = if context.is_boxed && erased.primitive().is_some() { Type::object() } else { erased };
        self.text.push_str(self.names.descriptor(erased));
    }

    fn class_or_primitive(&mut self, ty: Type, class: Sym, context: Context) {
        match (class.builtin(), ty.array_element()) {
            (_, Some(element)) if erasure::generic_array_depth(ty) != 1 => {
                self.text.push('[');
                let is_wildcard =
                    style().box_as_erasure_does && element.symbol().is_some_and(|it| it.is(Flags::EXISTENTIAL));
                let element = if is_wildcard { element.bounds_of().1 } else { element };
                let is_boxed = style().box_as_erasure_does && element.class().is_some_and(Sym::is_value_class);
                let is_wildcard = element.symbol().is_some_and(|it| it.is(Flags::EXISTENTIAL) && it.span().is_none());
                let element =
                    if is_wildcard && target().members.has_opaque_types { element.upper_bound() } else { element };
                self.ty(element, Context { is_boxed, ..Context::UNBOXED });
            }
            (None, _) if class.type_params().is_empty() && erasure::boxed(ty).class() != Some(class) => {
                self.erased(ty, context)
            }
            (Some(Builtin::Array), None) | (None, _) if context.is_boxed || !class.is_value_class() => {
                self.text.push('L');
                self.class_type(ty, context, false);
                self.text.push(';');
            }
            (None, _)
                if style().box_as_erasure_does
                    && erasure::generic_array_depth(erasure::wrapped_getter(class).info().final_result()) > 0 =>
            {
                self.erased(ty, context)
            }
            (None, _) => match ty.member_type(erasure::wrapped_getter(class)).final_result() {
                wrapped if wrapped.primitive().is_some() && style().box_as_erasure_does => self.erased(ty, context),
                wrapped if wrapped.is_computed() => self.erased(ty, context),
                wrapped => self.ty(wrapped, context),
            },
            _ => self.erased(ty, context),
        }
    }

    fn class_type(&mut self, ty: Type, context: Context, is_prefix: bool) {
        let TypeKind::Ref { prefix, sym: class, args } = ty.kind() else { return };
        let outer = match class.owner() {
            owner if owner.is_class() => prefix.base_type(owner),
            owner => owner.enclosing_class().filter(|_| is_prefix).map(Sym::own_type),
        };
        let is_qualified = args.is_empty() || style().qualify_generic_inner_classes;
        // What qualifies it then is its own parent, if it extends the class around it.
        let outer = if is_qualified { outer } else { outer.and_then(|_| class.own_type().base_type(class.owner())) };
        let qualifies =
            |outer: &Type| if style().are_everywhere { !outer.args().is_empty() } else { is_generic_prefix(*outer) };
        match outer.map(Type::plain).filter(qualifies) {
            Some(outer) if matches!(outer.kind(), TypeKind::Ref { .. }) => {
                self.class_type(outer, context, true);
                match self.text.ends_with('>') {
                    true => self.text.push('.'),
                    false => self.text.extend(outer.class().filter(|outer| !outer.is_module_class()).map(|_| '$')),
                }
                self.text.extend([class.name().as_str(), if class.is_module_class() { "$" } else { "" }]);
            }
            _ if class.is(Flags::BUILTIN) => self.text.push_str(self.names.reference(erasure::boxed(ty))),
            _ => self.text.push_str(self.names.class(class)),
        }
        if !args.is_empty() {
            self.text.push('<');
            for (&arg, param) in args.iter().zip(class.type_params()) {
                self.argument(arg, *param, context);
            }
            self.text.push('>');
        }
    }

    /// A type lambda stands for the head of its result, if Java can name that.
    fn type_lambda(&mut self, lambda: Type, result: Type) {
        match (result.kind(), result.primitive()) {
            (_, Some(primitive)) => self.boxed(erasure::box_class(primitive)),
            (TypeKind::Ref { sym, args: [_, ..], .. }, _) if !sym.is_class() && !sym.is(Flags::OPAQUE) => {
                self.text.push('*')
            }
            (TypeKind::Ref { sym, .. }, _) if self.is_in_scope(sym) && !lambda.type_params().contains(&sym) => {
                self.variable(sym)
            }
            _ => self.boxed(lambda),
        }
    }

    fn wildcard(&mut self, (lower, upper): (Type, Type)) {
        let (top, bottom) =
            if style().prefer_wildcards { (Type::any_ref(), Type::null()) } else { (Type::any(), Type::nothing()) };
        if !top.conforms_to(upper) {
            self.text.push('+');
            self.boxed(upper);
        } else if !lower.conforms_to(bottom) {
            self.text.push('-');
            self.boxed(lower);
        } else {
            self.text.push('*');
        }
    }

    /// A parameter whose type depends on an earlier one, as in `Box[key.type]`, gets a wildcard in that one's place.
    fn argument(&mut self, arg: Type, param: Sym, context: Context) {
        let is_invariant = !param.is(Flags::COVARIANT);
        let is_higher = !param.type_params().is_empty() && style().are_everywhere;
        match arg.kind() {
            TypeKind::Ref { sym, .. } if context.wildcards.contains(&sym) && is_higher && !sym.is(Flags::ARTIFACT) => {
                self.text.push_str("+Ljava/lang/Object;")
            }
            TypeKind::Ref { sym, .. } if context.wildcards.contains(&sym) => self.wildcard(arg.bounds_of()),
            _ if !style().prefer_wildcards
                && style().are_everywhere
                && let Some(result) = lambda_result(arg) =>
            {
                self.type_lambda(arg, result)
            }
            _ if !style().prefer_wildcards => self.boxed(arg),
            TypeKind::Single { sym, .. } if is_invariant && context.is_parameter && sym.is(Flags::PARAM) => {
                self.wildcard((Type::nothing(), arg.underlying()));
            }
            _ if is_type_lambda(arg) => self.text.push('*'),
            _ => self.boxed(arg),
        }
    }
}

/// Widens and follows aliases. Some targets, as they expand an alias, turn `List[_]` into `List[Any]`.
fn expanded(ty: Type) -> Type {
    let ty = uncurried(ty).plain();
    match ty.kind() {
        TypeKind::Existential { quantified, body } if body.dealias() != body => {
            if style().simplify_wildcards_of_aliases { body.dealias().hiding(quantified) } else { ty }
        }
        _ => ty,
    }
}

/// The right side of a type lambda, or of an alias that has parameters and is given no arguments.
fn lambda_result(ty: Type) -> Option<Type> {
    match ty.kind() {
        TypeKind::Poly { result, .. } => Some(result.dealias()),
        TypeKind::Ref { prefix, sym, args: [] } if sym.kind() == SymKind::Alias => {
            lambda_result(sym.info().seen_from(prefix, sym.owner()))
        }
        _ => None,
    }
}

/// A projection such as `({ type L[X] = Map[K, X] })#L`. An alias with parameters on a path is erased instead.
fn is_type_lambda(ty: Type) -> bool {
    match ty.kind() {
        TypeKind::Ref { prefix, sym, args: [] } if sym.kind() == SymKind::Alias => {
            !prefix.is_none() && !prefix.is_singleton() && !sym.type_params().is_empty()
        }
        kind => matches!(kind, TypeKind::Poly { .. }),
    }
}

fn parts_of(bound: Type) -> Vec<Type> {
    match bound.dealias().kind() {
        TypeKind::Refined { parents, .. } => parents.iter().flat_map(|&parent| parts_of(parent)).collect(),
        _ => vec![bound],
    }
}
