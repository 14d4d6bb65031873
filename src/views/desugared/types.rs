//! Types as Scala source. Some that the typer infers have no spelling, and are left to be inferred again.

use super::Printer;
use super::literals::literal;
use super::names::{Scope, colon_after, spell};
use crate::compiler::symbols::{Flags, Sym, SymKind, builtins};
use crate::compiler::types::{Param, Type, TypeKind};

/// A larger type would hide the code around it.
const LARGEST_WRITTEN: u32 = 200;

impl Printer<'_> {
    pub(super) fn ty(&mut self, ty: Type) -> Option<String> {
        Some(match ty.kind() {
            _ if ty.size() > LARGEST_WRITTEN => return None,
            _ if ty == builtins().java_object => "Object".to_owned(),
            TypeKind::This(_) | TypeKind::Single { .. } => format!("{}.type", self.path(ty)?),
            TypeKind::Constant(value) if self.unit.target.syntax.literal_types => literal(value),
            TypeKind::Constant(_) => self.ty(ty.underlying())?,
            TypeKind::Ref { sym, .. } if sym.is_module_class() => format!("{}.type", self.path(ty)?),
            TypeKind::Ref { prefix, sym, args } => {
                self.sugared(ty, sym).or_else(|| self.reference(prefix, sym, args))?
            }
            TypeKind::Refined { parents, members } => self.refined(parents, members)?,
            TypeKind::Existential { quantified, body } => self.existential(quantified, body)?,
            TypeKind::Union(left, right) => format!("{} | {}", self.union_part(left)?, self.union_part(right)?),
            TypeKind::ByName(ty) => format!("=> {}", self.ty(ty)?),
            TypeKind::Repeated(ty) => format!("{}*", self.simple_type(ty)?),
            TypeKind::Poly { params, result } => self.type_function(params, result)?,
            TypeKind::Var { var, .. } if var.solution().is_some() => self.ty(ty.dealias())?,
            _ => return None,
        })
    }

    /// For where the source must have had a type.
    pub(super) fn required_type(&mut self, ty: Type) -> String {
        self.ty(ty).unwrap_or_else(|| ty.to_string())
    }

    /// In parentheses, unless it binds as tightly as a name.
    pub(super) fn simple_type(&mut self, ty: Type) -> Option<String> {
        let is_function =
            matches!(ty.kind(), TypeKind::Ref { sym, .. } if sym.is_class()) && ty.as_function().is_some();
        let written = self.ty(ty)?;
        let is_operation = matches!(ty.kind(), TypeKind::ByName(_) | TypeKind::Union(..))
            || matches!(ty.kind(), TypeKind::Ref { sym, .. } if sym.is_class()) && ty.is_cons()
            || matches!(ty.kind(), TypeKind::Refined { .. }) && written.contains(" & ");
        let is_loose = is_function || is_operation || written.contains(" forSome ");
        Some(if is_loose { format!("({written})") } else { written })
    }

    fn union_part(&mut self, part: Type) -> Option<String> {
        if matches!(part.kind(), TypeKind::Union(..)) { self.ty(part) } else { self.simple_type(part) }
    }

    pub(super) fn types(&mut self, types: &[Type]) -> Option<String> {
        Some(types.iter().map(|&ty| self.ty(ty)).collect::<Option<Vec<_>>>()?.join(", "))
    }

    fn sugared(&mut self, ty: Type, sym: Sym) -> Option<String> {
        match (ty.as_function(), ty.as_tuple()) {
            _ if sym.is(Flags::OPAQUE) && sym.name() == "NamedTuple" => {
                let fields = ty.as_named_tuple()?.fields().filter(|fields| !fields.is_empty())?;
                let field = |(name, ty)| Some(format!("{}{}{}", spell(name), colon_after(&spell(name)), self.ty(ty)?));
                Some(format!("({})", fields.into_iter().map(field).collect::<Option<Vec<_>>>()?.join(", ")))
            }
            _ if !sym.is_class() => None,
            _ if let (true, &[head, tail]) = (ty.is_cons(), ty.args()) => {
                let tail = if tail.is_cons() { self.ty(tail)? } else { self.simple_type(tail)? };
                Some(format!("{} *: {tail}", self.simple_type(head)?))
            }
            _ if sym.name().starts_with("ContextFunction") => {
                let (result, params) = ty.args().split_last()?;
                Some(format!("({}) ?=> {}", self.types(params)?, self.ty(*result)?))
            }
            (Some(([param], result)), _) if param.as_tuple().is_none() => {
                Some(format!("{} => {}", self.simple_type(*param)?, self.ty(result)?))
            }
            (Some((params, result)), _) => Some(format!("({}) => {}", self.types(params)?, self.ty(result)?)),
            (_, Some(elements @ [_, _, ..])) => Some(format!("({})", self.types(elements)?)),
            _ => None,
        }
    }

    fn reference(&mut self, prefix: Type, sym: Sym, args: &[Type]) -> Option<String> {
        let constructor = self.constructor(prefix, sym)?;
        Some(if args.is_empty() { constructor } else { format!("{constructor}[{}]", self.types(args)?) })
    }

    fn constructor(&mut self, prefix: Type, sym: Sym) -> Option<String> {
        if sym.is_anonymous_class() || sym.name().starts_with("_$") {
            return None;
        }
        let is_projection =
            !prefix.is_none() && !prefix.is_singleton() && !prefix.symbol().is_some_and(Sym::is_module_class);
        match is_projection {
            true if matches!(prefix.kind(), TypeKind::Refined { .. }) => {
                Some(format!("({})#{}", self.ty(prefix)?, spell(sym.name())))
            }
            true => Some(format!("{}#{}", self.simple_type(prefix)?, spell(sym.name()))),
            false => self.path_to(prefix, sym),
        }
    }

    fn refined(&mut self, parents: &[Type], members: &[Sym]) -> Option<String> {
        let parents = parents
            .iter()
            .map(|&parent| self.simple_type(parent))
            .collect::<Option<Vec<_>>>()?
            .join(self.notation.intersection);
        Some(if members.is_empty() { parents } else { format!("{parents} {}", self.declarations(members)?) })
    }

    fn declarations(&mut self, members: &[Sym]) -> Option<String> {
        let declare =
            |this: &mut Self| members.iter().map(|&member| this.declaration(member)).collect::<Option<Vec<_>>>();
        Some(format!("{{ {} }}", self.within(Scope::Locals(members.to_vec()), declare)?.join("; ")))
    }

    fn declaration(&mut self, member: Sym) -> Option<String> {
        if member.is_type() {
            return self.type_definition(member).map(|definition| format!("type {definition}"));
        }
        let (info, keyword) = (member.info(), if member.is_stable() { "val" } else { "def" });
        let params = info.param_lists();
        let bound =
            info.type_params().iter().copied().chain(params.iter().flat_map(|list| list.iter().map(|param| param.sym)));
        self.within(Scope::Locals(bound.collect()), |this| {
            let lists = params.iter().map(|list| this.declared_params(list)).collect::<Option<String>>()?;
            let head = format!("{}{}{lists}", spell(member.name()), this.type_params(info.type_params()));
            Some(format!("{keyword} {head}{}{}", colon_after(&head), this.ty(info.final_result())?))
        })
    }

    fn declared_params(&mut self, params: &[Param]) -> Option<String> {
        let written = params.iter().map(|param| {
            let name = spell(param.sym.name());
            Some(format!("{name}{}{}", colon_after(&name), self.ty(param.ty)?))
        });
        Some(format!("({})", written.collect::<Option<Vec<_>>>()?.join(", ")))
    }

    /// `List[_ <: A]` where that says the same as `forSome`.
    fn existential(&mut self, quantified: &[Sym], body: Type) -> Option<String> {
        let wildcard = |arg: Type| {
            quantified
                .iter()
                .copied()
                .find(|&sym| arg == sym.type_constructor() || arg.symbol() == Some(sym) && arg.args().is_empty())
        };
        if let TypeKind::Ref { prefix, sym, args } = body.kind()
            && args.iter().filter_map(|&arg| wildcard(arg)).eq(quantified.iter().copied())
        {
            let mut argument = |arg: &Type| match wildcard(*arg) {
                Some(wildcard) => Some(format!("{}{}", self.notation.wildcard_type, self.bounds(wildcard.info())?)),
                None => self.ty(*arg),
            };
            let args = args.iter().map(&mut argument).collect::<Option<Vec<_>>>()?;
            return Some(format!("{}[{}]", self.constructor(prefix, sym)?, args.join(", ")));
        }
        if !self.unit.target.syntax.legacy_constructs {
            return None;
        }
        let body = self.within(Scope::Locals(quantified.to_vec()), |this| this.simple_type(body))?;
        Some(format!("{body} forSome {}", self.declarations(quantified)?))
    }

    /// Scala 2 has no type lambdas, but can project one out of a structural type.
    fn type_function(&mut self, params: &[Sym], result: Type) -> Option<String> {
        if let TypeKind::Ref { prefix, sym, args } = result.kind()
            && args == &Type::references(params)[..]
        {
            return self.constructor(prefix, sym);
        }
        self.within(Scope::Locals(params.to_vec()), |this| {
            let [before, arrow, after] = this.notation.type_lambda;
            Some(format!("{before}{}{arrow}{}{after}", this.type_params(params), this.ty(result)?))
        })
    }

    fn bounds(&mut self, bounds: Type) -> Option<String> {
        let (lower, upper) = bounds.bounds_of();
        let lower = if lower.is_nothing() { String::new() } else { format!(" >: {}", self.simple_type(lower)?) };
        let is_top = upper.is_any() || upper == builtins().java_object;
        Some(if is_top { lower } else { format!("{lower} <: {}", self.simple_type(upper)?) })
    }

    /// `[+A, F[_] <: B]`, or nothing. The parameters must be in scope.
    pub(super) fn type_params(&mut self, params: &[Sym]) -> String {
        let mut written = |&param: &Sym| {
            let variance =
                [(Flags::COVARIANT, "+"), (Flags::CONTRAVARIANT, "-")].into_iter().find(|(flag, _)| param.is(*flag));
            let definition = self.type_definition(param).unwrap_or_else(|| spell(param.name()));
            format!("{}{}{definition}", self.annotations(param), variance.map_or("", |(_, sign)| sign))
        };
        if params.is_empty() {
            String::new()
        } else {
            format!("[{}]", params.iter().map(&mut written).collect::<Vec<_>>().join(", "))
        }
    }

    /// What follows `type`.
    pub(super) fn type_definition(&mut self, sym: Sym) -> Option<String> {
        let (params, info) = (sym.info().type_params(), sym.info());
        let params = if matches!(info.kind(), TypeKind::Poly { .. }) { params } else { &[] };
        self.within(Scope::Locals(params.to_vec()), |this| {
            let meaning = match sym.kind() {
                SymKind::Alias => format!(" = {}", this.required_type(info.result())),
                _ if let Some(alias) = sym.opaque_alias() => format!(
                    "{} = {}",
                    this.bounds(info.result())?,
                    this.required_type(alias.applied_to(&Type::references(params)))
                ),
                _ => this.bounds(info.result())?,
            };
            Some(format!("{}{}{meaning}", spell(sym.name()), this.type_params(params)))
        })
    }
}
