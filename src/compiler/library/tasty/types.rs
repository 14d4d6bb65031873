//! The types of a TASTy file. Most come in two forms: as a tree that an author wrote, and as a type that was inferred.

use super::tree::tag;
use super::{Node, Tasty, flags, unreadable};
use crate::compiler::constant::Constant;
use crate::compiler::library::{read_lazily, unreadable as refused};
use crate::compiler::symbols::{Flags, Sym, SymKind};
use crate::compiler::types::{Type, TypeKind, Types};
use crate::text::intern;

impl Tasty {
    /// `owner` owns what the type binds.
    pub(super) fn ty(&'static self, node: Node, owner: Sym) -> Option<Type> {
        let node = node.unshared()?;
        if let Some(&known) = self.types.borrow().get(&node.address) {
            return Some(known);
        }
        let ty = self.depth.deeper(|| self.decode_type(node, owner))?;
        self.types.borrow_mut().insert(node.address, ty);
        Some(ty)
    }

    fn decode_type(&'static self, node: Node, owner: Sym) -> Option<Type> {
        let part = |index| self.ty(node.parts().nth(index)?, owner);
        Some(match node.tag {
            tag::TERM_DIRECT..=tag::TYPE_PACKAGE | tag::SELECT..=tag::TYPE_NAMED | tag::TERM_IN..=tag::SELECT_IN => {
                self.reference(node, owner)?
            }
            tag::IDENT | tag::TYPE_IDENT | tag::SINGLETON_TREE | tag::FLEXIBLE | tag::SUPER_TYPE => part(0)?,
            tag::INLINED | tag::BLOCK => part(0)?,
            tag::TYPED => part(1)?,
            tag::THIS | tag::QUALIFIED_THIS => Type::this(self.container(node.first()?)?),
            tag::CLASS_OF => Type::known("java.lang.Class", &[part(0)?]),
            tag::BY_NAME | tag::BY_NAME_TREE => Type::by_name(part(0)?),
            tag::ANNOTATED | tag::ANNOTATED_TREE => match self.head_name(node.parts().nth(1)?) {
                Some(name) if name == "Repeated" => Type::repeated(*part(0)?.args().first()?),
                _ => part(0)?,
            },
            tag::APPLIED | tag::APPLIED_TREE => self.applied(part(0)?, node.parts().skip(1), owner)?,
            tag::BOUNDS | tag::BOUNDS_TREE => self.bounds(node, owner)?,
            tag::AND => Type::intersection(&[part(0)?, part(1)?]),
            tag::OR => union(part(0)?, part(1)?),
            tag::POLY | tag::LAMBDA | tag::METHOD => self.binder(node, owner)?,
            tag::BOUND_PARAM => self.bound_parameter(node, owner)?,
            tag::LAMBDA_TREE => {
                let (params, body) = self.lambda_tree(node, owner)?;
                Type::poly(&params, self.ty(body, owner)?)
            }
            tag::RECURSIVE | tag::REFINED | tag::REFINED_TREE => self.refined(node, owner)?,
            tag::RECURSIVE_THIS => Type::this(*self.symbols.borrow().get(&node.index()).filter(|sym| sym.is_class())?),
            tag::BIND => self.pattern_variable(node, local(owner))?,
            tag::MATCH_TYPE | tag::MATCH_TREE => {
                refused(Sym::new(SymKind::AbstractType, "<match>", local(owner), Flags::empty()), "match types")
                    .type_constructor()
            }
            _ => Type::constant(self.constant(node)?),
        })
    }

    pub(super) fn constant(&self, node: Node) -> Option<Constant> {
        Some(match node.tag {
            tag::UNIT => Constant::Unit,
            tag::NULL => Constant::Null,
            tag::FALSE | tag::TRUE => Constant::Boolean(node.tag == tag::TRUE),
            tag::BYTE => Constant::Byte(node.number as i8),
            tag::SHORT => Constant::Short(node.number as i16),
            tag::CHAR => Constant::Char(node.number as u16),
            tag::INT => Constant::Int(node.number as i32),
            tag::LONG => Constant::Long(node.number),
            tag::FLOAT => Constant::Float(node.number as u32),
            tag::DOUBLE => Constant::Double(node.number as u64),
            tag::STRING => Constant::String(intern(&self.layout.text(node.index())?)),
            _ => return None,
        })
    }

    /// The class that a parent or an annotation constructs.
    pub(super) fn constructed(&'static self, node: Node, owner: Sym) -> Option<Type> {
        let node = node.unshared()?;
        let inside = || self.depth.deeper(|| self.constructed(node.first()?, owner));
        match node.tag {
            tag::APPLY | tag::BLOCK | tag::SELECT | tag::SELECT_IN | tag::NEW => inside(),
            tag::TYPE_APPLY => match inside()? {
                bare if bare.args().is_empty() => self.applied(bare.dealias(), node.parts().skip(1), owner),
                applied => Some(applied),
            },
            _ => self.ty(node, owner),
        }
    }

    /// A `?` among the arguments makes an existential type.
    fn applied(&'static self, constructor: Type, args: impl Iterator<Item = Node>, owner: Sym) -> Option<Type> {
        let mut quantified = Vec::new();
        let mut argument = |node: Node| {
            let ty = self.ty(node, owner)?;
            let bounds = if let TypeKind::Poly { result, .. } = ty.kind() { result } else { ty };
            if !matches!(bounds.kind(), TypeKind::Bounds { .. }) {
                return Some(eta_reduced(ty));
            }
            let wildcard = Sym::new(SymKind::AbstractType, "_", local(owner), Flags::EXISTENTIAL).with_info(ty);
            quantified.push(wildcard);
            Some(wildcard.type_constructor())
        };
        let args: Types = args.map(&mut argument).collect::<Option<_>>()?;
        let body = match (constructor.kind(), args.as_slice()) {
            (TypeKind::Ref { sym, .. }, &[left, right]) if sym.is_named("scala.$bar") => union(left, right),
            (TypeKind::Ref { sym, .. }, both @ [_, _]) if sym.is_named("scala.$amp") => Type::intersection(both),
            (TypeKind::Ref { sym, .. }, &[element]) if sym.name() == "<repeated>" => Type::repeated(element),
            _ => constructor.applied_to(&args),
        };
        Some(if quantified.is_empty() {
            body
        } else {
            Type::new(TypeKind::Existential { quantified: &quantified, body })
        })
    }

    /// One bound alone is an alias. The bounds of a type constructor are type lambdas, where ours has one around both.
    fn bounds(&'static self, node: Node, owner: Sym) -> Option<Type> {
        let lower = self.ty(node.first()?, owner)?;
        let upper = node.parts().nth(1).map_or(Some(lower), |upper| self.ty(upper, owner))?;
        if let TypeKind::Poly { params, .. } = upper.kind() {
            params
                .iter()
                .zip(node.modifiers())
                .for_each(|(param, mark)| param.add_flags(flags::of_modifiers([mark].into_iter())));
        }
        Some(match upper.kind() {
            _ if node.parts().count() == 1 => lower,
            TypeKind::Poly { params, result } => {
                Type::poly(params, Type::bounds(lower.applied_to(&Type::references(params)), result))
            }
            _ => Type::bounds(lower, upper),
        })
    }

    pub(super) fn lambda_tree(&'static self, node: Node, owner: Sym) -> Option<(Vec<Sym>, Node)> {
        let owner = if owner.is_class() { local(owner) } else { owner };
        let params = node.parts().filter(|part| part.tag == tag::TYPE_PARAM).map(|param| self.declare(param, owner));
        Some((params.collect::<Option<_>>()?, node.parts().last()?.unshared()?))
    }

    fn binder(&'static self, node: Node, owner: Sym) -> Option<Type> {
        let (params, result) = (self.bound_by(node, owner)?, self.ty(node.signature()?.0, owner)?);
        Some(if node.tag == tag::METHOD { Type::method(&params, result) } else { Type::poly(&params, result) })
    }

    fn bound_by(&'static self, binder: Node, owner: Sym) -> Option<Vec<Sym>> {
        if let Some(known) = self.binders.borrow().get(&binder.address) {
            return Some(known.clone());
        }
        let ((_, params, modifiers), owner) = (binder.signature()?, local(owner));
        let (kind, flags) = match binder.tag {
            tag::METHOD => (SymKind::Value, Flags::PARAM | flags::of_modifiers(modifiers)),
            _ => (SymKind::TypeParam, Flags::empty()),
        };
        let declare = |(info, name): (Node, usize)| {
            Some(read_lazily(Sym::new(kind, self.name(name)?, owner, flags), move |param| {
                self.ty(info, param).map(|info| param.set_info(info)).ok_or_else(|| unreadable(self.package, self.name))
            }))
        };
        let params: Vec<Sym> = params.into_iter().map(declare).collect::<Option<_>>()?;
        self.binders.borrow_mut().insert(binder.address, params.clone());
        Some(params)
    }

    fn bound_parameter(&'static self, mut node: Node, owner: Sym) -> Option<Type> {
        let param = *self.bound_by(node.rest.node_at(node.index())?, owner)?.get(node.rest.natural()?)?;
        Some(if param.is_type() { param.type_constructor() } else { Type::single(Type::none(), param) })
    }

    /// An inferred refinement adds one member at a time, inside a mark if the members mention each other.
    fn refined(&'static self, node: Node, owner: Sym) -> Option<Type> {
        let class = Sym::new(SymKind::Class, "<refinement>", local(owner), Flags::REFINEMENT);
        self.symbols.borrow_mut().insert(node.address, class);
        let (mut parent, mut members) =
            (if node.tag == tag::RECURSIVE { node.first()?.unshared()? } else { node }, Vec::new());
        if node.tag == tag::REFINED_TREE {
            members = self.declare_all(&node.parts().skip(1).collect::<Vec<_>>(), class)?;
            parent = node.first()?;
        }
        while parent.tag == tag::REFINED {
            members.insert(0, self.refinement(parent, class)?);
            parent = parent.first()?;
        }
        members.iter().for_each(|&member| _ = class.enter(member));
        let parents = [self.ty(parent, owner)?];
        class.set_parents(&parents);
        Some(Type::refined(&parents, &members))
    }

    fn refinement(&'static self, node: Node, class: Sym) -> Option<Sym> {
        let info = node.parts().nth(1)?.unshared()?;
        let (kind, flags) = match info.tag {
            tag::BOUNDS if info.parts().count() == 1 => (SymKind::Alias, Flags::empty()),
            tag::BOUNDS => (SymKind::AbstractType, Flags::DEFERRED),
            tag::BY_NAME | tag::METHOD | tag::POLY => (SymKind::Method, Flags::DEFERRED),
            _ => (SymKind::Method, Flags::DEFERRED | Flags::ACCESSOR | Flags::STABLE),
        };
        Some(read_lazily(Sym::new(kind, self.name(node.index())?, class, flags), move |member| {
            let ty = self.ty(info, member).ok_or_else(|| unreadable(self.package, self.name))?;
            member.set_info(if member.is_method() && !ty.is_method() { Type::nullary(ty.value_type()) } else { ty });
            Ok(())
        }))
    }
}

/// An owner for what is bound inside a type, and so is nobody's member.
fn local(owner: Sym) -> Sym {
    Sym::new(SymKind::Anonymous, "<local>", owner, Flags::empty())
}

/// The library says where it allows `null`, as `String | Null`. By default a class's type allows it anyway.
fn union(left: Type, right: Type) -> Type {
    let is_nullable = || {
        matches!(left.kind(), TypeKind::Ref { sym, .. } if sym.is_class() && sym.primitive().is_none())
            || matches!(left.kind(), TypeKind::Ref { sym, .. } if sym.kind() == SymKind::Alias && sym.is_static())
            || matches!(left.kind(), TypeKind::Existential { .. })
    };
    if right == Type::null() && is_nullable() { left } else { Type::union(left, right) }
}

/// `[X] =>> List[X]` is `List`.
fn eta_reduced(ty: Type) -> Type {
    match (ty.kind(), ty.result().kind()) {
        (TypeKind::Poly { params, .. }, TypeKind::Ref { prefix, sym, args }) if *args == *Type::references(params) => {
            Type::reference(prefix, sym, &[])
        }
        _ => ty,
    }
}
