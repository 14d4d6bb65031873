//! The bodies of `inline` methods, as typed trees. `None` means a kind of tree that is not read yet.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::tree::tag;
use super::{Node, Tasty};
use crate::compiler::Span;
use crate::compiler::library::declared;
use crate::compiler::symbols::{Flags, Sym, SymKind};
use crate::compiler::tree::{DefDef, Function, Tree, TreeKind};
use crate::compiler::types::{Type, TypeKind, Types, erasure, lub};

#[derive(Clone)]
enum Body {
    Unread(&'static Tasty, Node),
    Read(Rc<DefDef>),
}

thread_local! {
    static BODIES: RefCell<FxHashMap<Sym, Body>> = RefCell::default();
}

/// The definition of a library's `inline` method. Its trees have no spans.
pub fn inline_body(method: Sym) -> Option<Rc<DefDef>> {
    let (file, node) = match BODIES.with_borrow(|all| all.get(&method).cloned())? {
        Body::Read(definition) => return Some(definition),
        Body::Unread(file, node) => (file, node),
    };
    let TreeKind::DefDef(definition) = *file.definition(node, method.owner())?.kind else { return None };
    let definition = Rc::new(definition);
    BODIES.with_borrow_mut(|all| all.insert(method, Body::Read(definition.clone())));
    Some(definition)
}

impl Tasty {
    pub(super) fn remember_body(&'static self, method: Sym, node: Node) {
        BODIES.with_borrow_mut(|all| all.insert(method, Body::Unread(self, node)));
    }

    fn definition(&'static self, node: Node, owner: Sym) -> Option<Tree> {
        let sym = self.declare(node, owner)?;
        sym.complete();
        let value = self.term(node.type_and_body().nth(1)?, sym)?;
        Some(if node.tag == tag::DEF {
            Tree::def_def(sym, value, Span::default())
        } else {
            Tree::val_def(sym, value, Span::default())
        })
    }

    fn term(&'static self, node: Node, owner: Sym) -> Option<Tree> {
        self.depth.deeper(|| self.decode_term(node.unshared()?, owner))
    }

    fn decode_term(&'static self, node: Node, owner: Sym) -> Option<Tree> {
        let span = Span::default();
        let part = |index| self.term(node.parts().nth(index)?, owner);
        let ty = |index| self.ty(node.parts().nth(index)?, owner);
        Some(match node.tag {
            tag::IDENT | tag::NAMED_ARGUMENT => part(0)?,
            tag::TERM_DIRECT => Tree::reference(self.symbol_at(node.index())?, span),
            tag::TERM_SYMBOL => selection(part(0)?, self.symbol_at(node.index())?),
            tag::TERM_NAMED | tag::TERM_IN | tag::SELECT | tag::SELECT_IN => self.selection(part(0)?, node, owner)?,
            tag::TERM_PACKAGE => Tree::ident(self.container(node)?, span),
            tag::THIS | tag::QUALIFIED_THIS => this(self.container(node.first()?)?, owner),
            tag::NEW => Tree::new(TreeKind::New, ty(0)?, span),
            tag::APPLY => self.application(part(0)?, node, owner)?,
            tag::TYPE_APPLY => {
                let args: Types = node.parts().skip(1).map(|arg| self.ty(arg, owner)).collect::<Option<_>>()?;
                type_application(part(0)?, &args)
            }
            tag::TYPED => Tree::new(TreeKind::Typed(part(0)?), ty(1)?, span),
            tag::CLASS_OF => Tree::class_of(ty(0)?, span),
            tag::THROW => part(0)?.throw(),
            tag::ASSIGN => Some(part(0)?).filter(|it| matches!(*it.kind, TreeKind::Ident(_)))?.assign(part(1)?),
            tag::WHILE => Tree::new(
                TreeKind::While { condition: part(0)?, body: part(1)?, tests_first: true },
                Type::unit(),
                span,
            ),
            tag::IF => conditional(part(0)?, part(1)?, part(2)?),
            tag::BLOCK => self.block(node, owner)?,
            _ => Tree::literal(self.constant(node)?, span),
        })
    }

    /// An overloaded name comes with the number and the erased classes of its parameters.
    fn selection(&'static self, qualifier: Tree, node: Node, owner: Sym) -> Option<Tree> {
        let name = self.name(node.index())?;
        let space = node.parts().nth(1).map_or(Some(qualifier.ty), |space| self.ty(space, owner))?;
        let mut members = match space.symbol() {
            Some(package) if package.is_package() => declared(package, name),
            _ => space.members(name),
        };
        members.retain(|member| member.is_term());
        if members.len() > 1 {
            let wanted = self.layout.parameter_classes(node.index())?;
            members.retain(|member| member.info().param_lists().concat().len() == wanted.len());
            let is_overloaded = members.len() > 1;
            members.retain(|member| !is_overloaded || parameter_classes(*member) == wanted);
        }
        let [member] = members[..] else { return None };
        Some(selection(qualifier, member))
    }

    fn application(&'static self, function: Tree, node: Node, owner: Sym) -> Option<Tree> {
        let mut args = Vec::new();
        for arg in node.parts().skip(1) {
            match arg.first().filter(|inner| arg.tag == tag::TYPED && inner.tag == tag::REPEATED) {
                Some(repeated) => args.extend(repeated.parts().skip(1).map(|item| self.term(item, owner))),
                None => args.push(self.term(arg, owner).filter(|it| !matches!(it.ty.kind(), TypeKind::Repeated(_)))),
            }
        }
        let args = args.into_iter().collect::<Option<_>>()?;
        function.ty.is_method().then(|| function.apply(args))
    }

    /// A function literal is a block that defines a method and ends in a reference to it.
    fn block(&'static self, node: Node, owner: Sym) -> Option<Tree> {
        let statement = |node: Node| match node.tag {
            tag::VAL | tag::DEF => self.definition(node, owner),
            _ => self.term(node, owner),
        };
        let statements = node.parts().skip(1).filter(|part| part.tag != tag::IMPORT);
        let mut statements: Vec<Tree> = statements.map(statement).collect::<Option<_>>()?;
        match node.first()? {
            closure if closure.tag == tag::CLOSURE => {
                function(statements.pop().filter(|_| closure.parts().count() == 1)?)
            }
            result => Some(Tree::block(statements, self.term(result, owner)?)),
        }
    }
}

fn selection(qualifier: Tree, member: Sym) -> Tree {
    if member.is_top_level() { Tree::ident(member, qualifier.span) } else { qualifier.select(member) }
}

/// TASTy has `this` for any static object that a path goes through.
fn this(class: Sym, owner: Sym) -> Tree {
    match class.module() {
        _ if class.is_package() => Tree::ident(class, Span::default()),
        Some(object) if !owner.is_inside(class) => Tree::reference(object, Span::default()),
        _ => Tree::this(class, Span::default()),
    }
}

/// Our constructors take their type arguments from the `new`.
fn type_application(function: Tree, args: &[Type]) -> Tree {
    match (function.receiver().and_then(|new| new.ty.class()), function.symbol()) {
        (Some(class), Some(method)) if method.is_constructor() => {
            Tree::construct(class.applied_to(args), method, function.span)
        }
        _ => function.apply_types(args),
    }
}

fn conditional(condition: Tree, then: Tree, otherwise: Tree) -> Tree {
    let ty = lub(&[then.ty.widen(), otherwise.ty.widen()]);
    Tree::if_else(condition, then, otherwise, ty)
}

fn function(method: Tree) -> Option<Tree> {
    let TreeKind::DefDef(DefDef { sym: method, params, body }) = *method.kind else { return None };
    let (params, result) = (params.concat(), method.info().final_result());
    let sym = Sym::new(SymKind::Anonymous, "$anonfun", method.owner(), Flags::SYNTHETIC);
    body.change_owner(method, sym);
    params.iter().for_each(|param| param.set_owner(sym));
    let ty = Type::function(&params.iter().map(|param| param.info()).collect::<Types>(), result);
    let is_plain = !params.iter().any(|param| param.is(Flags::GIVEN));
    is_plain.then(|| Tree::new(TreeKind::Function(Function { sym, params, body, sam: None }), ty, Span::default()))
}

fn parameter_classes(method: Sym) -> Vec<String> {
    let name = |ty: Type| erasure::erase(ty).class().map_or_else(String::new, |class| class.full_name("."));
    method.info().param_lists().concat().iter().map(|param| name(param.ty)).collect()
}
