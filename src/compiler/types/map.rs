//! Walking and rebuilding types, and substitution.

use super::{Param, Type, TypeKind, Types, Variance, Work};
use crate::compiler::symbols::{Flags, Sym, SymKind};

/// Where a part stands in the type around it.
#[derive(Clone, Copy)]
pub enum Place {
    Fixed(Variance),
    /// The variance is looked up on demand, since that may read a class's signature.
    Argument(Sym, usize),
}

const SAME: Place = Place::Fixed(Variance::Covariant);
const FLIPPED: Place = Place::Fixed(Variance::Contravariant);

impl Place {
    pub fn variance(self) -> Variance {
        match self {
            Self::Fixed(variance) => variance,
            Self::Argument(constructor, index) => {
                constructor.type_params().get(index).map_or(Variance::Invariant, |&param| Variance::of(param))
            }
        }
    }
}

impl Type {
    /// Rebuilds the type with each direct part changed. Symbols that it binds are copied if their infos change.
    pub fn map_places(self, change: &mut dyn FnMut(Type, Place) -> Type) -> Type {
        if !Work::spend(1) {
            return self;
        }
        let mut arguments = |sym: Sym, args: &[Type]| -> Types {
            args.iter().enumerate().map(|(index, &arg)| change(arg, Place::Argument(sym, index))).collect()
        };
        match self.kind() {
            TypeKind::None | TypeKind::Error | TypeKind::This(_) | TypeKind::Constant(_) => self,
            TypeKind::Ref { prefix, sym, args } => {
                let new_args = arguments(sym, args);
                match change(prefix, SAME) {
                    same if same == prefix && *new_args == *args => self,
                    same if same == prefix => Type::reference(prefix, sym, &new_args),
                    prefix => Type::reference(prefix, prefix.rebind(sym), &new_args),
                }
            }
            TypeKind::Var { var, args } => Type::new(TypeKind::Var { var, args: &arguments(var.origin(), args) }),
            TypeKind::Single { prefix, sym } => match change(prefix, SAME) {
                same if same == prefix => self,
                prefix => Type::single(prefix, prefix.rebind(sym)),
            },
            TypeKind::Wildcard { lower, upper } => {
                Type::new(TypeKind::Wildcard { lower: change(lower, FLIPPED), upper: change(upper, SAME) })
            }
            TypeKind::Bounds { lower, upper } => Type::bounds(change(lower, FLIPPED), change(upper, SAME)),
            TypeKind::Union(left, right) => Type::union(change(left, SAME), change(right, SAME)),
            TypeKind::ByName(ty) => Type::by_name(change(ty, SAME)),
            TypeKind::Repeated(ty) => Type::repeated(change(ty, SAME)),
            TypeKind::Nullary(ty) => Type::nullary(change(ty, SAME)),
            TypeKind::ErasedValue { class, underlying } => {
                Type::new(TypeKind::ErasedValue { class, underlying: change(underlying, SAME) })
            }
            TypeKind::Method { params, result } => {
                let params: smallvec::SmallVec<[Param; 4]> =
                    params.iter().map(|param| Param { ty: change(param.ty, FLIPPED), ..*param }).collect();
                Type::method_with(&params, change(result, SAME))
            }
            TypeKind::Poly { params, result } => {
                let (params, result) = map_binder(params, FLIPPED, result, change);
                Type::poly(&params, result)
            }
            TypeKind::Existential { quantified, body } => match map_binder(quantified, SAME, body, change) {
                (same, unchanged) if same == quantified && unchanged == body => self,
                (quantified, body) => Type::existential(&quantified, body),
            },
            TypeKind::Refined { parents, members } => {
                let parents: Types = parents.iter().map(|&parent| change(parent, SAME)).collect();
                let infos: Types = members.iter().map(|member| change(member.info(), SAME)).collect();
                let copy = |(&member, info): (&Sym, Type)| match member.info() == info {
                    true => member,
                    false => member.blank_copy().with_info(info),
                };
                Type::refined(&parents, &members.iter().zip(infos).map(copy).collect::<Vec<_>>())
            }
        }
    }

    pub fn map_parts(self, mut change: impl FnMut(Type) -> Type) -> Type {
        self.map_places(&mut |part, _| change(part))
    }

    pub fn for_each_place(self, visit: &mut dyn FnMut(Type, Place)) {
        self.map_places(&mut |part, place| {
            visit(part, place);
            part
        });
    }

    /// Whether `test` holds for this type or any inside it. It looks only for what is not closed.
    pub fn any_open_part(self, test: &mut dyn FnMut(Type) -> bool) -> bool {
        if self.is_closed() {
            return false;
        }
        let mut found = test(self);
        self.kind().for_each_part(|part| found = found || part.any_open_part(test));
        found || self.kind().bound_symbols().iter().any(|sym| !sym.is_completing() && sym.info().any_open_part(test))
    }

    /// Whether it refers to any of `syms`: type parameters, parameters or local definitions.
    pub fn mentions(self, syms: &[Sym]) -> bool {
        !syms.is_empty()
            && self.any_open_part(&mut |part| match part.kind() {
                TypeKind::Ref { sym, .. } | TypeKind::Single { sym, .. } | TypeKind::This(sym) => syms.contains(&sym),
                _ => false,
            })
    }

    /// Replaces type parameters by types, and the singleton types of parameters by their arguments' types.
    pub fn substitute(self, from: &[Sym], to: &[Type]) -> Type {
        if self.is_closed() || from.is_empty() {
            return self;
        }
        let replacement = |sym: Sym| from.iter().zip(to).find(|(param, _)| **param == sym).map(|(_, ty)| *ty);
        match self.kind() {
            TypeKind::Ref { sym, args, .. } if let Some(ty) = replacement(sym) => {
                ty.applied_to(&args.iter().map(|arg| arg.substitute(from, to)).collect::<Types>())
            }
            TypeKind::Single { sym, .. } if let Some(ty) = replacement(sym) => ty,
            _ => self.map_parts(|part| part.substitute(from, to)),
        }
    }

    /// Replaces references to some symbols by references to others.
    pub fn rename(self, from: &[Sym], to: &[Sym]) -> Type {
        let refer = |&sym: &Sym| if sym.is_type() { sym.type_constructor() } else { Type::single(Type::none(), sym) };
        if self.is_closed() { self } else { self.substitute(from, &to.iter().map(refer).collect::<Types>()) }
    }

    /// Replaces `class.this.type`.
    pub fn substitute_this(self, class: Sym, to: Type) -> Type {
        match self.kind() {
            TypeKind::This(own) if own == class => to,
            _ if self.is_closed() => self,
            _ => self.map_parts(|part| part.substitute_this(class, to)),
        }
    }

    /// The result of applying a method to arguments of these types, on which it may depend.
    pub fn result_for(self, args: &[Type]) -> Type {
        let result = self.result();
        if result.is_closed() {
            return result;
        }
        let params: smallvec::SmallVec<[Sym; 4]> = self.params().iter().map(|param| param.sym).collect();
        if result.mentions(&params) { result.pinning(&params, args).substitute(&params, args) } else { result }
    }

    /// In `f(new A)(x)`, a second parameter of the type `a.B` wants the `B` of that one `A`, which nothing can name.
    fn pinning(self, params: &[Sym], args: &[Type]) -> Type {
        let TypeKind::Method { params: later, result } = self.kind() else { return self };
        let pin = |(param, &arg): (&Sym, &Type)| match arg.is_singleton() || self.is_implicit_method() {
            true => arg,
            false => Type::single(Type::none(), param.blank_copy().with_info(arg)),
        };
        let pinned: Types = params.iter().zip(args).map(pin).collect();
        let is_member = |ty: Type| matches!(ty.kind(), TypeKind::Ref { prefix, .. } if prefix.mentions(params));
        let pin_members =
            |it: &Param| Param { ty: if is_member(it.ty) { it.ty.substitute(params, &pinned) } else { it.ty }, ..*it };
        Type::method_with(&later.iter().map(pin_members).collect::<Vec<_>>(), result)
    }

    /// The least type above this one that does not mention `hidden`, using `forSome` where bounds will not do.
    pub fn hiding(self, hidden: &[Sym]) -> Type {
        if !self.mentions(hidden) {
            return self;
        }
        Type::existential(hidden, self.approximate(hidden, self, Variance::Covariant))
    }

    fn approximate(self, hidden: &[Sym], whole: Type, variance: Variance) -> Type {
        if let TypeKind::Ref { sym, args: [], .. } = self.kind()
            && hidden.contains(&sym)
        {
            let bound = match variance {
                Variance::Covariant => self.upper_bound(),
                Variance::Contravariant => self.bounds_of().0,
                _ => return self,
            };
            return if whole.occurrences(sym) == 1 && !bound.mentions(hidden) { bound } else { self };
        }
        match self.kind() {
            _ if self.is_closed() => self,
            TypeKind::Ref { sym, .. } if sym.kind() == SymKind::Alias && self.dealias() != self => {
                self.dealias().approximate(hidden, whole, variance)
            }
            _ => self.map_places(&mut |part, place| part.approximate(hidden, whole, variance.then(place.variance()))),
        }
    }

    fn occurrences(self, wanted: Sym) -> usize {
        let mut count = 0;
        self.any_open_part(&mut |part| {
            count += usize::from(matches!(part.kind(), TypeKind::Ref { sym, .. } if sym == wanted));
            false
        });
        count
    }

    /// Selecting from `T forSome { type A }` leaves `A` free. This binds all such types again.
    pub fn repacked(self) -> Type {
        self.repacked_unless(|_| false)
    }

    /// Leaves free what is still in scope, as the `t` of a pattern `Box[t]` is throughout its case.
    pub fn repacked_unless(self, is_in_scope: impl Fn(Sym) -> bool) -> Type {
        let mut free = Vec::new();
        self.free_existentials(&mut Vec::new(), &mut free);
        free.retain(|&sym| !is_in_scope(sym));
        self.hiding(&free)
    }

    fn free_existentials(self, bound: &mut Vec<Sym>, free: &mut Vec<Sym>) {
        if self.is_closed() {
            return;
        }
        let outer = bound.len();
        bound.extend(self.kind().bound_symbols());
        if let TypeKind::Ref { sym, .. } = self.kind()
            && sym.is(Flags::EXISTENTIAL)
            && !bound.contains(&sym)
            && !free.contains(&sym)
        {
            free.push(sym);
            sym.info().free_existentials(bound, free);
        }
        self.for_each_place(&mut |part, _| part.free_existentials(bound, free));
        bound.truncate(outer);
    }
}

/// Copies symbols that may refer to one another, so that the copies refer to one another instead.
pub fn copy_symbols(syms: &[Sym]) -> Vec<Sym> {
    let copies: Vec<Sym> = syms.iter().map(|sym| sym.blank_copy()).collect();
    for (copy, sym) in copies.iter().zip(syms) {
        copy.with_info(sym.info().rename(syms, &copies));
    }
    copies
}

/// The bound symbols are copied when their infos change, and when the change would capture a free use of them.
fn map_binder(
    bound: &[Sym],
    place: Place,
    body: Type,
    change: &mut dyn FnMut(Type, Place) -> Type,
) -> (Vec<Sym>, Type) {
    if bound.iter().any(|sym| sym.is_completing()) {
        return (bound.to_vec(), change(body, SAME));
    }
    let infos: Types = bound.iter().map(|sym| change(sym.info(), place)).collect();
    let changed_body = change(body, SAME);
    let has_same_infos = bound.iter().zip(&infos).all(|(sym, info)| sym.info() == *info);
    let occurrences = |ty: Type| bound.iter().map(|&sym| ty.occurrences(sym)).sum::<usize>();
    if has_same_infos && (changed_body == body || occurrences(changed_body) <= occurrences(body)) {
        return (bound.to_vec(), changed_body);
    }
    let copies = copy_symbols(bound);
    for copy in &copies {
        copy.with_info(change(copy.info(), place));
    }
    let body = change(body.rename(bound, &copies), SAME);
    (copies, body)
}
