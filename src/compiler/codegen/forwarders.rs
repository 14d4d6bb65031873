//! The static methods that are in a class file but in no tree. Each only passes its arguments on.
//!
//! | In | Method | Calls |
//! |---|---|---|
//! | the companion or mirror class of `object O { def f = 1 }` | `static int f()` | `O$.MODULE$.f()` |
//! | `trait T { def f = 1 }` | `static int f$(T $this)` | `T`'s own `f`, whatever overrides it |
//! | a class with lambdas | `static Object $deserializeLambda$(SerializedLambda)` | the lambda's factory |

use super::assembler::Assembler;
use super::bootstraps::MAX_DESERIALIZED;
use super::class::ClassGen;
use super::names::{kind, parameter_types, result_type};
use super::{access, forwarded, signature};
use crate::classfile::write::{Attribute, Body, MemberDefinition};
use crate::classfile::{Access, Dynamic, Insn, Kind, LocalVariable, MethodParameter, Op};
use crate::compiler::Span;
use crate::compiler::symbols::{Flags, Sym, target};
use crate::compiler::types::{Param, Type, erasure};

impl ClassGen<'_> {
    pub fn forward_companion(&mut self) {
        let can_forward = match self.unit.target.codegen.sorts_static_forwarders {
            true => self.class.is_static(),
            false => self.class.is_top_level() && !self.class.name().contains('$'),
        };
        if let Some(module) = self.class.companion_module().filter(|_| can_forward) {
            self.forward_statically(module.module_class(), Some(self.class));
        }
    }

    /// A name that the companion class has itself is not forwarded.
    pub fn forward_statically(&mut self, module: Sym, companion: Option<Sym>) {
        let is_free = |method: Sym| companion.is_none_or(|class| class.own_type().members(method.name()).is_empty());
        let methods = match self.unit.target.codegen.sorts_static_forwarders {
            true => forwarded::sorted_by_name(module, self.unit),
            false => self.unit.forwarded.get(&module).into_iter().flatten().map(|&method| (method, false)).collect(),
        };
        for (method, is_synthetic) in methods.into_iter().filter(|&(method, _)| is_free(method)) {
            let target = self.names.member(module, method);
            let mut code = Assembler::default();
            code.emit(Insn::Field(Op::Getstatic, self.names.module_field(module)));
            let call = Insn::Invoke(Op::Invokevirtual, target);
            let mut attributes = self.attributes(method, info_through(module, method));
            let params = parameters(method).collect();
            attributes.push(parameter_names(&params));
            let body = self.pass_on(code, &params, call, result_type(method));
            self.methods.push(MemberDefinition {
                access: Access::PUBLIC
                    | Access::STATIC
                    | access::varargs(method)
                    | access::collect([(Access::SYNTHETIC, is_synthetic)]),
                name: target.name,
                descriptor: target.descriptor,
                body,
                attributes,
            });
        }
    }

    pub fn forward_to_default(&mut self, method: Sym, span: Span) {
        let forwarder = self.names.trait_static(method);
        let params = [("$this", self.class.type_constructor())].into_iter().chain(parameters(method)).collect();
        let call = Insn::Invoke(Op::Invokespecial, self.names.member(self.class, method));
        let receiver = Param { sym: self.class, ty: Type::reference(Type::none(), self.class, &[]) };
        let erased = Type::method_with(&[&[receiver], method.erased().params()].concat(), result_type(method));
        let signature = signature::of_erased(&mut self.names, self.class, erased);
        let body = self.pass_on(self.assembler_at(span), &params, call, result_type(method));
        self.methods.push(MemberDefinition {
            access: Access::PUBLIC
                | Access::STATIC
                | access::collect([(Access::SYNTHETIC, self.unit.target.codegen.hides_trait_statics)]),
            name: forwarder.name,
            descriptor: forwarder.descriptor,
            body,
            attributes: signature.map(Attribute::Signature).into_iter().chain([parameter_names(&params)]).collect(),
        });
    }

    /// Tries each group of lambdas in turn. The factory of the wrong group throws.
    pub fn deserialize_lambdas(&mut self) {
        let lambdas = self.bootstraps.deserialized(&mut self.methods);
        let descriptor = "(Ljava/lang/invoke/SerializedLambda;)Ljava/lang/Object;";
        let (mut code, mut last_start) = (Assembler::default(), None);
        for group in lambdas.chunks(MAX_DESERIALIZED) {
            let start = code.here();
            if let Some(last_start) = last_start.replace(start) {
                code.protect((last_start, start), start, Some("java/lang/IllegalArgumentException"));
            }
            let site =
                Dynamic { bootstrap: self.bootstraps.deserializer(group), name: "lambdaDeserialize", descriptor };
            code.emit(Insn::Load(Kind::Reference, 0));
            code.emit(Insn::InvokeDynamic(site));
            code.op(Op::Areturn);
        }
        self.methods.extend(last_start.map(|_| MemberDefinition {
            access: Access::PRIVATE | Access::STATIC | Access::SYNTHETIC,
            name: "$deserializeLambda$",
            descriptor,
            body: code.finish(),
            attributes: Vec::new(),
        }));
    }

    fn pass_on(
        &mut self,
        mut code: Assembler,
        params: &Parameters,
        call: Insn<'static>,
        result: Type,
    ) -> Option<Body<'static>> {
        let (start, end, mut slot) = (code.start(), code.label(), 0);
        for &(name, ty) in params {
            code.emit(Insn::Load(kind(ty)?, slot));
            code.body.locals.push(LocalVariable { start, end, name, descriptor: self.names.descriptor(ty), slot });
            slot += kind(ty)?.size();
        }
        code.emit(call);
        code.return_value(kind(result));
        code.place(end);
        code.finish()
    }

    fn assembler_at(&self, span: Span) -> Assembler {
        let mut code = Assembler::default();
        self.mark_line(&mut code, span);
        code
    }

    pub fn mark_line(&self, code: &mut Assembler, span: Span) {
        if span != Span::default() {
            code.line(self.unit.lines.line(span.point) as u16);
        }
    }
}

/// The method's type with the object's type arguments filled in, unless that would not erase to its descriptor.
/// Some targets also drop it when the result is a value class or a generic array, and all do for a class's
/// copy of an accessor.
fn info_through(module: Sym, method: Sym) -> Option<Type> {
    if method.is(Flags::MIXED_IN | Flags::ERASED) {
        return (!method.is(Flags::ERASED) && target().members.mixes_in_erased_accessors).then(|| method.erased());
    }
    let info = Type::this(module).member_type(method);
    let erased =
        if info == method.info() { method.erased() } else { erasure::signature(method.blank_copy().with_info(info)) };
    let is_same = erased.params().iter().map(|param| param.ty).eq(parameter_types(method));
    let result = info.final_result();
    let is_plain = target().codegen.signatures.are_everywhere
        || !result.class().is_some_and(Sym::is_value_class) && erasure::generic_array_depth(result) == 0;
    (is_same && is_plain && erased.result() == result_type(method)).then_some(info)
}

type Parameters = Vec<(&'static str, Type)>;

fn parameters(method: Sym) -> impl Iterator<Item = (&'static str, Type)> {
    method.erased().params().iter().map(|param| (param.sym.name().as_str(), param.ty))
}

fn parameter_names(params: &Parameters) -> Attribute<'static> {
    let named = |&(name, _): &_| MethodParameter { name: Some(name), access: Access::FINAL };
    Attribute::MethodParameters(params.iter().map(named).collect())
}
