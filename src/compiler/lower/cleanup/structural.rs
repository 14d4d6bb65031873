//! Calls the members of a structural type by reflection.
//!
//! before: `(x: { def quack(times: Int): String }).quack(2)`
//! after:  `{ val qual1 = x; reflMethod$Method1(qual1.getClass).invoke(qual1, Array(box(2))).asInstanceOf[String] }`
//!
//! Arrays and boxed primitives have operations that reflection cannot find, so those are tried first.

use super::Cleanup;
use crate::compiler::Span;
use crate::compiler::diagnostic::{Diagnostic, Result};
use crate::compiler::lower::erased::{self, call_named};
use crate::compiler::lower::erasure::converted;
use crate::compiler::name::Name;
use crate::compiler::symbols::{Flags, Sym, known_class};
use crate::compiler::tree::{Bootstrap, Case, Dynamic, Pattern, PatternKind, Tree, TreeKind};
use crate::compiler::types::{Type, erasure};

/// The operators of primitives, each with its method in `BoxesRunTime` and the test for what has it.
#[rustfmt::skip]
const PRIMITIVE_OPERATIONS: [(&str, &str, Operand); 30] = {
    use Operand::{Boolean, Either, Number};
    [
        ("unary_+", "positive", Number), ("unary_-", "negate", Number), ("unary_~", "complement", Number),
        ("unary_!", "takeNot", Boolean),
        ("toByte", "toByte", Number), ("toShort", "toShort", Number), ("toChar", "toCharacter", Number),
        ("toInt", "toInteger", Number), ("toLong", "toLong", Number), ("toFloat", "toFloat", Number),
        ("toDouble", "toDouble", Number),
        ("+", "add", Number), ("-", "subtract", Number), ("*", "multiply", Number), ("/", "divide", Number),
        ("%", "takeModulo", Number),
        ("<<", "shiftSignedLeft", Number), (">>", "shiftSignedRight", Number), (">>>", "shiftLogicalRight", Number),
        ("&", "takeAnd", Either), ("|", "takeOr", Either), ("^", "takeXor", Either),
        ("&&", "takeConditionalAnd", Boolean), ("||", "takeConditionalOr", Boolean),
        ("==", "testEqual", Either), ("!=", "testNotEqual", Either),
        ("<", "testLessThan", Number), ("<=", "testLessOrEqualThan", Number),
        (">", "testGreaterThan", Number), (">=", "testGreaterOrEqualThan", Number),
    ]
};

#[derive(Clone, Copy)]
enum Operand {
    Number,
    Boolean,
    Either,
}

pub(super) fn is_call(tree: &Tree) -> bool {
    matches!(*tree.kind, TreeKind::Apply(..)) && tree.symbol().is_some_and(|sym| sym.owner().is(Flags::REFINEMENT))
}

struct Call {
    receiver: Tree,
    member: Sym,
    args: Vec<Tree>,
    /// The boxed type of the result.
    result: Type,
}

impl Cleanup<'_> {
    pub(super) fn reflective_call(&mut self, tree: Tree) -> Result<Tree> {
        let span = tree.span;
        let TreeKind::Apply(function, args) = *tree.kind else { unreachable!("only a call is expanded") };
        let TreeKind::Select(value, member) = *function.kind else { unreachable!("a member is selected") };
        let receiver = erased::value(self.fresh.next("qual"), self.method, Flags::empty(), value.ty);
        let result = member.erased().result();
        let result = result.primitive().map_or(result, erasure::box_class);
        let call = Call { receiver: erased::ident(receiver, span), member, args, result };

        let mut outcome = call.typed(self.invoke(&call));
        if let Some((test, operation)) = call.on_primitive().or_else(|| call.on_array()) {
            if call.args.iter().any(|arg| arg.any(&mut |part| part.defined().is_some())) {
                return Err(Diagnostic::unsupported(span, "definitions in the arguments of this structural call"));
            }
            outcome = Tree::if_else(test, call.typed(operation), outcome, call.result);
        }
        Ok(erased::block(vec![Tree::val_def(receiver, value, span)], outcome, span))
    }

    /// What the callee throws is unwrapped, as if the call were direct.
    fn invoke(&mut self, call: &Call) -> Tree {
        let span = call.receiver.span;
        let lookup = self.lookup_method(call.member, span);
        // In an object, the call must not count as a use of `this`.
        let object = self.class.module().filter(|object| object.is_static());
        let owner = object.map_or_else(|| erased::this(self.class, span), |object| erased::ident(object, span));
        let method = erased::call(owner, lookup, vec![call.receiver_class()]);
        let args = TreeKind::ArrayValue { element: Type::object(), items: call.args.clone() };
        let args = Tree::new(args, Type::array(Type::object()), span);
        let body = call_named(method, "invoke", vec![call.receiver.clone(), args]);

        let wrapper = library_type("java.lang.reflect.InvocationTargetException");
        let caught = erased::value(self.fresh.next(""), self.method, Flags::empty(), wrapper);
        let typed = Pattern::new(PatternKind::Typed { tested: wrapper, tag: Tree::empty() }, wrapper, span);
        let pattern = Pattern::new(PatternKind::Bind(caught, typed), wrapper, span);
        let rethrow = call_named(erased::ident(caught, span), "getCause", Vec::new()).throw();
        let catches = vec![Case { pattern, guard: Tree::empty(), body: rethrow }];
        Tree::new(TreeKind::Try { body, catches, finalizer: Tree::empty() }, Type::object(), span)
    }

    /// Adds a static method that finds `member` in a class, and remembers it for the next call.
    fn lookup_method(&mut self, member: Sym, span: Span) -> Sym {
        let (name, flags) = (self.fresh.next("reflMethod$Method"), Flags::STATIC | Flags::SYNTHETIC);
        let (class_type, method_type) = (library_type("java.lang.Class"), library_type("java.lang.reflect.Method"));
        let lookup = erased::method(self.class, name, flags, &[(Name::new("x$1"), class_type)], method_type);
        let mut local = |prefix, ty| erased::value(self.fresh.next(prefix), lookup, Flags::MUTABLE, ty);
        let (cache, method) =
            (local("methodCache", library_type("scala.runtime.StructuralCallSite")), local("method", method_type));
        let (class, get) = (erased::params(lookup)[0], |sym| erased::ident(sym, span));

        let bootstrap = Bootstrap::StructuralCall(Type::method_with(member.erased().params(), Type::object()));
        let call_site = Tree::new(TreeKind::Dynamic(Dynamic { bootstrap, args: Vec::new() }), cache.erased(), span);
        let cached = call_named(get(cache), "find", vec![get(class)]);
        let param_types = call_named(get(cache), "parameterTypes", Vec::new());
        let found = call_named(get(class), "getMethod", vec![Tree::string(&member.name(), span), param_types]);
        let remember = vec![
            get(method).assign(call_named(scala_runtime(span), "ensureAccessible", vec![found])),
            call_named(get(cache), "add", vec![get(class), get(method)]),
        ];
        let done = Tree::new(TreeKind::Return { method: lookup, value: get(method) }, Type::nothing(), span);
        let is_cached = erased::call(get(method), erased::object_method("ne"), vec![Tree::null(span)]);
        let search = Tree::if_else(is_cached, done.clone(), erased::block(remember, done, span), Type::nothing());
        let locals = vec![Tree::val_def(cache, call_site, span), Tree::val_def(method, cached, span)];
        self.added.push(erased::define(lookup, erased::block(locals, search, span), span));
        lookup
    }
}

impl Call {
    fn typed(&self, value: Tree) -> Tree {
        let span = value.span;
        match self.member.erased().result() {
            result if result.is_unit() => erased::block(vec![value], erased::boxed_unit(span), span),
            _ if self.result == Type::object() => value,
            _ => erased::cast(value, self.result),
        }
    }

    fn receiver_class(&self) -> Tree {
        erased::call(self.receiver.clone(), erased::object_method("getClass"), Vec::new())
    }

    /// The test for a boxed primitive, and the operation on it.
    fn on_primitive(&self) -> Option<(Tree, Tree)> {
        let (name, signature, span) = (self.member.name().decode(), self.member.erased(), self.receiver.span);
        let &(_, operation, operand) = PRIMITIVE_OPERATIONS.iter().find(|(operator, ..)| *operator == name)?;
        let is_unary = name.starts_with(char::is_alphabetic);
        let mut types = signature.params().iter().map(|param| param.ty).chain([signature.result()]);
        if self.args.len() != usize::from(!is_unary)
            || !types.all(|ty| ty.primitive().is_some() || ty == Type::object())
        {
            return None;
        }
        let boxes = || erased::library_object("scala.runtime.BoxesRunTime", span);
        let test = match operand {
            Operand::Number => call_named(boxes(), "isBoxedNumber", vec![self.receiver.clone()]),
            Operand::Either => call_named(boxes(), "isBoxedNumberOrBoolean", vec![self.receiver.clone()]),
            Operand::Boolean => erased::instance_test(self.receiver.clone(), library_type("java.lang.Boolean")),
        };
        let operands = std::iter::once(&self.receiver).chain(&self.args).cloned().collect();
        Some((test, call_named(boxes(), operation, operands)))
    }

    /// The test for an array, and the operation on it.
    fn on_array(&self) -> Option<(Tree, Tree)> {
        let signature = self.member.erased();
        let has_index = signature.params().first().is_some_and(|param| param.ty == Type::int());
        let may_give = |result: Type| [result, Type::object()].contains(&signature.result());
        let mut operands = vec![self.receiver.clone()];
        let operation = match (self.member.name().as_str(), &self.args[..]) {
            ("length", []) if may_give(Type::int()) => "array_length",
            ("apply", [_]) if has_index => "array_apply",
            ("update", [_, _]) if has_index && may_give(Type::unit()) => "array_update",
            _ => return None,
        };
        operands.extend(self.args.first().map(|index| converted(index.clone(), Type::int())));
        operands.extend(self.args.get(1).cloned());
        let outcome = call_named(scala_runtime(self.receiver.span), operation, operands);
        let span = outcome.span;
        let outcome = match outcome.ty.primitive() {
            Some(_) if !outcome.ty.is_unit() => erased::boxed(outcome),
            Some(_) if !signature.result().is_unit() => erased::block(vec![outcome], erased::boxed_unit(span), span),
            _ => outcome,
        };
        Some((call_named(self.receiver_class(), "isArray", Vec::new()), outcome))
    }
}

fn library_type(path: &str) -> Type {
    erased::class_type(known_class(path))
}

fn scala_runtime(span: Span) -> Tree {
    erased::library_object("scala.runtime.ScalaRunTime", span)
}
