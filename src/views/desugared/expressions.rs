//! Expressions.

use super::Printer;
use super::literals::literal;
use super::names::{Scope, colon_after, is_package_object, spell};
use super::text::{Text, WIDTH};
use crate::compiler::constant::Constant;
use crate::compiler::symbols::{Flags, Sym};
use crate::compiler::tree::{Case, Function, Match, Tree, TreeKind};
use crate::compiler::types::{Type, TypeKind, erasure};

impl Printer<'_> {
    pub(super) fn expression(&mut self, tree: &Tree) -> Text {
        let text = match &*tree.kind {
            TreeKind::Literal(value) => literal(*value).into(),
            TreeKind::ClassOf(ty) => format!("classOf[{}]", self.class_literal(*ty)).into(),
            TreeKind::Ident(sym) => self.path_to(Type::none(), *sym).unwrap_or_else(|| spell(sym.name())).into(),
            TreeKind::This(class) => {
                self.this(*class).or_else(|| self.path(tree.ty)).unwrap_or("this".to_owned()).into()
            }
            TreeKind::Super { class, mix } => self.super_reference(*class, *mix).into(),
            TreeKind::New => format!("new {}", self.simple_type(tree.ty).unwrap_or_else(|| bare_name(tree.ty))).into(),
            TreeKind::Apply(setter, args) if let Some(variable) = self.private_variable(setter) => {
                (self.expression(&variable) + " =").followed_by(self.expression(&args[0]))
            }
            TreeKind::Select(..) | TreeKind::Apply(..) | TreeKind::TypeApply(..) => return self.call_chain(tree),
            TreeKind::Typed(value) => self.ascription(value, tree.ty),
            TreeKind::Splat(values) => self.operand(values) + self.notation.splat,
            TreeKind::Assign(target, value) => (self.expression(target) + " =").followed_by(self.expression(value)),
            TreeKind::Block(statements, result) => self.block(statements, result),
            TreeKind::If(condition, then, otherwise) => {
                self.inline_mark(tree) + self.conditional(condition, then, otherwise)
            }
            TreeKind::While { condition, body, tests_first } => self.while_loop(condition, body, *tests_first),
            TreeKind::Match(matching) => self.inline_mark(tree) + self.matching(matching),
            TreeKind::Try { body, catches, finalizer } => self.try_expression(body, catches, finalizer),
            TreeKind::Throw(exception) => Text::from("throw ") + self.expression(exception),
            TreeKind::Return { value, .. } => Text::from("return ") + self.expression(value),
            TreeKind::Function(function) => self.function(function),
            TreeKind::ArrayValue { items, .. } => Text::from("Array") + Text::list("(", self.expressions(items), ")"),
            _ => "()".into(),
        };
        self.text("", tree.span) + text
    }

    fn inline_mark(&self, choice: &Tree) -> Text {
        if choice.is_inline_choice(&self.unit.inline_ifs) { "inline ".into() } else { Text::default() }
    }

    /// In parentheses, unless a dot may follow it.
    pub(super) fn operand(&mut self, tree: &Tree) -> Text {
        let text = self.expression(tree);
        let is_loose = match &*tree.kind {
            TreeKind::Literal(_) => text.begins_with("-"),
            TreeKind::Assign(..)
            | TreeKind::If(..)
            | TreeKind::While { .. }
            | TreeKind::Match(_)
            | TreeKind::Try { .. } => true,
            TreeKind::Throw(_) | TreeKind::Return { .. } | TreeKind::Function(_) => true,
            _ => false,
        };
        if is_loose { Text::from("(") + text + ")" } else { text }
    }

    fn expressions(&mut self, trees: &[Tree]) -> Vec<Text> {
        // Bare, an assignment would be a named argument.
        let is_assignment = |this: &Self, tree: &Tree| {
            matches!(*tree.kind, TreeKind::Assign(..)) || this.private_variable(tree.callee()).is_some()
        };
        trees
            .iter()
            .map(|tree| {
                if is_assignment(self, tree) {
                    Text::from("{ ") + self.expression(tree) + " }"
                } else {
                    self.expression(tree)
                }
            })
            .collect()
    }

    /// The variable behind a setter that source cannot call.
    fn private_variable(&self, setter: &Tree) -> Option<Tree> {
        let sym = setter
            .symbol()
            .filter(|sym| sym.is_setter() && sym.is(Flags::PRIVATE) && !self.notation.calls_generated_members)?;
        Some(setter.receiver()?.clone().select(sym.owner().term(sym.name().strip_suffix("_$eq")?)?))
    }

    /// Where a default cannot be called it is left out, and the arguments after it are named.
    fn written_arguments(&mut self, function: &Tree, args: &[Tree]) -> Vec<Text> {
        let is_default =
            |arg: &Tree| arg.symbol().is_some_and(|getter| getter.is_method() && getter.name().contains("$default$"));
        let Some(first) = args.iter().position(is_default).filter(|_| !self.notation.calls_generated_members) else {
            return self.expressions(args);
        };
        let mut written = self.expressions(&args[..first]);
        for (arg, param) in args.iter().zip(function.ty.params()).skip(first).filter(|(arg, _)| !is_default(arg)) {
            written.push(Text::from(format!("{} = ", spell(param.sym.name()))) + self.expression(arg));
        }
        written
    }

    /// A block needs no parentheses around it, except for a constructor or after `using`.
    pub(super) fn argument_list(&mut self, used: usize, function: &Tree, args: &[Tree]) -> Text {
        let using = if function.ty.is_implicit_method() { self.notation.using } else { "" };
        let is_block = matches!(args, [only] if matches!(*only.kind, TreeKind::Block(..) | TreeKind::Function(_)));
        match self.written_arguments(function, args) {
            mut args if is_block && args[0].begins_with("{") && using.is_empty() && !function.calls("<init>") => {
                Text::from(" ") + args.remove(0)
            }
            args => Text::list_after(used, &format!("({using}"), args, ")"),
        }
    }

    /// `a.f[T](x).g(y)`, broken before each dot if it is too long.
    fn call_chain(&mut self, tree: &Tree) -> Text {
        let mut links = Vec::new();
        self.links(tree, &mut links);
        let is_long = links.iter().map(Text::first_width).sum::<usize>() > WIDTH;
        let mut lines: Vec<Text> = Vec::new();
        for link in links {
            let is_worth_a_line = |line: &mut Text| {
                is_long && (line.first_width() + link.first_width() > WIDTH / 2 && line.first_width() > 12)
            };
            let has_begun = lines.len() > 1 && link.first_width() > 16;
            match lines.pop_if(|line| !(has_begun || is_worth_a_line(line))) {
                Some(line) => lines.push(line + link),
                None => lines.push(link),
            }
        }
        Text::stack(lines.into_iter().enumerate().map(|(index, line)| if index == 0 { line } else { line.indented() }))
    }

    /// Each link but the first begins with a dot.
    fn links(&mut self, tree: &Tree, links: &mut Vec<Text>) {
        let suffix = match &*tree.kind {
            TreeKind::Select(qualifier, member) => return self.selection(tree, qualifier, *member, links),
            TreeKind::Apply(function, args) => {
                self.links(function, links);
                self.argument_list(links.last().map_or(0, Text::last_width), function, args)
            }
            TreeKind::TypeApply(function, args) => {
                self.links(function, links);
                self.type_arguments(function, args).into()
            }
            _ => return links.push(self.operand(tree)),
        };
        let last = links.pop().unwrap_or_default();
        links.push(last + suffix);
    }

    fn selection(&mut self, tree: &Tree, qualifier: &Tree, member: Sym, links: &mut Vec<Text>) {
        let is_direct = qualifier.is_path() && !matches!(*qualifier.kind, TreeKind::Super { .. });
        let is_anonymous_this = matches!(*qualifier.kind, TreeKind::This(class) if class.is_anonymous_class() && self.this(class).is_none());
        let name = spell(member.name());
        match &*qualifier.kind {
            TreeKind::This(_) if member.is_constructor() => links.push(self.text("this", tree.span)),
            _ if member.is_constructor() => links.push(self.expression(qualifier)),
            _ if is_package_object(member) => self.links(qualifier, links),
            _ if is_anonymous_this
                || is_direct
                    && !matches!(&*name, "+" | "-" | "!" | "~")
                    && self.is_visible(qualifier.prefix(), member) =>
            {
                links.push(self.text(name, tree.span))
            }
            _ if qualifier.symbol().is_some_and(|owner| owner.is_package() || is_package_object(owner)) => {
                let path = self.path_to(qualifier.prefix(), member).unwrap_or(name);
                links.push(self.text(path, tree.span));
            }
            _ => {
                self.links(qualifier, links);
                let link = self.text(format!(".{name}"), tree.span);
                let path = links.pop_if(|_| is_direct).unwrap_or_default();
                links.push(path + link);
            }
        }
    }

    fn type_arguments(&mut self, function: &Tree, args: &[Type]) -> String {
        let is_required =
            function.symbol().is_some_and(|method| method.is(Flags::BUILTIN) && method.name() != "synchronized");
        match self.types(args) {
            Some(written) => format!("[{written}]"),
            None if is_required => format!("[{}]", self.tested_type(args[0])),
            None => String::new(),
        }
    }

    fn class_literal(&mut self, ty: Type) -> String {
        let ty = if let TypeKind::Refined { parents, .. } = ty.kind() { erasure::dominant_parent(parents) } else { ty };
        let wildcards = vec![self.notation.wildcard_type; ty.type_params().len()].join(", ");
        if wildcards.is_empty() { self.tested_type(ty) } else { format!("{}[{wildcards}]", self.required_type(ty)) }
    }

    fn super_reference(&self, class: Sym, mix: Option<Sym>) -> String {
        let this = self.this(class).unwrap_or_default();
        let mix = mix.map(|mix| format!("[{}]", spell(mix.name()))).unwrap_or_default();
        format!("{}super{mix}", this.strip_suffix("this").unwrap_or_default())
    }

    fn ascription(&mut self, value: &Tree, ty: Type) -> Text {
        match self.ty(ty) {
            Some(ty) => Text::from("(") + self.operand(value) + format!(": {ty})"),
            None => self.operand(value),
        }
    }

    fn block(&mut self, statements: &[Tree], result: &Tree) -> Text {
        if let [only] = statements
            && let TreeKind::ClassDef(class, body) = &*only.kind
            && class.is_anonymous_class()
        {
            return self.anonymous_class(*class, body);
        }
        self.block_lines(statements, result).braced()
    }

    fn block_lines(&mut self, statements: &[Tree], result: &Tree) -> Text {
        let defined = statements.iter().filter_map(Tree::defined).map(|sym| sym.module().unwrap_or(sym));
        let is_unit_implied = statements.last().is_some_and(|last| {
            last.defined().is_some() || last.ty.is_unit() || last.symbol().is_some_and(Sym::is_constructor)
        });
        let result = Some(result).filter(|result| !(is_unit_implied && is_unit(result)));
        self.within(Scope::Locals(defined.collect()), |this| {
            Text::stack(this.statements(statements.iter().chain(result)))
        })
    }

    /// The lines of a body that needs no braces of its own.
    pub(super) fn unbraced(&mut self, body: &Tree) -> Text {
        match &*body.kind {
            TreeKind::Block(statements, result)
                if !statements.iter().filter_map(Tree::defined).any(Sym::is_anonymous_class) =>
            {
                self.block_lines(statements, result)
            }
            _ => self.expression(body),
        }
    }

    fn conditional(&mut self, condition: &Tree, then: &Tree, otherwise: &Tree) -> Text {
        let head = Text::from("if (") + self.expression(condition) + ") ";
        let is_chain = matches!(*otherwise.kind, TreeKind::If(..));
        let (first, second) =
            (self.unbraced(then), if is_unit(otherwise) { Text::default() } else { self.unbraced(otherwise) });
        let is_simple =
            |branch: &Tree| !matches!(*branch.kind, TreeKind::If(..) | TreeKind::Block(..) | TreeKind::While { .. });
        let whole =
            first.clone() + if second.is_empty() { Text::default() } else { Text::from(" else ") + second.clone() };
        match () {
            _ if is_simple(then) && is_simple(otherwise) && whole.fits_after(&head) => head + whole,
            _ if second.is_empty() => head + first.braced(),
            _ => head + first.braced() + " else " + if is_chain { second } else { second.braced() },
        }
    }

    fn while_loop(&mut self, condition: &Tree, body: &Tree, tests_first: bool) -> Text {
        let (test, body) = (Text::from("while (") + self.expression(condition) + ")", self.unbraced(body).braced());
        if tests_first { test + " " + body } else { Text::from("do ") + body + " " + test }
    }

    fn matching(&mut self, matching: &Match) -> Text {
        let selector = self.operand(&matching.selector);
        let selector = if matching.is_unchecked { Text::from("(") + selector + ": @unchecked)" } else { selector };
        selector + " match " + self.cases(&matching.cases)
    }

    fn try_expression(&mut self, body: &Tree, catches: &[Case], finalizer: &Tree) -> Text {
        let mut text = Text::from("try ") + self.unbraced(body).braced();
        if !catches.is_empty() {
            text = text + " catch " + self.cases(catches);
        }
        if finalizer.is_empty() { text } else { text + " finally " + self.unbraced(finalizer).braced() }
    }

    fn function(&mut self, function: &Function) -> Text {
        if let Some(cases) = pattern_matching_function(function) {
            return self.cases(cases);
        }
        self.within(Scope::Locals(function.params.clone()), |this| {
            let head = Text::from(this.function_params(&function.params));
            match this.unbraced(&function.body) {
                body if body.fits_after(&head) && !matches!(*function.body.kind, TreeKind::Block(..)) => {
                    head + " " + body
                }
                body => Text::stack([Text::from("{ ") + head, body.indented(), "}".into()]),
            }
        })
    }

    fn function_params(&mut self, params: &[Sym]) -> String {
        let is_contextual = params.iter().any(|param| param.is(Flags::GIVEN));
        if let [only] = params
            && only.is(Flags::IMPLICIT)
            && !is_contextual
        {
            return format!("implicit {} =>", spell(only.name()));
        }
        let mut declare = |param: &Sym| {
            let name = spell(param.name());
            let ty = self.ty(param.info()).filter(|_| !matches!(param.info().kind(), TypeKind::ByName(_)));
            ty.map_or(name.clone(), |ty| format!("{name}{}{ty}", colon_after(&name)))
        };
        format!(
            "({}) {}",
            params.iter().map(&mut declare).collect::<Vec<_>>().join(", "),
            if is_contextual { "?=>" } else { "=>" }
        )
    }
}

fn is_unit(tree: &Tree) -> bool {
    tree.constant() == Some(Constant::Unit)
}

/// Without type arguments, which are then inferred.
fn bare_name(ty: Type) -> String {
    ty.symbol().map_or_else(|| ty.to_string(), |class| spell(class.name()))
}

/// The cases of a function that was written `{ case … }`.
fn pattern_matching_function(function: &Function) -> Option<&[Case]> {
    let TreeKind::Match(Match { selector, cases, .. }) = &*function.body.kind else { return None };
    let matched = match &*selector.kind {
        TreeKind::Apply(_, elements) if function.params.len() > 1 => elements,
        TreeKind::Typed(value) => std::slice::from_ref(value),
        _ => std::slice::from_ref(selector),
    };
    let is_param = |(tree, param): (&Tree, &Sym)| matches!(*tree.kind, TreeKind::Ident(sym) if sym == *param && sym.is(Flags::SYNTHETIC));
    (matched.len() == function.params.len() && matched.iter().zip(&function.params).all(is_param)).then_some(cases)
}
