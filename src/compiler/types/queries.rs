//! Taking a type apart.

use super::{Param, Primitive, Type, TypeKind, Work};
use crate::compiler::constant::Constant;
use crate::compiler::symbols::{Builtin, Flags, Sym, SymKind, universe};

impl Type {
    pub fn is_none(self) -> bool {
        matches!(self.kind(), TypeKind::None)
    }

    pub fn is_error(self) -> bool {
        matches!(self.kind(), TypeKind::Error)
    }

    pub fn is_wildcard(self) -> bool {
        matches!(self.kind(), TypeKind::Wildcard { .. })
    }

    /// A type with one value: that of a path or a literal.
    pub fn is_singleton(self) -> bool {
        matches!(self.kind(), TypeKind::This(_) | TypeKind::Single { .. } | TypeKind::Constant(_))
    }

    /// The type of a method, which is not a value.
    pub fn is_method(self) -> bool {
        matches!(self.kind(), TypeKind::Method { .. } | TypeKind::Nullary(_) | TypeKind::Poly { .. })
    }

    /// One step from a singleton type toward an ordinary one.
    pub fn underlying(self) -> Type {
        match self.kind() {
            TypeKind::This(class) if class.is_package() => self,
            TypeKind::This(class) => class.self_type(),
            TypeKind::Single { prefix, sym } => prefix.member_type(sym).value_type(),
            TypeKind::Constant(value) => match value {
                Constant::Unit => Type::unit(),
                Constant::Null => Type::null(),
                Constant::Boolean(_) => Type::boolean(),
                Constant::Byte(_) => Primitive::Byte.ty(),
                Constant::Short(_) => Primitive::Short.ty(),
                Constant::Char(_) => Primitive::Char.ty(),
                Constant::Int(_) => Type::int(),
                Constant::Long(_) => Primitive::Long.ty(),
                Constant::Float(_) => Primitive::Float.ty(),
                Constant::Double(_) => Primitive::Double.ty(),
                Constant::String(_) => Type::string(),
            },
            _ => self,
        }
    }

    /// What reading a symbol of this type gives: `=> T` gives `T`, and `T*` gives `Seq[T]`.
    pub fn value_type(self) -> Type {
        match self.kind() {
            TypeKind::Nullary(result) | TypeKind::ByName(result) => result.value_type(),
            TypeKind::Repeated(element) => Type::sequence(element.value_type()),
            _ => self,
        }
    }

    /// Goes from a singleton type to the ordinary type under it.
    pub fn widen(self) -> Type {
        match self.underlying() {
            same if same == self => self,
            wider => Work::deeper(|| wider.widen()).unwrap_or_else(Type::error),
        }
    }

    /// `Int(1)` gives `Int`.
    pub fn without_constant(self) -> Type {
        if matches!(self.kind(), TypeKind::Constant(_)) { self.underlying() } else { self }
    }

    /// Follows aliases and solved type variables at the top of the type.
    pub fn dealias(self) -> Type {
        let expansion = match self.kind() {
            TypeKind::Ref { prefix, sym, args } if sym.kind() == SymKind::Alias => {
                if args.len() != sym.type_params().len() {
                    return self;
                }
                prefix.member_type(sym).applied_to(args)
            }
            TypeKind::Ref { prefix, sym, args } if sym.is(Flags::OPAQUE) => {
                let is_visible = universe().viewpoint.get().is_none_or(|place| place.is_inside(sym.owner()));
                match sym.opaque_alias().filter(|_| is_visible && args.len() == sym.type_params().len()) {
                    Some(alias) => alias.seen_from(prefix, sym.owner()).applied_to(args),
                    None => return self,
                }
            }
            TypeKind::Ref { sym, .. } if sym.is(Flags::COMPUTED) => match Work::deeper(|| self.reduced()).flatten() {
                Some(reduced) => reduced,
                None => return self,
            },
            TypeKind::Var { var, args } => match var.solution() {
                Some(solution) => solution.applied_to(args),
                None => return self,
            },
            _ => return self,
        };
        Work::deeper(|| expansion.dealias()).unwrap_or_else(Type::error)
    }

    /// Widens and follows aliases until neither changes anything.
    pub fn plain(self) -> Type {
        match self.widen().dealias() {
            same if same == self => self,
            plainer => Work::deeper(|| plainer.plain()).unwrap_or_else(Type::error),
        }
    }

    /// The class, abstract type or type parameter that this refers to, through singletons, aliases and `forSome`.
    pub fn symbol(self) -> Option<Sym> {
        match self.kind() {
            TypeKind::Ref { sym, .. } if sym.kind() != SymKind::Alias && !sym.is(Flags::OPAQUE | Flags::COMPUTED) => {
                Some(sym)
            }
            TypeKind::This(class) => Some(class),
            _ => match self.plain().kind() {
                TypeKind::Ref { sym, .. } | TypeKind::This(sym) => Some(sym),
                TypeKind::Existential { body, .. } => body.symbol(),
                _ => None,
            },
        }
    }

    /// [`Type::symbol`], if that is a class.
    pub fn class(self) -> Option<Sym> {
        self.symbol().filter(|sym| sym.is_class())
    }

    /// Whether its class has this full name.
    pub fn is_class(self, path: &str) -> bool {
        self.class().is_some_and(|class| !class.is_module_class() && class.is_named(path))
    }

    pub fn builtin(self) -> Option<Builtin> {
        self.symbol()?.builtin()
    }

    pub fn primitive(self) -> Option<Primitive> {
        self.symbol()?.primitive()
    }

    /// The arguments for `=> T*`, whose elements are by name, are delayed together as one `=> Seq[T]`.
    pub fn as_passed(self) -> Type {
        match self.kind() {
            TypeKind::Repeated(element) if matches!(element.kind(), TypeKind::ByName(_)) => {
                Type::by_name(self.value_type())
            }
            _ => self,
        }
    }

    pub fn is_unit(self) -> bool {
        self.primitive() == Some(Primitive::Unit)
    }

    pub fn is_nothing(self) -> bool {
        self.builtin() == Some(Builtin::Nothing)
    }

    pub fn is_null(self) -> bool {
        self.builtin() == Some(Builtin::Null)
    }

    pub fn is_any(self) -> bool {
        self.builtin() == Some(Builtin::Any)
    }

    /// The type arguments, through singletons and aliases.
    pub fn args(self) -> &'static [Type] {
        match self.plain().kind() {
            TypeKind::Ref { args, .. } => args,
            TypeKind::Existential { body, .. } => body.args(),
            _ => &[],
        }
    }

    pub fn prefix(self) -> Type {
        match self.dealias().kind() {
            TypeKind::Ref { prefix, .. } | TypeKind::Single { prefix, .. } => prefix,
            TypeKind::Existential { body, .. } => body.prefix(),
            _ => Type::none(),
        }
    }

    pub fn array_element(self) -> Option<Type> {
        self.args().first().copied().filter(|_| self.builtin() == Some(Builtin::Array))
    }

    /// The parameters and the result of a `FunctionN`.
    pub fn as_function(self) -> Option<(&'static [Type], Type)> {
        let (result, params) = self.numbered_args("Function")?.split_last()?;
        Some((params, *result))
    }

    /// The parameters and the result of `A ?=> B`.
    pub fn as_context_function(self) -> Option<(&'static [Type], Type)> {
        let (result, params) = self.numbered_args("ContextFunction")?.split_last()?;
        Some((params, *result))
    }

    /// The method of a polymorphic function type.
    pub fn polymorphic_apply(self) -> Option<Sym> {
        match self.plain().kind() {
            TypeKind::Refined { parents: [parent], members: &[apply] } if parent.is_class("scala.PolyFunction") => {
                Some(apply)
            }
            _ => None,
        }
    }

    /// The sides of a union. Any other type is its own only alternative.
    pub fn alternatives(self) -> Vec<Type> {
        match self.dealias().kind() {
            TypeKind::Union(left, right) => [left.alternatives(), right.alternatives()].concat(),
            _ => vec![self],
        }
    }

    /// The elements of a `TupleN`.
    pub fn as_tuple(self) -> Option<&'static [Type]> {
        self.numbered_args("Tuple")
    }

    fn numbered_args(self, family: &str) -> Option<&'static [Type]> {
        let class = self.class()?;
        let is_numbered = class.name().strip_prefix(family)?.parse::<u8>().is_ok();
        (is_numbered && class.owner().is_named("scala") && !class.is_module_class()).then(|| self.args())
    }

    /// The parameters of a generic method or a type constructor.
    pub fn type_params(self) -> &'static [Sym] {
        match self.kind() {
            TypeKind::Poly { params, .. } => params,
            TypeKind::Ref { sym, args: [], .. } => sym.type_params(),
            TypeKind::Var { var, args: [] } => var.origin().type_params(),
            _ => &[],
        }
    }

    /// A method's first parameter list.
    pub fn params(self) -> &'static [Param] {
        match self.kind() {
            TypeKind::Method { params, .. } => params,
            TypeKind::Poly { result, .. } => result.params(),
            _ => &[],
        }
    }

    pub fn param_lists(self) -> Vec<&'static [Param]> {
        let layers = std::iter::successors(Some(self), |ty| ty.is_method().then(|| ty.result()));
        layers.filter(|ty| matches!(ty.kind(), TypeKind::Method { .. })).map(Type::params).collect()
    }

    /// A method whose next parameter list ends in a repeated parameter.
    pub fn is_variadic(self) -> bool {
        self.params().last().is_some_and(|last| matches!(last.ty.kind(), TypeKind::Repeated(_)))
    }

    /// A method whose next parameter list is implicit.
    pub fn is_implicit_method(self) -> bool {
        matches!(self.kind(), TypeKind::Method { params: [first, ..], .. } if first.sym.is(Flags::IMPLICIT))
    }

    /// Takes one layer off a method type.
    pub fn result(self) -> Type {
        match self.kind() {
            TypeKind::Method { result, .. } | TypeKind::Nullary(result) | TypeKind::Poly { result, .. } => result,
            _ => self,
        }
    }

    pub fn final_result(self) -> Type {
        if self.is_method() { self.result().final_result() } else { self }
    }

    /// The lower and upper bound of an abstract type. Any other type is both its bounds.
    pub fn bounds_of(self) -> (Type, Type) {
        match self.kind() {
            TypeKind::Bounds { lower, upper } | TypeKind::Wildcard { lower, upper } => (lower, upper),
            TypeKind::Ref { prefix, sym, args } if sym.is_abstract_type() => {
                if sym.is_completing() {
                    return (Type::nothing(), Type::any());
                }
                let info = sym.narrowed().unwrap_or_else(|| prefix.member_type(sym));
                info.applied_to(args).bounds_of()
            }
            TypeKind::Poly { params, result } if matches!(result.kind(), TypeKind::Bounds { .. }) => {
                let (lower, upper) = result.bounds_of();
                let function =
                    |bound: Type| if bound.is_any() || bound.is_nothing() { bound } else { Type::poly(params, bound) };
                (function(lower), function(upper))
            }
            _ => (self, self),
        }
    }

    pub fn upper_bound(self) -> Type {
        self.bounds_of().1
    }

    /// The stages after the typer see through every opaque type, so this looks from outside all of them.
    pub fn is_opaque(self) -> bool {
        let viewpoint = universe().viewpoint.replace(Some(universe().root));
        let name = self.plain().symbol();
        universe().viewpoint.set(viewpoint);
        name.is_some_and(|name| name.is(Flags::OPAQUE))
    }
}
