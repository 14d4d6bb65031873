//! Scala's repeated parameter is a sequence and Java's is an array. This packs arguments, and converts between them.

use crate::compiler::Span;
use crate::compiler::diagnostic::{Diagnostic, Result};
use crate::compiler::lower::declare;
use crate::compiler::symbols::{Builtin, Flags, Sym, known_class, known_module, target};
use crate::compiler::tree::{Tree, TreeKind};
use crate::compiler::types::{Param, Type, TypeKind, erasure, join};

pub(super) struct Call {
    pub method: Sym,
    pub element: Type,
    /// Whether other arguments come first in the list.
    pub has_others: bool,
    pub span: Span,
}

impl Call {
    pub fn pack(&self, mut items: Vec<Tree>, owner: Sym) -> Result<Tree> {
        let splat = match items.last_mut().map(|last| &mut *last.kind) {
            Some(TreeKind::Splat(collection)) => Some(collection.take()),
            _ => None,
        };
        if !erasure::has_java_varargs(self.method) {
            return Ok(self.sequence(splat, items));
        }
        let array = match splat {
            Some(array) if is_array(&array) && target().members.arrays_are_covariant => {
                let ty = array.ty.widen();
                array.ascribed(ty)
            }
            Some(array) if is_array(&array) => array,
            Some(sequence) if target().members.spreads_through_runtime => spread(sequence),
            Some(sequence) => to_array(sequence, owner)?,
            None => self.array(items),
        };
        let takes_objects = self.method.erased().params().last().is_some_and(|it| it.ty == Type::array(Type::object()));
        let is_left_to_erasure = target().members.arrays_are_covariant;
        Ok(if takes_objects && !is_left_to_erasure && !holds_references(array.ty) {
            to_object_array(array)
        } else {
            array
        })
    }

    fn sequence(&self, splat: Option<Tree>, items: Vec<Tree>) -> Tree {
        let members = &target().members;
        match splat {
            Some(array) if is_array(&array) && members.copies_spliced_arrays => {
                call_generic("scala.Predef", "copyArrayToImmutableIndexedSeq", self.element, self.retyped(array))
            }
            Some(array) if is_array(&array) && members.arrays_are_covariant => {
                let element = array.ty.array_element().unwrap_or(self.element);
                wrap(array, element)
            }
            Some(array) if is_array(&array) => wrap(self.retyped(array), self.element),
            Some(sequence) => sequence,
            None if items.is_empty()
                && members.passes_nil_for_no_arguments
                && (members.passes_nil_after_other_arguments || !self.has_others) =>
            {
                Tree::reference(known_module("scala.collection.immutable.Nil"), self.span)
            }
            None => wrap(self.array(items), self.element),
        }
    }

    fn array(&self, items: Vec<Tree>) -> Tree {
        let first = items.first().map(|first| first.span).filter(|_| !target().codegen.marks_lines_again);
        let span = first.map_or(self.span, |first| Span { point: first.start, ..first });
        Tree::new(TreeKind::ArrayValue { element: self.element, items }, Type::array(self.element), span)
    }

    /// Arrays are not covariant, as repeated arguments are.
    fn retyped(&self, array: Tree) -> Tree {
        let (wanted, element) = (Type::array(self.element), array.ty.array_element());
        match () {
            () if array.ty.conforms_to(wanted) => array,
            () if self.element.is_any() && element.and_then(Type::primitive).is_some() => {
                to_object_array(array).cast(wanted)
            }
            () => array.cast(wanted),
        }
    }
}

fn is_array(tree: &Tree) -> bool {
    tree.ty.builtin() == Some(Builtin::Array)
}

fn holds_references(array: Type) -> bool {
    array.array_element().is_some_and(|element| element.conforms_to(Type::any_ref()))
}

fn to_object_array(array: Tree) -> Tree {
    let span = array.span;
    Tree::call_static("scala.runtime.ScalaRunTime", "toObjectArray", vec![array], span)
}

impl Tree {
    /// What `self*` gives a repeated parameter.
    pub fn into_sequence(self) -> Self {
        match self.ty.array_element() {
            Some(element) => wrap(self, element),
            None => self,
        }
    }

    /// The sequence that a repeated parameter would be given.
    pub fn sequence(element: Type, items: Vec<Tree>, span: Span) -> Self {
        let array = Tree::new(TreeKind::ArrayValue { element, items }, Type::array(element), span);
        wrap(array, element).with_type(Type::sequence(element))
    }
}

fn wrap(array: Tree, element: Type) -> Tree {
    let name = match element.primitive() {
        _ if target().members.wraps_by_element_class && !has_one_class(element) => "genericWrapArray".into(),
        Some(primitive) => format!("wrap{}Array", primitive.name()),
        None if holds_references(array.ty) && !element.is_null() && !element.is_nothing() => "wrapRefArray".into(),
        None => "genericWrapArray".into(),
    };
    call_generic(target().members.wraps_varargs_in, &name, element, array)
}

/// Of the parts of an intersection, one must extend all the others.
fn has_one_class(ty: Type) -> bool {
    match ty.plain().kind() {
        TypeKind::Refined { parents, .. } => {
            let extends_all =
                |class: Sym| parents.iter().all(|part| part.class().is_none_or(|it| class.is_subclass_of(it)));
            parents.iter().filter_map(|part| part.class()).any(extends_all)
        }
        TypeKind::Union(..) => has_one_class(join(&ty.alternatives())),
        _ => true,
    }
}

fn call_generic(object: &str, name: &str, element: Type, array: Tree) -> Tree {
    let method = Tree::reference(known_module(object), array.span).select_named(name);
    let types = vec![element; method.ty.type_params().len()];
    method.apply_types(&types).apply(vec![array])
}

fn element_of(sequence: &Tree) -> Type {
    sequence.ty.base_type(known_class("scala.collection.Iterable")).map_or(Type::any(), |iterable| iterable.args()[0])
}

fn spread(sequence: Tree) -> Tree {
    let (element, span) = (element_of(&sequence), sequence.span);
    let method = Tree::reference(known_module("scala.runtime.Arrays"), span).select_named("seqToArray");
    method.apply_types(&[element]).apply(vec![sequence, Tree::class_of(element, span)]).ascribed(Type::array(element))
}

fn to_array(sequence: Tree, owner: Sym) -> Result<Tree> {
    let declared = element_of(&sequence);
    let element = match declared.class() {
        _ if declared.is_nothing() || declared.is_null() => Type::any(),
        Some(_) => declared,
        None => declared.class_bound(),
    };
    let may_have_tag = |owner: Sym| owner.is_method() && owner.info().param_lists().concat().iter().any(is_class_tag);
    if element.builtin() == Some(Builtin::Array) || declared.class().is_none() && owner.owners().any(may_have_tag) {
        return Err(Diagnostic::unsupported(sequence.span, "passing this sequence to Java's varargs"));
    }
    let tag = Tree::class_tag(element, sequence.span);
    Ok(sequence.select_named("toArray").apply_types(&[element]).apply(vec![tag]))
}

fn is_class_tag(param: &Param) -> bool {
    param.ty.derives_from(known_class("scala.reflect.ClassTag"))
}

/// Gives Java an array-taking twin of each method that is marked `@varargs`, or that overrides Java's varargs.
pub(super) fn add_bridges(class: Sym, body: &mut Vec<Tree>) {
    let is_repeating = |sym: &Sym| sym.is_method() && repeated_element(*sym).is_some();
    let methods: Vec<Sym> = body.iter().filter_map(Tree::defined).filter(is_repeating).collect();
    let mut at_front = 0;
    for method in methods {
        let is_marked = method.annotation("scala.annotation.varargs").is_some();
        if !is_marked && !method.overridden().into_iter().any(erasure::has_java_varargs) {
            continue;
        }
        let follows = target().members.varargs_twins_follow;
        let mut flags = method.flags() & (Flags::FINAL | Flags::PROTECTED | Flags::PRIVATE | Flags::DEFERRED);
        flags.set(Flags::VARARGS, is_marked || follows);
        flags.set(Flags::ARTIFACT, !is_marked && follows);
        flags.set(Flags::SYNTHETIC, is_marked);
        let index = match () {
            () if follows => body.iter().position(|member| member.defined() == Some(method)).map_or(0, |own| own + 1),
            () if is_marked => at_front,
            () => body.len(),
        };
        at_front += usize::from(is_marked);
        body.insert(index, bridge(class, method, flags));
    }
}

fn repeated_element(method: Sym) -> Option<Type> {
    match method.info().param_lists().last()?.last()?.ty.kind() {
        TypeKind::Repeated(element) => Some(element),
        _ => None,
    }
}

fn bridge(class: Sym, method: Sym, flags: Flags) -> Tree {
    let (bridge, span) =
        (declare::method_like(method.name(), class, flags, method.info()), method.span().unwrap_or_default());
    let mut params: Vec<Sym> = bridge.info().param_lists().concat().iter().map(|param| param.sym).collect();
    let (array, element) = (params.pop().expect("a parameter"), repeated_element(bridge).expect("a repeated one"));
    // Java passes an array of objects for any type parameter.
    let is_generic = erasure::generic_array_depth(Type::array(element)) > 0;
    let element = if is_generic { Type::intersection(&[element, Type::object()]) } else { element };
    array.set_info(Type::array(element));
    let splat = Tree::new(TreeKind::Splat(wrap(Tree::ident(array, span), element)), element, span);
    let mut args = params.iter().map(|&param| Tree::ident(param, span)).chain([splat]);
    let callee = Tree::this(class, span).select(method).apply_types(&Type::references(bridge.type_params()));
    let lists = method.info().param_lists().into_iter();
    let call = lists.fold(callee, |callee, list| callee.apply(args.by_ref().take(list.len()).collect()));
    params.push(array);
    bridge.set_info(Type::poly(bridge.type_params(), Type::method(&params, bridge.info().final_result())));
    Tree::def_def(class.enter(bridge), if flags.contains(Flags::DEFERRED) { Tree::empty() } else { call }, span)
}
