//! Lets an inner class use a protected member from another package, on the targets that make accessors this late.
//!
//! before: `class B extends p.A { class I { def g = f(1) } }`
//! after:  `class B extends p.A { class I { def g = protected$f(1) }; def protected$f(x: Int) = f(x) }`

use rustc_hash::FxHashMap;

use super::{Phase, declare};
use crate::compiler::Span;
use crate::compiler::diagnostic::{Diagnostic, Result};
use crate::compiler::name::Name;
use crate::compiler::symbols::{Flags, Sym, target};
use crate::compiler::tree::{Tree, TreeKind, Unit};
use crate::compiler::types::Type;

pub(super) const PHASE: Phase = Phase { name: "protectedaccessors", run, leaves: |_| true };

fn run(unit: &mut Unit) -> Result<()> {
    if target().members.closures_need_accessors {
        return Ok(());
    }
    let mut accessors = Accessors::default();
    Tree::rewrite_owned(&mut unit.trees, &mut |tree, owner| accessors.visit(tree, owner))
}

/// The definitions that each class has gained.
#[derive(Default)]
struct Accessors(FxHashMap<Sym, Vec<Tree>>);

impl Accessors {
    fn visit(&mut self, tree: &mut Tree, owner: Sym) -> Result<()> {
        let span = tree.span;
        match &mut *tree.kind {
            TreeKind::ClassDef(class, body) => body.extend(self.0.remove(class).unwrap_or_default()),
            TreeKind::Select(receiver, member) if let Some(host) = host(*member, receiver, owner, span)? => {
                if member.is_setter()
                    && let Some(getter) = member.owner().term(super::privacy::property_name(*member))
                {
                    self.accessor(host, getter, span);
                }
                *member = self.accessor(host, *member, span);
            }
            TreeKind::Assign(target, value)
                if let TreeKind::Select(receiver, getter) = &*target.kind
                    && getter.is_method() =>
            {
                *tree = receiver.clone().select(self.setter(*getter, span)).apply(vec![value.take()]);
            }
            _ => {}
        }
        Ok(())
    }

    fn accessor(&mut self, host: Sym, member: Sym, span: Span) -> Sym {
        let signature = Type::this(host).member_type(member);
        let signature = if signature.is_method() { signature } else { Type::nullary(signature) };
        let name = Name::new("protected$").append(member.name());
        self.define(host, name, member, signature, |accessor| {
            declare::forward(Tree::this(host, span).select(member), accessor)
        })
    }

    /// For the Java field that `getter` reads.
    fn setter(&mut self, getter: Sym, span: Span) -> Sym {
        let (host, field) = (getter.owner(), getter.alias().expect("the protected field"));
        let value = declare::value("x$0", getter, Flags::PARAM, getter.info().final_result());
        self.define(host, getter.name().setter(), field, Type::method(&[value], Type::unit()), |setter| {
            Tree::this(host, span).select(field).assign(declare::only_param(setter, span))
        })
    }

    fn define(&mut self, host: Sym, name: Name, member: Sym, signature: Type, body: impl FnOnce(Sym) -> Tree) -> Sym {
        host.decls_named(name).into_iter().find(|known| known.alias() == Some(member)).unwrap_or_else(|| {
            let accessor = declare::method_like(name, host, Flags::SYNTHETIC, signature);
            accessor.set_alias(member);
            let body = body(accessor);
            let span = body.span;
            self.0.entry(host).or_default().push(Tree::def_def(accessor, body, span));
            host.enter(accessor)
        })
    }
}

/// The subclass around `owner` that must use `member` on its behalf, if the JVM might not let it do so itself.
fn host(member: Sym, receiver: &Tree, owner: Sym, span: Span) -> Result<Option<Sym>> {
    if !member.is(Flags::PROTECTED)
        || member.is_constructor()
        || member.owner().is_trait()
        || member.is_type()
        || member.is_public_in_binary()
    {
        return Ok(None);
    }
    let package = member.enclosing_package();
    let is_near = if member.is(Flags::JAVA) {
        owner.enclosing_package() == package
    } else {
        owner.is_inside(member.within().filter(|it| it.is_package()).unwrap_or(package))
    };
    let is_subclass = |class: &Sym| class.is_class() && class.is_subclass_of(member.owner());
    if is_near || owner.enclosing_class().is_some_and(|class| is_subclass(&class)) {
        return Ok(None);
    }
    let is_plain = member.is_method() && !member.info().is_variadic() || !member.is_method() && !member.is_module();
    let host = owner.owners().filter(is_subclass).find(|&class| is_plain && receiver.ty.derives_from(class));
    host.map(Some).ok_or_else(|| Diagnostic::unsupported(span, "this use of a protected member from another package"))
}
