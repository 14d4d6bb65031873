//! The methods of `scala.Product`.

use super::Members;
use super::accessors::field_names;
use crate::compiler::symbols::{Sym, known_class, known_module, target};
use crate::compiler::tree::{Case, Match, Pattern, PatternKind, Tree, TreeKind};
use crate::compiler::types::Type;

impl Members<'_> {
    pub(super) fn add_product_methods(&mut self) {
        let product = known_class("scala.Product").own_type();
        let inherited = |name| product.member(name).expect("a method of every Product");
        self.implement(inherited("productPrefix"), |this, _| this.name());
        self.implement(inherited("productArity"), |this, _| Tree::int(this.fields.len() as i32, this.span));
        self.implement(inherited("productElement"), |this, params| {
            this.by_index(params[0], this.fields.iter().map(|&field| this.this().select(field)), Type::any())
        });
        self.implement(inherited("productIterator"), |this, _| {
            let runtime = Tree::reference(known_module("scala.runtime.ScalaRunTime"), this.span);
            runtime.select_named("typedProductIterator").apply_types(&[Type::any()]).apply(vec![this.this()])
        });
        self.implement(inherited("canEqual"), |this, params| {
            // scalac's test is on the erased type, which for a value class is what it wraps.
            let wrapped = this.fields.first().filter(|_| this.class.is_value_class());
            let tested = wrapped.map_or(this.class.own_type(), |field| field.info().final_result());
            Tree::ident(params[0], this.span).is_instance_of(tested)
        });
        if let Some(element_name) = product.member("productElementName").filter(|_| !self.class.is_module_class()) {
            self.implement(element_name, |this, params| {
                let names = field_names(this.class).map(|name| Tree::string(&name.decode(), this.span));
                this.by_index(params[0], names, Type::string())
            });
        }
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
        if target().matching.runtime_reports_bad_index {
            let statics = Tree::reference(known_module("scala.runtime.Statics"), self.span);
            return statics.select_named("ioobe").apply_types(&[ty]).apply(vec![index]);
        }
        let exception = Tree::new(TreeKind::New, Type::known("java.lang.IndexOutOfBoundsException", &[]), self.span);
        exception.call("<init>", vec![index.call("toString", Vec::new())]).throw()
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
        let cases = cases.into_iter().map(case).collect();
        Tree::new(TreeKind::Match(Match { selector, cases, is_unchecked: true }), ty, self.span)
    }
}
