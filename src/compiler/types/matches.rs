//! The match types of libraries, such as `Tuple.Head` (reference, "Match Types").
//!
//! `type Head[X] = X match { case x *: _ => x }` is an abstract type, which stands for a case's result once its
//! arguments show which case applies. Until then only its bound is known.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Type, TypeKind, Types};
use crate::compiler::constant::Constant;
use crate::compiler::name::Name;
use crate::compiler::symbols::{Flags, Sym, SymKind, universe};

/// The right side of a match type, or of one of its cases.
pub enum Reduction {
    Result(Type),
    /// A scrutinee, and patterns in which each [`Flags::EXISTENTIAL`] type is a variable.
    Match(Type, Vec<(Type, Reduction)>),
}

thread_local! {
    static DEFINITIONS: RefCell<FxHashMap<Sym, Rc<Reduction>>> = RefCell::default();
}

impl Reduction {
    pub fn define(self, sym: Sym) {
        DEFINITIONS.with_borrow_mut(|all| all.insert(sym, Rc::new(self)));
    }

    fn apply(&self, known: &mut Captures) -> Option<Type> {
        let (scrutinee, cases) = match self {
            Self::Result(ty) => return Some(known.put_into(*ty)),
            Self::Match(scrutinee, cases) => (known.put_into(*scrutinee), cases),
        };
        for (pattern, result) in cases {
            match known.try_case(scrutinee, known.put_into(*pattern)) {
                Outcome::Matches => return result.apply(known),
                Outcome::Unknown => return None,
                Outcome::Disjoint => {}
            }
        }
        None
    }
}

impl Type {
    /// What a match type, or an operation on literal types such as `1 + 2`, stands for.
    pub(super) fn reduced(self) -> Option<Type> {
        let TypeKind::Ref { sym, args, .. } = self.kind() else { return None };
        // Which case applies must not depend on who can see into an opaque type.
        let outer = universe().viewpoint.replace(Some(universe().root));
        let reduced = match args {
            &[source] if sym.is_named("scala.NamedTuple.From") => source.fields_as_tuple(),
            _ if is_operation(sym.name(), sym.owner()) => operate(sym, args).map(Type::constant),
            _ if args.len() != sym.type_params().len() => None,
            _ => DEFINITIONS.with_borrow(|all| all.get(&sym).cloned()).and_then(|definition| {
                definition.apply(&mut Captures { variables: sym.type_params().to_vec(), types: args.into() })
            }),
        };
        universe().viewpoint.set(outer);
        reduced
    }

    /// Reduces a match type at the top, and follows no alias that does not lead to one.
    pub fn simplified(self) -> Type {
        let reduced = match self.kind() {
            TypeKind::Ref { sym, .. } if sym.is(Flags::COMPUTED) => self.reduced(),
            TypeKind::Ref { prefix, sym, args: args @ [_, ..] } if sym.kind() == SymKind::Alias => {
                let expansion = prefix.member_type(sym).applied_to(args);
                Some(expansion.simplified()).filter(|&simpler| simpler != expansion)
            }
            _ => None,
        };
        reduced.and_then(|ty| super::Work::deeper(|| ty.simplified())).unwrap_or(self)
    }

    /// Whether aliases lead to a match type, which a generic signature has no way to show.
    pub fn is_computed(self) -> bool {
        let TypeKind::Ref { prefix, sym, args } = self.kind() else { return false };
        let alias = if sym.kind() == SymKind::Alias { Some(prefix.member_type(sym)) } else { sym.opaque_alias() };
        let leads_on = |alias: Type| super::Work::deeper(|| alias.applied_to(args).is_computed()) == Some(true);
        sym.is(Flags::COMPUTED) || !args.is_empty() && alias.is_some_and(leads_on)
    }

    /// Whether a match type in it waits for type variables to be solved.
    pub fn awaits_reduction(self) -> bool {
        let is_stuck = &mut |part: Type| match part.dealias().kind() {
            TypeKind::Ref { sym, .. } if sym.is(Flags::COMPUTED) => part.has_variables(),
            _ => part.dealias() != part && part.dealias().awaits_reduction(),
        };
        self.has_variables() && self.any_open_part(is_stuck)
    }

    /// The value of a literal type, through aliases and paths.
    pub fn literal_value(self) -> Option<Constant> {
        match self.dealias().kind() {
            TypeKind::Constant(value) => Some(value),
            TypeKind::Single { .. } => self.dealias().underlying().literal_value(),
            _ => None,
        }
    }

    fn int_value(self) -> Option<i32> {
        if let Constant::Int(value) = self.literal_value()? { Some(value) } else { None }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    Matches,
    Unknown,
    Disjoint,
}

/// The definition's parameters and the patterns' variables, with what each stands for.
struct Captures {
    variables: Vec<Sym>,
    types: Types,
}

impl Captures {
    fn put_into(&self, ty: Type) -> Type {
        ty.substitute(&self.variables, &self.types)
    }

    fn try_case(&mut self, scrutinee: Type, pattern: Type) -> Outcome {
        let has_variable = pattern.any_open_part(&mut |part| variable(part).is_some());
        match pattern.kind() {
            _ if let Some(variable) = variable(pattern) => {
                self.variables.push(variable);
                self.types.push(scrutinee);
                Outcome::Matches
            }
            _ if scrutinee.solved().has_variables() || scrutinee.has_wildcards() => Outcome::Unknown,
            _ if !has_variable && scrutinee.conforms_to(pattern) => Outcome::Matches,
            TypeKind::Ref { sym, args: &[previous], .. } if is_successor(sym) => match scrutinee.int_value() {
                Some(value @ 1..) => self.try_case(int_type(value - 1), previous),
                Some(_) => Outcome::Disjoint,
                None => Outcome::Unknown,
            },
            TypeKind::Ref { sym, args, .. } if has_variable && let Some(instance) = instance_of(scrutinee, sym) => {
                let parts = instance.iter().zip(args).map(|(&part, &pattern)| self.try_case(part, pattern));
                parts.max().unwrap_or(Outcome::Matches)
            }
            _ if are_disjoint(scrutinee, pattern) => Outcome::Disjoint,
            _ => Outcome::Unknown,
        }
    }
}

fn variable(pattern: Type) -> Option<Sym> {
    let TypeKind::Ref { sym, .. } = pattern.kind() else { return None };
    (sym.is(Flags::EXISTENTIAL) && sym.kind() == SymKind::TypeParam).then_some(sym)
}

/// The arguments with which a type is a `constructor`. An abstract type or a parameter could have narrower ones.
fn instance_of(scrutinee: Type, constructor: Sym) -> Option<&'static [Type]> {
    match scrutinee.symbol()? {
        _ if matches!(scrutinee.dealias().kind(), TypeKind::Single { sym, .. } if sym.is(Flags::PARAM)) => None,
        same if same == constructor => Some(scrutinee.args()),
        class if class.is_class() && constructor.is_class() => scrutinee.base_type(constructor).map(Type::args),
        _ => None,
    }
}

fn are_disjoint(left: Type, right: Type) -> bool {
    if let Some((left, right)) = left.literal_value().zip(right.literal_value()) {
        return left != right;
    }
    let Some((left, right)) = left.class_bound().class().zip(right.class()) else { return false };
    let excludes =
        |class: Sym, other: Sym| class.is(Flags::FINAL | Flags::MODULE) || !class.is_trait() && !other.is_trait();
    !left.is_subclass_of(right) && !right.is_subclass_of(left) && (excludes(left, right) || excludes(right, left))
}

/// Whether this is `NamedTuple.From`, or one of the types in `scala.compiletime.ops` that we can work out.
pub fn is_operation(name: Name, owner: Sym) -> bool {
    name == "From" && owner.is_named("scala.NamedTuple")
        || owner.is_module_class()
            && owner.owner().is_named("scala.compiletime.ops")
            && (name == "S" || name.starts_with('$'))
}

fn operate(operation: Sym, args: &[Type]) -> Option<Constant> {
    match *args {
        [previous] if is_successor(operation) => previous.int_value()?.checked_add(1).map(Constant::Int),
        [operand] => operand.literal_value()?.fold_unary(Name::new("unary_").append(operation.name())),
        [left, right] => match (left.literal_value()?, right.literal_value()?) {
            (left, right) if operation.owner().name() == "any" => {
                Some(Constant::Boolean((left == right) == (operation.name() == "$eq$eq")))
            }
            (left, right) => left.fold_binary(operation.name(), right),
        },
        _ => None,
    }
}

fn is_successor(sym: Sym) -> bool {
    sym.is_named("scala.compiletime.ops.int.S")
}

fn int_type(value: i32) -> Type {
    Type::constant(Constant::Int(value))
}
