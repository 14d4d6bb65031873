//! Moves the body of a function into a method, or into a class where `invokedynamic` cannot make the function.

use super::{Place, Uncurry, arguments};
use crate::compiler::Span;
use crate::compiler::constant::Constant;
use crate::compiler::diagnostic::Result;
use crate::compiler::lower::declare::{self, FunctionClass};
use crate::compiler::lower::erased;
use crate::compiler::name::Name;
use crate::compiler::symbols::{Builtin, Flags, Sym, SymKind, known_class, target};
use crate::compiler::tree::{Function, Tree, TreeKind};
use crate::compiler::types::{Type, erasure};

const PREFIX: &str = "$anonfun";

impl Uncurry<'_> {
    pub(super) fn function(&mut self, tree: &mut Tree, place: Place) -> Result<()> {
        let Tree { kind, ty, span } = tree.take();
        let TreeKind::Function(mut function) = *kind else { unreachable!("called for functions only") };
        // A written `() => x` stays if it drops or boxes what `x` gives.
        let given = function.body.ty.primitive();
        let changes_result =
            function.body.ty.is_unit() || given.is_some() && ty.args().last().and_then(|it| it.primitive()) != given;
        let stays = target().members.reduces_functions && function.sym.name() != arguments::THUNK && changes_result;
        if function.params.is_empty()
            && function.sam.is_none()
            && arguments::is_by_name_reference(&function.body)
            && !stays
        {
            *tree = self.unforced(function.body, place)?;
            return Ok(());
        }
        if let Some(inner) = forwarded_function(&function, ty).filter(|_| target().members.reduces_functions) {
            *tree = inner.clone();
            return self.visit(tree, place);
        }
        let is_named = target().members.names_functions_early;
        if place.precedes_this && is_named {
            *tree = expand(function, ty, place, span);
            return self.visit(tree, place);
        }
        // A thunk is made after its method has moved out of a value class.
        let extension = place
            .owner
            .owners()
            .find(|it| it.owner().is_class())
            .filter(|it| is_extension(*it) && function.sym.name() == arguments::THUNK);
        let member = extension.map_or(place.member, Sym::name);
        let name = if is_named { Name::new(&format!("{PREFIX}${member}")) } else { Name::new(PREFIX) };
        let flags =
            if !is_named && function.sym.name() == arguments::THUNK { Flags::SYNTHETIC } else { Flags::ARTIFACT };
        let mut lifted = as_method(&mut function, ty, name, place.owner, flags, span);
        let method = lifted.defined().expect("a method");
        self.visit(&mut lifted, place)?;

        function.params.iter_mut().for_each(|param| *param = declare::copy_param(*param, function.sym));
        let args = function.params.iter().map(|&param| Tree::ident(param, span)).collect();
        function.body = Tree::ident(method, span).apply(args);
        let value = if function.sam.is_none_or(|sam| is_plain_interface(ty) && !needs_own_bridges(ty, sam)) {
            Tree::new(TreeKind::Function(function), ty, span)
        } else {
            let mut instance = expand(function, ty, place, span);
            self.visit(&mut instance, place)?;
            instance
        };
        *tree = Tree::block(vec![lifted], value);
        Ok(())
    }
}

/// The `f` of `x => f(x)`, where nothing would be boxed or specialised on the way.
fn forwarded_function(function: &Function, ty: Type) -> Option<&Tree> {
    let TreeKind::Apply(callee, args) = &*function.body.kind else { return None };
    let TreeKind::Select(inner, method) = &*callee.kind else { return None };
    let passes = |(arg, &param): (&Tree, &Sym)| {
        matches!(*arg.kind, TreeKind::Ident(sym) if sym == param) && !erasure::is_unboxed(erasure::marked(param.info()))
    };
    let is_function = inner.ty.as_function().is_some() || erasure::is_context_function(inner.ty);
    let is_held = inner.symbol().is_some_and(|it| !it.is_method() && !it.is(Flags::LAZY)) && inner.is_path();
    let is_direct = function.sam.is_none() && method.name() == "apply" && args.len() == function.params.len();
    let given = function.body.ty.primitive();
    let changes_result = given.is_some() && ty.args().last()?.primitive() != given
        || function.body.ty.is_unit() && function.sym.name() != arguments::THUNK;
    (is_function && is_held && is_direct && !changes_result && args.iter().zip(&function.params).all(passes))
        .then_some(inner)
}

/// What stands after `$anonfun$` for a function inside `member`.
pub(super) fn name_for(member: Sym) -> Name {
    match member.alias() {
        _ if member.is_constructor() => Name::new("new"),
        Some(original) if is_extension(member) => original.name(),
        _ => member.name(),
    }
}

fn is_extension(member: Sym) -> bool {
    member.name().contains("$extension")
}

pub(in crate::compiler::lower) fn is_lambda_body(method: Sym) -> bool {
    method.name().starts_with("$anonfun")
}

/// Made by [`expand`], and so not there yet when its functions got their names.
pub(super) fn is_expanded(class: Sym) -> bool {
    class.name() == "$anonfun" && class.term("applyOrElse").is_none()
}

/// Takes the body out of `function`, and its parameters with it.
fn as_method(function: &mut Function, ty: Type, name: Name, owner: Sym, flags: Flags, span: Span) -> Tree {
    let result = match function.sam {
        Some(sam) => ty.member_type(sam).final_result(),
        None => *ty.args().last().expect("a function type"),
    };
    let method = Sym::new(SymKind::Method, name, owner, flags | Flags::FINAL).at(span);
    method.set_info(Type::method(&function.params, result.without_constant()));
    function.params.iter().for_each(|param| param.set_owner(method));
    function.body.give_locals_to(method);
    if target().members.names_functions_early
        && owner.owners().any(|class| class.is_module_class() && class.is_static())
    {
        function.body.rewrite(&mut name_static_object);
    }
    Tree::def_def(method, function.body.take(), span)
}

/// A function need not capture a static object, which it can name.
fn name_static_object(tree: &mut Tree) {
    if let TreeKind::This(class) = *tree.kind
        && let Some(module) = class.module().filter(|module| module.is_static())
    {
        *tree = Tree::ident(module, tree.span);
    }
}

fn expand(mut function: Function, ty: Type, place: Place, span: Span) -> Tree {
    let class = match function.sam {
        Some(_) => FunctionClass::new(place.owner, &with_superclass(ty), span),
        None => {
            let mut args = ty.args().to_vec();
            if let Some(result) = final_constant(&function.body).filter(|_| target().syntax.literal_types) {
                args.pop();
                args.push(Type::constant(result));
            }
            let superclass = Type::known(&format!("scala.runtime.AbstractFunction{}", function.params.len()), &args);
            FunctionClass::serializable(place.owner, superclass, span)
        }
    };
    if !target().members.names_functions_early {
        class.sym.set_name("$anon");
        class.sym.set_annotations(&[]);
        class.sym.remove_flags(Flags::SYNTHETIC);
    } else if place.precedes_this {
        class.sym.add_flags(Flags::IN_CONSTRUCTOR);
    }
    let name = function.sam.map_or(Name::new("apply"), Sym::name);
    let method = as_method(&mut function, ty, name, class.sym, Flags::empty(), span);
    class.sym.enter(method.defined().expect("a method"));
    class.instance(vec![method]).ascribed(ty)
}

/// A function that ends in a literal has that literal's type as its result, and so no specialized superclass.
fn final_constant(body: &Tree) -> Option<Constant> {
    match &*body.kind {
        TreeKind::Block(_, result) => final_constant(result),
        _ => body.constant().filter(|&value| Type::constant(value).is_singleton() && body.ty.primitive().is_some()),
    }
}

fn with_superclass(parent: Type) -> Vec<Type> {
    let parent = parent.class_bound();
    match parent.class().filter(|class| class.is_trait()).and_then(Sym::superclass) {
        Some(superclass) if superclass.builtin().is_some() => vec![Type::object(), parent],
        Some(superclass) => parent.base_type(superclass).into_iter().chain([parent]).collect(),
        None => vec![parent],
    }
}

/// Whether an instance needs no code of ours but its one method: no initializer, no field and no outer instance.
fn is_plain_interface(ty: Type) -> bool {
    let is_plain = |class: &Sym| {
        matches!(class.builtin(), Some(Builtin::Any | Builtin::Object))
            || class.is_trait() && (class.is(Flags::JAVA) || needs_no_code(*class))
    };
    let is_specialized = |class: Sym| {
        let mut args = class.type_params().iter().zip(ty.base_type(class).map_or(&[][..], Type::args));
        !target().members.lambdas_implement_concrete_traits
            && args.any(|(param, arg)| arg.primitive().is_some() && param.annotation("scala.specialized").is_some())
    };
    let class = erasure::erase(ty).class();
    class.is_some_and(|class| {
        class.is_trait() && class.linearization().iter().all(|it| is_plain(it) && !is_specialized(*it))
    })
}

/// The JVM bridges only the abstract method, and will not box a parameter or make a result out of nothing for that.
/// scalac also writes a class if one of the traits implements a method that another only declares.
fn needs_own_bridges(ty: Type, sam: Sym) -> bool {
    let parts = |method: Sym| {
        let signature = erasure::marked_signature(method);
        let result = Some(signature.result()).filter(|result| result.is_unit() || result.primitive().is_none());
        let types = signature.params().iter().map(|param| Some(param.ty)).chain([result]);
        types.map(|ty| ty.filter(|&ty| erasure::is_unboxed(ty))).collect::<Vec<_>>()
    };
    let is_bridged =
        |method: Sym| method.overridden().iter().any(|other| !erased::same_descriptor(other.erased(), method.erased()));
    let implements = |method: Sym| method.overridden().iter().any(|other| other.is(Flags::DEFERRED));
    let written = ty.class().into_iter().flat_map(Sym::linearization).filter(|class| class.span().is_some());
    let mut concrete = written.flat_map(|class| class.decls()).filter(|it| it.is_method() && !it.is(Flags::DEFERRED));
    target().members.lambdas_implement_concrete_traits
        && (sam.overridden().into_iter().any(|other| parts(other) != parts(sam))
            || concrete.any(|method| is_bridged(method) || implements(method)))
}

fn needs_no_code(class: Sym) -> bool {
    match target().members.lambdas_implement_concrete_traits {
        true => {
            let is_inert = class.is(Flags::INTERFACE) || class.is(Flags::NO_INITS) && class.is_static();
            is_inert
                && class.is_subclass_of(known_class("java.lang.Object"))
                && !class.decls().into_iter().any(Sym::is_class)
        }
        false => class.is(Flags::INTERFACE) && class.is_static(),
    }
}
