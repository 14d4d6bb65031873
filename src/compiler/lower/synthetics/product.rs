//! The methods of `scala.Product`.

use super::Members;
use super::accessors::field_names;
use crate::compiler::symbols::{Sym, known_module, target};
use crate::compiler::target::BadIndex;
use crate::compiler::tree::{Case, Match, Pattern, PatternKind, Tree, TreeKind};
use crate::compiler::types::Type;

impl Members {
    /// The body of the method of this name.
    pub(super) fn product_method(&self, name: &str, params: &[Sym]) -> Tree {
        match name {
            "productPrefix" => self.name(),
            "productArity" => Tree::int(self.fields.len() as i32, self.span),
            "productElement" => self.by_index(
                params[0],
                (1..).zip(&self.fields).map(|(number, &field)| self.element(number, field)),
                Type::any(),
            ),
            "productElementName" => {
                let names = field_names(self.class).map(|name| Tree::string(&name.decode(), self.span));
                self.by_index(params[0], names, Type::string())
            }
            "productIterator" => {
                let runtime = Tree::reference(known_module("scala.runtime.ScalaRunTime"), self.span);
                runtime.select_named("typedProductIterator").apply_types(&[Type::any()]).apply(vec![self.this()])
            }
            "canEqual" => Tree::ident(params[0], self.span).is_instance_of(self.comparable_type()),
            _ => unreachable!("a target lists only the methods of Product"),
        }
    }

    fn element(&self, number: usize, field: Sym) -> Tree {
        let numbered = target().matching.has_numbered_accessors.then(|| self.class.term(format!("_{number}")));
        self.this().read(numbered.flatten().unwrap_or(field))
    }

    /// Scala 2's test is on the erased type, which for a value class is what it wraps.
    fn comparable_type(&self) -> Type {
        let is_erased = self.class.is_value_class() && !target().matching.equals_is_one_match;
        self.fields.first().filter(|_| is_erased).map_or(self.class.own_type(), |field| field.info().final_result())
    }

    /// `index match { case 0 => results(0); … }`
    fn by_index(&self, index: Sym, results: impl Iterator<Item = Tree>, ty: Type) -> Tree {
        let index = Tree::ident(index, self.span);
        let numbered =
            (0..).zip(results).map(|(number, result)| (PatternKind::Value(Tree::int(number, self.span)), result));
        let cases = numbered.chain([(PatternKind::Wildcard, self.out_of_bounds(index.clone(), ty))]);
        self.match_on(index, cases, ty)
    }

    fn out_of_bounds(&self, index: Tree, ty: Type) -> Tree {
        let argument = match target().matching.bad_index {
            BadIndex::CallRuntime => {
                let statics = Tree::reference(known_module("scala.runtime.Statics"), self.span);
                return statics.select_named("ioobe").apply_types(&[ty]).apply(vec![index]);
            }
            BadIndex::ThrowText => index.call("toString", Vec::new()),
            BadIndex::ThrowNumber => index,
        };
        let exception = Tree::new(TreeKind::New, Type::known("java.lang.IndexOutOfBoundsException", &[]), self.span);
        exception.call("<init>", vec![argument]).throw()
    }

    pub(super) fn match_on(
        &self,
        selector: Tree,
        cases: impl IntoIterator<Item = (PatternKind, Tree)>,
        ty: Type,
    ) -> Tree {
        let case = |(kind, body)| {
            let ty = if let PatternKind::Typed { tested, .. } = kind { tested } else { selector.ty.widen() };
            Case { pattern: Pattern::new(kind, ty, self.span), guard: Tree::empty(), body }
        };
        let cases: Vec<_> = cases.into_iter().map(case).collect();
        let ty = if target().matching.matches_keep_their_type { common_type(&cases).unwrap_or(ty) } else { ty };
        Tree::new(TreeKind::Match(Match { selector, cases, is_unchecked: true }), ty, self.span)
    }
}

/// The type of every case that has a value, if they agree.
fn common_type(cases: &[Case]) -> Option<Type> {
    let mut types = cases.iter().map(|case| case.body.ty.widen()).filter(|ty| !ty.is_nothing());
    types.next().filter(|&first| types.all(|other| other.is_same(first)))
}
