//! `invokedynamic`: a lambda that calls the method with its body, a string concatenation, or a call of the bootstrap
//! method that is marked as dynamic.

use super::Obstacle;
use super::expr::{Call, Expr, Lambda, Node};
use super::instructions::constant_type;
use super::stack::Machine;
use super::types::{MethodType, STRING, Type};
use super::variables::Variables;
use crate::classfile::{BootstrapMethod, Constant, Dynamic, Kind, MemberRef, MethodHandle, Op};

impl<'a> Machine<'_, 'a> {
    pub fn invoke_dynamic(&mut self, site: Dynamic<'a>) -> Result<(), Obstacle> {
        let bootstrap = self.context.bootstraps.get(usize::from(site.bootstrap));
        let BootstrapMethod { method, arguments } = bootstrap.ok_or(Obstacle::corrupt("it has no bootstrap method"))?;
        let signature = MethodType::parse(site.descriptor)?;
        match (method.member.owner, &arguments[..]) {
            (
                "java/lang/invoke/LambdaMetafactory",
                [Constant::MethodType(erased), Constant::MethodHandle(body), ..],
            ) => self.lambda(&signature, &MethodType::parse(erased)?, *body),
            ("java/lang/invoke/StringConcatFactory", [Constant::String(recipe), constants @ ..]) => {
                self.concatenation(signature.parameters, recipe, constants)
            }
            (owner, _) => {
                let method = MemberRef { owner, name: site.name, descriptor: site.descriptor, is_interface: false };
                let (operands, result) = (signature.parameters.len(), signature.result);
                self.apply(Node::Call(Box::new(Call { op: Op::Invokedynamic, method, signature })), operands, result)
            }
        }
    }

    fn lambda(
        &mut self,
        site: &MethodType<'a>,
        erased: &MethodType<'a>,
        body: MethodHandle<'a>,
    ) -> Result<(), Obstacle> {
        // What a lambda captures is evaluated when it is made, not when it runs.
        self.spill();
        let mut operands = self.pop_many(site.parameters.len())?;
        let mut names = self.parameter_names(body.member);
        let mut parameters: Vec<_> =
            erased.parameters.iter().rev().map(|&of| self.variables.parameter(names.pop().flatten(), of)).collect();
        parameters.reverse();
        operands.extend(parameters.iter().copied().map(Expr::var));
        let op = match body.kind {
            MethodHandle::INVOKE_STATIC => Op::Invokestatic,
            MethodHandle::INVOKE_SPECIAL => Op::Invokespecial,
            MethodHandle::NEW_INVOKE_SPECIAL => Op::New,
            _ => Op::Invokevirtual,
        };
        let call = Call { op, method: body.member, signature: MethodType::parse(body.member.descriptor)? };
        if operands.len() != call.signature.parameters.len() + usize::from(call.has_receiver()) {
            return Err(Obstacle::corrupt("a lambda does not fit the method with its body"));
        }
        let lambda = Node::Lambda(Box::new(Lambda { interface: site.result, parameters }));
        self.push(lambda.of([Node::Call(Box::new(call)).of(operands)]), Kind::Reference);
        Ok(())
    }

    /// What a method of this class calls its parameters.
    fn parameter_names(&self, method: MemberRef) -> Vec<Option<&'a str>> {
        let mut methods = self.context.methods.iter().filter(|_| method.owner == self.context.class.name());
        let found = methods.find(|it| it.member.name == method.name && it.member.descriptor == method.descriptor);
        let header = found.and_then(|found| {
            let table = found.code.as_ref()?.local_variables().ok()?;
            Variables::of_header(self.context.class.name(), &found.member, &table).ok()
        });
        header.map(|header| header.parameters.iter().map(|&var| header[var].name).collect()).unwrap_or_default()
    }

    /// In a recipe, U+0001 stands for the next argument and U+0002 for the next constant.
    fn concatenation(
        &mut self,
        types: Vec<Type<'a>>,
        recipe: &'a str,
        constants: &[Constant<'a>],
    ) -> Result<(), Obstacle> {
        let mut arguments = self.pop_many(types.len())?.into_iter().zip(types);
        let mut constants =
            constants.iter().filter_map(|&it| Some((Node::Constant(it).leaf(), constant_type(it).ok()?)));
        let mut parts = Vec::new();
        for piece in recipe.split_inclusive(['\u{1}', '\u{2}']) {
            let text = piece.trim_end_matches(['\u{1}', '\u{2}']);
            parts.extend((!text.is_empty()).then(|| (Node::Constant(Constant::String(text)).leaf(), STRING)));
            parts.extend(piece.ends_with('\u{1}').then(|| arguments.next()).flatten());
            parts.extend(piece.ends_with('\u{2}').then(|| constants.next()).flatten());
        }
        let (parts, types): (Vec<_>, Vec<_>) = parts.into_iter().unzip();
        self.push(Node::Concat(types).of(parts), Kind::Reference);
        Ok(())
    }
}
