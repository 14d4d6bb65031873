//! The `BootstrapMethods` of a class: how the JVM links each `invokedynamic` when it first runs.

use super::names::{Names, library_member};
use crate::classfile::write::{Body, MemberDefinition};
use crate::classfile::{BootstrapMethod, Constant, Insn, MemberRef, MethodHandle};
use crate::compiler::symbols::{self, Flags};
use crate::compiler::tree::{Bootstrap, Lambda};

/// A bootstrap method whose parameters are the three that all take, and then `$more`.
macro_rules! bootstrap {
    ($class:literal, $name:literal, $more:literal) => {
        library_member(
            $class,
            $name,
            concat!(
                "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/invoke/MethodType;",
                $more,
                ")Ljava/lang/invoke/CallSite;"
            ),
        )
    };
}

const METAFACTORY: MemberRef =
    bootstrap!("java/lang/invoke/LambdaMetafactory", "altMetafactory", "[Ljava/lang/Object;");
const PLAIN_METAFACTORY: MemberRef = bootstrap!(
    "java/lang/invoke/LambdaMetafactory",
    "metafactory",
    "Ljava/lang/invoke/MethodType;Ljava/lang/invoke/MethodHandle;Ljava/lang/invoke/MethodType;"
);
const CONCATENATE: MemberRef = bootstrap!(
    "java/lang/invoke/StringConcatFactory",
    "makeConcatWithConstants",
    "Ljava/lang/String;[Ljava/lang/Object;"
);
const SYMBOL: MemberRef = bootstrap!("scala/runtime/SymbolLiteral", "bootstrap", "Ljava/lang/String;");
const STRUCTURAL: MemberRef =
    bootstrap!("scala/runtime/StructuralCallSite", "bootstrap", "Ljava/lang/invoke/MethodType;");
const DESERIALIZE: MemberRef =
    bootstrap!("scala/runtime/LambdaDeserialize", "bootstrap", "[Ljava/lang/invoke/MethodHandle;");

/// A bootstrap method takes at most 254 arguments.
pub const MAX_DESERIALIZED: usize = 251;

/// Until [`Bootstraps::table`], a call site's index is into `sites`.
#[derive(Default)]
pub struct Bootstraps {
    sites: Vec<BootstrapMethod<'static>>,
    /// The method behind each serializable lambda, by its site.
    serializable: Vec<(u16, MethodHandle<'static>)>,
}

impl Bootstraps {
    /// Adds a call site, and returns its index and its name.
    pub fn add(&mut self, bootstrap: &Bootstrap, names: &mut Names) -> (u16, &'static str) {
        match bootstrap {
            Bootstrap::Lambda(lambda) => (self.lambda(lambda, names), lambda.sam.name().as_str()),
            Bootstrap::Symbol(name) => (self.site(SYMBOL, vec![Constant::String(name.as_str())]), "apply"),
            Bootstrap::StructuralCall(ty) => {
                (self.site(STRUCTURAL, vec![Constant::MethodType(names.descriptor(*ty))]), "apply")
            }
        }
    }

    fn lambda(&mut self, lambda: &Lambda, names: &mut Names) -> u16 {
        let kind = match lambda.target {
            target if target.is(Flags::STATIC) => MethodHandle::INVOKE_STATIC,
            target if target.is(Flags::PRIVATE) => MethodHandle::INVOKE_SPECIAL,
            target if target.owner().is_trait() => MethodHandle::INVOKE_INTERFACE,
            _ => MethodHandle::INVOKE_VIRTUAL,
        };
        let target = MethodHandle { kind, member: names.member(lambda.target.owner(), lambda.target) };
        let options = [lambda.is_serializable, lambda.markers.is_some(), !lambda.bridges.is_empty()];
        let mut arguments = vec![
            Constant::MethodType(names.descriptor(lambda.sam.erased())),
            Constant::MethodHandle(target),
            Constant::MethodType(names.descriptor(lambda.instantiated)),
        ];
        if options == [false; 3] && symbols::target().codegen.has_plain_lambdas {
            return self.site(PLAIN_METAFACTORY, arguments);
        }
        arguments
            .push(Constant::Int(options.into_iter().enumerate().map(|(bit, is_set)| i32::from(is_set) << bit).sum()));
        if let Some(markers) = &lambda.markers {
            arguments.push(Constant::Int(markers.len() as i32));
            arguments.extend(markers.iter().map(|&marker| Constant::Class(names.class(marker))));
        }
        if !lambda.bridges.is_empty() {
            arguments.push(Constant::Int(lambda.bridges.len() as i32));
            arguments.extend(lambda.bridges.iter().map(|&bridge| Constant::MethodType(names.descriptor(bridge))));
        }
        let site = self.site(METAFACTORY, arguments);
        self.serializable.extend(lambda.is_serializable.then_some((site, target)));
        site
    }

    /// The recipe is the first of `texts`.
    pub fn concatenation(&mut self, texts: impl Iterator<Item = &'static str>) -> u16 {
        self.site(CONCATENATE, texts.map(Constant::String).collect())
    }

    /// The methods that a serialized lambda of this class may name.
    pub fn deserialized(&self, methods: &mut [MemberDefinition<'static>]) -> Vec<MethodHandle<'static>> {
        let mut lambdas = self.serializable.clone();
        if symbols::target().codegen.sorts_reachable_lambdas {
            let reachable: rustc_hash::FxHashSet<u16> = call_sites(methods).map(|site| *site).collect();
            lambdas.retain(|(site, _)| reachable.contains(site));
            lambdas.sort_by_key(|(_, method)| (method.member.name, method.member.descriptor));
        }
        let methods = lambdas.into_iter().map(|(_, method)| method);
        match symbols::target().codegen.keeps_unreachable_code {
            // A lambda in a finalizer is listed for each copy of it.
            true => methods.collect(),
            false => methods.collect::<indexmap::IndexSet<_>>().into_iter().collect(),
        }
    }

    pub fn deserializer(&mut self, lambdas: &[MethodHandle<'static>]) -> u16 {
        self.site(DESERIALIZE, lambdas.iter().copied().map(Constant::MethodHandle).collect())
    }

    fn site(&mut self, method: MemberRef<'static>, arguments: Vec<Constant<'static>>) -> u16 {
        self.sites.push(BootstrapMethod { method: handle(method), arguments });
        self.sites.len() as u16 - 1
    }

    /// The distinct bootstraps that the methods still use, in order. Their call sites are renumbered to match.
    pub fn table(&self, methods: &mut [MemberDefinition<'static>]) -> Vec<BootstrapMethod<'static>> {
        let mut table = Vec::new();
        // A constant can be a float, which has no hash. The text or method that it names tells nearly all apart.
        let mut alike: rustc_hash::FxHashMap<Option<&str>, Vec<usize>> = Default::default();
        for index in call_sites(methods) {
            let site = &self.sites[usize::from(*index)];
            let candidates = alike.entry(site.arguments.iter().find_map(name_in)).or_default();
            *index = candidates.iter().copied().find(|&known| table[known] == *site).unwrap_or_else(|| {
                candidates.push(table.len());
                table.push(site.clone());
                table.len() - 1
            }) as u16;
        }
        table
    }
}

fn name_in(constant: &Constant<'static>) -> Option<&'static str> {
    match *constant {
        Constant::MethodHandle(handle) => Some(handle.member.name),
        Constant::String(text) => Some(text),
        _ => None,
    }
}

fn call_sites<'m>(methods: &'m mut [MemberDefinition<'static>]) -> impl Iterator<Item = &'m mut u16> {
    let bodies = methods.iter_mut().filter_map(|method| method.body.as_mut());
    bodies.flat_map(|body: &mut Body| &mut body.instructions).filter_map(|insn| match insn {
        Insn::InvokeDynamic(site) => Some(&mut site.bootstrap),
        _ => None,
    })
}

fn handle(member: MemberRef<'static>) -> MethodHandle<'static> {
    MethodHandle { kind: MethodHandle::INVOKE_STATIC, member }
}
