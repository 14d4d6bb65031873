//! `equals` and `hashCode`.

use super::Members;
use crate::compiler::constant::string_hash;
use crate::compiler::symbols::{Flags, Sym, SymKind, target};
use crate::compiler::tree::{Pattern, PatternKind, Tree};
use crate::compiler::types::{Primitive, Type, TypeKind};

/// Where MurmurHash3 starts for a product.
const SEED: i32 = 0xcafe_babe_u32 as i32;

impl Members {
    pub(super) fn equals(&self, that: Sym) -> Tree {
        let that = Tree::ident(that, self.span);
        let is_equal = if target().matching.equals_is_one_match {
            self.match_and_compare(that.clone())
        } else if self.fields.is_empty() {
            let cast = that.clone().cast(self.class.own_type());
            return self.can_equal(cast).into_iter().fold(self.is_instance(that), Tree::and);
        } else {
            self.test_and_compare(that.clone())
        };
        match self.class.is_value_class() {
            true => is_equal,
            false => self.this().is_identical_to(that.cast(Type::object())).or(is_equal),
        }
    }

    /// `that.isInstanceOf[C] && { val C$1 = that.asInstanceOf[C]; x == C$1.x && C$1.canEqual(this) }`
    fn test_and_compare(&self, that: Tree) -> Tree {
        let other = self.local(&self.class.name().append("$1"), self.class.own_type(), Flags::empty());
        let definition = Tree::val_def(other, that.clone().cast(other.info()), self.span);
        self.is_instance(that).and(Tree::block(vec![definition], self.compare_with(other)))
    }

    /// `that match { case x$0: C => x == x$0.x && x$0.canEqual(this); case _ => false }`
    fn match_and_compare(&self, that: Tree) -> Tree {
        let other = self.local("x$0", self.class.own_type(), Flags::empty());
        let test =
            Pattern::new(PatternKind::Typed { tested: other.info(), tag: Tree::empty() }, other.info(), self.span);
        let cases = [
            (PatternKind::Bind(other, test), self.compare_with(other)),
            (PatternKind::Wildcard, Tree::boolean(false, self.span)),
        ];
        self.match_on(that, cases, Type::boolean())
    }

    fn compare_with(&self, other: Sym) -> Tree {
        let read_other = || Tree::ident(other, self.span);
        let compare = |field| are_equal(self.this().select(field), read_other().select(field));
        let nothing_differs = self.fields.is_empty().then(|| Tree::boolean(true, self.span));
        let fields = nothing_differs.into_iter().chain(self.compared_fields().into_iter().map(compare));
        self.conjunction(fields.chain(self.can_equal(read_other())).collect())
    }

    fn conjunction(&self, mut checks: Vec<Tree>) -> Tree {
        if checks.len() > 2 && target().matching.balances_comparisons {
            let second_half = checks.split_off(checks.len() / 2);
            return self.conjunction(checks).and(self.conjunction(second_half));
        }
        checks.into_iter().reduce(Tree::and).unwrap_or_else(|| Tree::boolean(true, self.span))
    }

    /// A match, since that also compares the outer instances.
    fn is_instance(&self, that: Tree) -> Tree {
        let test = PatternKind::Typed { tested: self.class.own_type(), tag: Tree::empty() };
        let cases = [(test, true), (PatternKind::Wildcard, false)];
        self.match_on(that, cases.map(|(pattern, answer)| (pattern, Tree::boolean(answer, self.span))), Type::boolean())
    }

    /// Scala 2 leaves out those whose type has at most one value.
    fn compared_fields(&self) -> Vec<Sym> {
        let can_differ =
            |ty: Type| target().matching.equals_is_one_match || !(ty.is_unit() || ty.is_null() || ty.is_nothing());
        let mut fields: Vec<_> = self.fields.iter().copied().filter(|&field| can_differ(field_type(field))).collect();
        if target().matching.compares_primitives_first {
            fields.sort_by_key(|field| {
                opaque_type(*field).is_some() || field.info().final_result().primitive().is_none()
            });
        }
        fields
    }

    /// Nothing need be asked of a final class whose `canEqual` is ours.
    fn can_equal(&self, other: Tree) -> Option<Tree> {
        let is_ours = || self.this().ty.member("canEqual").is_some_and(|it| it.is(Flags::SYNTHETIC | Flags::DEFERRED));
        let has_own = || target().matching.equals_is_one_match && self.class.term("canEqual").is_some() && !is_ours();
        let is_needless = self.class.is_value_class() && !has_own() || self.class.is(Flags::FINAL) && is_ours();
        (!is_needless).then(|| other.call("canEqual", vec![self.this()]))
    }

    pub(super) fn underlying_hash(&self) -> Tree {
        let value = self.this().select(self.fields[0]);
        match target().matching.value_hash_allows_null && value.ty.primitive().is_none() {
            true => Tree::call_static("java.util.Objects", "hashCode", vec![value], self.span),
            false => value.call("hashCode", Vec::new()),
        }
    }

    /// The library would box primitives, so with any of those the hash is written out.
    pub(super) fn hash_code(&self) -> Tree {
        if self.fields.iter().any(|&field| !is_hidden(field) && field_type(field).primitive().is_some()) {
            self.unrolled_hash()
        } else if !target().matching.hashes_class_name {
            self.call_runtime("_hashCode")
        } else if self.fields.is_empty() {
            Tree::int(self.name_hash(), self.span)
        } else {
            let seed = Tree::int(murmur_mix(SEED, self.name_hash()), self.span);
            let args = vec![self.this(), seed, Tree::boolean(true, self.span)];
            Tree::call_static("scala.util.hashing.MurmurHash3", "productHash", args, self.span)
        }
    }

    fn unrolled_hash(&self) -> Tree {
        let hash = self.local("acc", Type::int(), Flags::MUTABLE);
        let read = || Tree::ident(hash, self.span);
        let name = target().matching.hashes_class_name.then(|| Tree::int(self.name_hash(), self.span));
        let parts = name.into_iter().chain(self.fields.iter().map(|&field| self.field_hash(field)));
        let mixes = parts.map(|part| read().assign(self.call_statics("mix", vec![read(), part])));
        let start = Tree::val_def(hash, Tree::int(SEED, self.span), self.span);
        let result = self.call_statics("finalizeHash", vec![read(), Tree::int(self.fields.len() as i32, self.span)]);
        Tree::block(std::iter::once(start).chain(mixes).collect(), result)
    }

    fn field_hash(&self, field: Sym) -> Tree {
        let ty = field_type(field);
        let value = self.this().select(field).with_type(ty);
        let int = |number| Tree::int(number, self.span);
        match ty.primitive().filter(|_| !is_hidden(field)) {
            Some(Primitive::Unit) => int(0),
            Some(Primitive::Boolean) => Tree::if_else(value, int(1231), int(1237), Type::int()),
            Some(Primitive::Int) => value,
            Some(Primitive::Byte | Primitive::Short | Primitive::Char) => value.select_named("toInt"),
            Some(Primitive::Long) => self.call_statics("longHash", vec![value]),
            Some(Primitive::Float) => self.call_statics("floatHash", vec![value]),
            Some(Primitive::Double) => self.call_statics("doubleHash", vec![value]),
            None if ty.is_null() => int(0),
            None => self.call_statics("anyHash", vec![value]),
        }
    }

    pub(super) fn name_hash(&self) -> i32 {
        string_hash(&self.class.name().decode())
    }

    fn call_statics(&self, method: &str, args: Vec<Tree>) -> Tree {
        Tree::call_static("scala.runtime.Statics", method, args, self.span)
    }

    /// The method that it ends up in takes it over from the class.
    fn local(&self, name: &str, ty: Type, flags: Flags) -> Sym {
        Sym::new(SymKind::Value, name, self.class, flags | Flags::SYNTHETIC).with_info(ty)
    }
}

/// Only in Scala 3 does an author's own overload of `==` play a part.
fn are_equal(left: Tree, right: Tree) -> Tree {
    let is_overload = |method: Sym| {
        let signature = method.info();
        !method.is(Flags::BUILTIN)
            && signature.param_lists().len() == 1
            && (!target().matching.equals_is_one_match || signature.final_result().conforms_to(Type::boolean()))
    };
    match left.ty.primitive() {
        None if left.ty.is_nothing() => Tree::boolean(false, left.span).ascribed(Type::boolean()),
        Some(_) => left.is_equal_to(right),
        None if target().matching.equals_sees_overloads && left.ty.members("$eq$eq").into_iter().any(is_overload) => {
            left.is_equal_to(right).with_type(Type::boolean())
        }
        None => left.select(Type::any().member("$eq$eq").expect("a builtin method")).apply(vec![right]),
    }
}

/// An opaque type is no primitive to a class outside its scope, unless its bound says so.
fn is_hidden(field: Sym) -> bool {
    opaque_type(field).is_some_and(|opaque| opaque.info().result().bounds_of().1.primitive().is_none())
}

fn opaque_type(field: Sym) -> Option<Sym> {
    let TypeKind::Ref { sym, .. } = field.info().final_result().kind() else { return None };
    (sym.is(Flags::OPAQUE) && !field.is_inside(sym.owner())).then_some(sym)
}

fn field_type(accessor: Sym) -> Type {
    let ty = accessor.info().final_result();
    // `0 | 1` is an `Int`.
    let is_union = matches!(ty.dealias().kind(), TypeKind::Union(..));
    Primitive::ALL.into_iter().map(Primitive::ty).find(|&primitive| is_union && ty.conforms_to(primitive)).unwrap_or(ty)
}

/// One round of MurmurHash3.
fn murmur_mix(hash: i32, data: i32) -> i32 {
    let scrambled = (data as u32).wrapping_mul(0xcc9e_2d51).rotate_left(15).wrapping_mul(0x1b87_3593);
    (hash as u32 ^ scrambled).rotate_left(13).wrapping_mul(5).wrapping_add(0xe654_6b64) as i32
}
