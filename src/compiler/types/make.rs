//! Constructors. Each gives a type its one canonical spelling.

use super::{Param, Primitive, Type, TypeKind, Types};
use crate::compiler::constant::Constant;
use crate::compiler::symbols::{Builtin, Sym, SymKind, builtins, known_class};

impl Type {
    pub fn none() -> Self {
        thread_local!(static NONE: Type = Type::new(TypeKind::None));
        NONE.with(|none| *none)
    }

    pub fn error() -> Self {
        Self::new(TypeKind::Error)
    }

    pub fn any() -> Self {
        builtins().any
    }

    pub fn any_ref() -> Self {
        builtins().any_ref
    }

    pub fn object() -> Self {
        builtins().object()
    }

    pub fn nothing() -> Self {
        builtins().nothing
    }

    pub fn null() -> Self {
        builtins().null
    }

    pub fn unit() -> Self {
        Primitive::Unit.ty()
    }

    pub fn boolean() -> Self {
        Primitive::Boolean.ty()
    }

    pub fn int() -> Self {
        Primitive::Int.ty()
    }

    pub fn string() -> Self {
        Self::known("java.lang.String", &[])
    }

    /// A class of the standard library, by its full name.
    pub fn known(class: &str, args: &[Type]) -> Self {
        known_class(class).applied_to(args)
    }

    pub fn array(element: Type) -> Self {
        Self::known("scala.Array", &[element])
    }

    /// What a repeated parameter is inside its method.
    pub fn sequence(element: Type) -> Self {
        Self::known("scala.package.Seq", &[element]).dealias()
    }

    /// There must be at most 22 parameters.
    pub fn function(params: &[Type], result: Type) -> Self {
        let args: Types = params.iter().copied().chain([result]).collect();
        Self::known(&format!("scala.Function{}", params.len()), &args)
    }

    /// There must be 1 to 22 elements.
    pub fn tuple(elements: &[Type]) -> Self {
        Self::known(&format!("scala.Tuple{}", elements.len()), elements)
    }

    /// An expected type that expects nothing.
    pub fn wildcard() -> Self {
        Self::new(TypeKind::Wildcard { lower: Self::nothing(), upper: Self::any() })
    }

    pub fn bounds(lower: Type, upper: Type) -> Self {
        Self::new(TypeKind::Bounds { lower, upper })
    }

    pub fn unbounded() -> Self {
        Self::bounds(Self::nothing(), Self::any())
    }

    pub fn this(class: Sym) -> Self {
        Self::new(TypeKind::This(class))
    }

    pub fn single(prefix: Type, sym: Sym) -> Self {
        match sym.kind() {
            SymKind::Package => Self::this(sym),
            SymKind::Module if sym.is_static() => Self::this(sym.module_class()),
            _ => Self::new(TypeKind::Single { prefix: canonical_prefix(prefix, sym), sym }),
        }
    }

    /// `()` and `null` have no singleton type.
    pub fn constant(value: Constant) -> Self {
        match value {
            Constant::Unit => Self::unit(),
            Constant::Null => Self::null(),
            _ => Self::new(TypeKind::Constant(value)),
        }
    }

    pub fn reference(prefix: Type, sym: Sym, args: &[Type]) -> Self {
        Self::new(TypeKind::Ref { prefix: canonical_prefix(prefix, sym), sym, args })
    }

    /// A reference to each of these type parameters.
    pub fn references(params: &[Sym]) -> Types {
        params.iter().map(|param| param.type_constructor()).collect()
    }

    /// `A with B`.
    pub fn intersection(parents: &[Type]) -> Self {
        Self::refined(parents, &[])
    }

    pub fn union(left: Type, right: Type) -> Self {
        match () {
            () if left == right || right == Self::nothing() => left,
            () if left == Self::nothing() => right,
            () => Self::new(TypeKind::Union(left, right)),
        }
    }

    pub fn refined(parents: &[Type], members: &[Sym]) -> Self {
        match (parents, members) {
            ([], []) => Self::any(),
            ([only], []) => *only,
            _ => Self::new(TypeKind::Refined { parents, members }),
        }
    }

    /// Quantifies over those of `quantified` that `body` needs.
    pub fn existential(quantified: &[Sym], body: Type) -> Self {
        let mut needed: Vec<Sym> = quantified.iter().copied().filter(|&sym| body.mentions(&[sym])).collect();
        let mut next = 0;
        while let Some(&known) = needed.get(next) {
            let is_new = |sym: &Sym| !needed.contains(sym) && known.info().mentions(&[*sym]);
            needed.extend(quantified.iter().copied().filter(is_new).collect::<Vec<_>>());
            next += 1;
        }
        let mut needed: Vec<Sym> = quantified.iter().copied().filter(|sym| needed.contains(sym)).collect();
        match body.kind() {
            _ if needed.is_empty() => body,
            TypeKind::Existential { quantified, body } => {
                needed.extend(quantified);
                Self::new(TypeKind::Existential { quantified: &needed, body })
            }
            _ => Self::new(TypeKind::Existential { quantified: &needed, body }),
        }
    }

    pub fn by_name(ty: Type) -> Self {
        Self::new(TypeKind::ByName(ty))
    }

    pub fn repeated(ty: Type) -> Self {
        Self::new(TypeKind::Repeated(ty))
    }

    /// A method type whose parameters have their symbols' infos as types.
    pub fn method(params: &[Sym], result: Type) -> Self {
        let params: Vec<_> = params.iter().map(|&sym| Param { sym, ty: sym.info() }).collect();
        Self::method_with(&params, result)
    }

    pub fn method_with(params: &[Param], result: Type) -> Self {
        Self::new(TypeKind::Method { params, result })
    }

    pub fn nullary(result: Type) -> Self {
        Self::new(TypeKind::Nullary(result))
    }

    /// With no parameters, this is `result` itself.
    pub fn poly(params: &[Sym], result: Type) -> Self {
        if params.is_empty() { result } else { Self::new(TypeKind::Poly { params, result }) }
    }

    /// Applies a type constructor, or instantiates a generic method.
    pub fn applied_to(self, args: &[Type]) -> Self {
        match self.kind() {
            _ if args.is_empty() => self,
            TypeKind::Poly { params, result } if params.len() == args.len() => result.substitute(params, args),
            TypeKind::Ref { sym, .. } if matches!(sym.builtin(), Some(Builtin::Any | Builtin::Nothing)) => self,
            TypeKind::Ref { prefix, sym, args: [] } => Self::reference(prefix, sym, args),
            TypeKind::Ref { .. } if matches!(self.dealias().kind(), TypeKind::Poly { .. }) => {
                self.dealias().applied_to(args)
            }
            TypeKind::Var { var, args: [] } => Self::new(TypeKind::Var { var, args }),
            TypeKind::Existential { quantified, body } => Self::existential(quantified, body.applied_to(args)),
            TypeKind::Bounds { lower, upper } => Self::bounds(lower.applied_to(args), upper.applied_to(args)),
            TypeKind::Wildcard { .. } => Self::wildcard(),
            _ => self,
        }
    }
}

/// What has only one possible prefix is always given that one.
fn canonical_prefix(prefix: Type, sym: Sym) -> Type {
    match sym.owner() {
        owner if !owner.is_class() || sym.kind() == SymKind::TypeParam => Type::none(),
        owner if owner.is_static_owner() && !matches!(prefix.kind(), TypeKind::This(_)) => Type::this(owner),
        _ => prefix,
    }
}
