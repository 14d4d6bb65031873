//! Expressions and patterns.

use super::{Printer, names};
use crate::classfile::javap::floating_point;
use crate::compiler::constant::Constant;
use crate::compiler::symbols::{Flags, Sym, SymKind};
use crate::compiler::tree::{Bootstrap, Case, Dynamic, Match, Pattern, PatternKind, Tree, TreeKind};
use crate::compiler::types::{Type, erasure};

impl Printer<'_> {
    pub(super) fn tree(&mut self, tree: &Tree) {
        match &*tree.kind {
            TreeKind::Empty => self.write("<empty>"),
            TreeKind::Literal(value) => self.literal(*value),
            TreeKind::ClassOf(ty) => self.class_literal(*ty),
            TreeKind::Ident(sym) => self.write(names::reference(*sym)),
            TreeKind::Select(_, object) if object.is_module() && object.is_static() => {
                self.write(names::reference(*object))
            }
            TreeKind::Select(qualifier, member) => self.select(qualifier, *member, tree.selects_from_implicit_this()),
            TreeKind::This(class) if self.class == Some(*class) && tree.span.range().len() == "this".len() => {
                self.write("this")
            }
            TreeKind::This(class) => self.qualified_this(*class),
            TreeKind::Super { class, mix } => self.inherited(*class, *mix),
            TreeKind::New => self.write(format_args!("new {}", names::of_new(tree.ty))),
            TreeKind::Apply(function, args) => self.apply(function, args),
            TreeKind::TypeApply(function, types) => self.type_apply(function, types),
            TreeKind::Typed(value) => self.ascription(value, &names::of_type(tree.ty)),
            TreeKind::Splat(value) => self.ascription(value, "_*"),
            TreeKind::Assign(target, value) => self.separated([target, value], " = ", Self::tree),
            TreeKind::Block(statements, result) => self.braced(statements.iter().chain([result]), ";", Self::statement),
            TreeKind::If(condition, then, otherwise) => self.conditional(condition, then, otherwise),
            TreeKind::While { condition, body, tests_first } => self.while_loop(condition, body, *tests_first),
            TreeKind::Match(matching) => self.matching(matching),
            TreeKind::Switch(selector, arms) => self.switch(selector, arms),
            TreeKind::Try { body, catches, finalizer } => self.attempt(body, catches, finalizer),
            TreeKind::Throw(value) => self.after("throw ", value),
            TreeKind::Return { value, .. } => self.after("return ", value),
            TreeKind::Function(function) => self.function(&function.params, &function.body),
            TreeKind::ArrayValue { element, items } => self.array(*element, items),
            TreeKind::Dynamic(dynamic) => self.dynamic(dynamic),
            TreeKind::Label { sym, params, body } => self.label(*sym, params, body),
            TreeKind::ValDef(sym, value) => self.value(*sym, value),
            TreeKind::DefDef(method) => self.method(method),
            TreeKind::ClassDef(class, members) => self.class(*class, members),
            TreeKind::TypeDef(sym) => self.write(format_args!("type {}", names::term(*sym))),
            TreeKind::Import(import) => self.after("import ", &import.qualifier),
        }
    }

    pub(super) fn after(&mut self, words: &str, tree: &Tree) {
        self.write(words);
        self.tree(tree);
    }

    pub(super) fn literal(&mut self, value: Constant) {
        match value {
            Constant::Unit => self.write("()"),
            Constant::Null => self.write("null"),
            Constant::Boolean(value) => self.write(value),
            Constant::Byte(value) => self.write(value),
            Constant::Short(value) => self.write(value),
            Constant::Int(value) => self.write(value),
            Constant::Long(value) => self.write(format_args!("{value}L")),
            Constant::Float(bits) => self.write(floating_point(f32::from_bits(bits))),
            Constant::Double(bits) => self.write(floating_point(f64::from_bits(bits))),
            Constant::Char(unit) => self.write(format_args!("'{}'", escaped(&String::from_utf16_lossy(&[unit])))),
            Constant::String(text) => self.write(format_args!("\"{}\"", escaped(&text))),
        }
    }

    pub(super) fn class_literal(&mut self, ty: Type) {
        match ty.primitive().filter(|_| !ty.is_unit()) {
            Some(primitive) => {
                self.write(format_args!("{}.TYPE", names::of_class_literal(erasure::box_class(primitive))))
            }
            None => self.write(format_args!("classOf[{}]", names::of_class_literal(ty))),
        }
    }

    fn select(&mut self, qualifier: &Tree, member: Sym, is_implicit: bool) {
        match &*qualifier.kind {
            TreeKind::New => return self.tree(qualifier),
            TreeKind::This(class) if is_implicit => self.qualified_this(*class),
            TreeKind::Ident(object) if object.is_module() && member.is(Flags::IMPLICIT) => {
                self.write(names::implicit_scope(*object));
            }
            TreeKind::TypeApply(cast, types)
                if cast.calls("asInstanceOf") && types[0].class() == Some(member.owner()) =>
            {
                cast.receiver().into_iter().for_each(|operand| self.tree(operand));
                self.write(format_args!(".$asInstanceOf[{}]()", names::of_owner(member.owner())));
            }
            _ => self.tree(qualifier),
        }
        self.write(format_args!(".{}", names::term(member)));
    }

    fn qualified_this(&mut self, class: Sym) {
        self.write(format_args!("{}.this", names::term(class)));
    }

    fn inherited(&mut self, class: Sym, mix: Option<Sym>) {
        self.write(format_args!("{}.super", names::term(class)));
        mix.into_iter().for_each(|parent| self.write(format_args!("[{}]", names::term(parent))));
    }

    fn apply(&mut self, function: &Tree, args: &[Tree]) {
        self.tree(function);
        // The `this` that a tail call passes was never written.
        let is_jump = function.symbol().is_some_and(|sym| sym.kind() == SymKind::Label && sym.name().starts_with('_'));
        self.list(["(", ")"], args, |printer, arg| match *arg.kind {
            TreeKind::This(class) if is_jump => printer.qualified_this(class),
            _ => printer.tree(arg),
        });
    }

    fn type_apply(&mut self, function: &Tree, types: &[Type]) {
        match &*function.kind {
            TreeKind::Select(operand, test) if test.name().ends_with("InstanceOf") => {
                self.tree(operand);
                self.write(format_args!(".${}", test.name()));
                self.types(types);
                self.write("()");
            }
            _ if function.calls("synchronized") => self.tree(function),
            _ => {
                self.tree(function);
                self.types(types);
            }
        }
    }

    fn ascription(&mut self, value: &Tree, ty: &str) {
        self.after("(", value);
        self.write(format_args!(": {ty})"));
    }

    fn conditional(&mut self, condition: &Tree, then: &Tree, otherwise: &Tree) {
        self.after("if (", condition);
        self.write(")");
        self.indented(then);
        if !otherwise.is_empty() {
            self.new_line(None);
            self.write("else");
            self.indented(otherwise);
        }
    }

    fn while_loop(&mut self, condition: &Tree, body: &Tree, tests_first: bool) {
        self.after(if tests_first { "while (" } else { "do … while (" }, condition);
        self.write(") ");
        self.as_block(body);
    }

    fn as_block(&mut self, tree: &Tree) {
        match *tree.kind {
            TreeKind::Block(..) => self.tree(tree),
            _ => self.braced([tree], "", Self::statement),
        }
    }

    fn matching(&mut self, Match { selector, cases, .. }: &Match) {
        self.tree(selector);
        self.write(" match ");
        self.braced(cases, "", Self::case);
    }

    fn switch(&mut self, selector: &Tree, arms: &[(Vec<Constant>, Tree)]) {
        self.tree(selector);
        self.write(" match ");
        self.braced(arms, "", |printer, (keys, body)| {
            printer.new_line(Some(body.span));
            printer.write("case ");
            match keys[..] {
                [] => printer.write("_"),
                [only] => printer.literal(only),
                _ => printer.alternatives(keys.iter().copied(), Self::literal),
            }
            printer.after(" => ", body);
        });
    }

    fn alternatives<T>(&mut self, items: impl IntoIterator<Item = T>, print: impl FnMut(&mut Self, T)) {
        self.write("(");
        self.separated(items, "| ", print);
        self.write(")");
    }

    fn attempt(&mut self, body: &Tree, catches: &[Case], finalizer: &Tree) {
        self.write("try ");
        self.as_block(body);
        if !catches.is_empty() {
            self.write(" catch ");
            self.braced(catches, "", Self::case);
        }
        if !finalizer.is_empty() {
            self.after(" finally ", finalizer);
        }
    }

    fn case(&mut self, Case { pattern, guard, body }: &Case) {
        self.new_line(Some(pattern.span));
        self.write("case ");
        self.pattern(pattern);
        if !guard.is_empty() {
            self.after(" if ", guard);
        }
        self.after(" => ", body);
    }

    fn pattern(&mut self, pattern: &Pattern) {
        match &*pattern.kind {
            PatternKind::Wildcard => self.write("_"),
            PatternKind::Rest => self.write("(_)*"),
            PatternKind::Typed { tested, .. } => self.write(format_args!("(_: {})", names::of_type(*tested))),
            PatternKind::Value(value) => self.tree(value),
            PatternKind::Alternatives(options) => self.alternatives(options, Self::pattern),
            PatternKind::Bind(variable, inner) => {
                self.write(format_args!("({} @ ", names::term(*variable)));
                self.pattern(inner);
                self.write(")");
            }
            PatternKind::Constructor { class, args, .. } => {
                self.write(names::term(*class));
                self.list(["(", ")"], args, Self::pattern);
            }
            PatternKind::Extractor { call, args, .. } => {
                self.tree(call);
                self.list([" <unapply> (", ")"], args, Self::pattern);
            }
        }
    }

    fn function(&mut self, params: &[Sym], body: &Tree) {
        self.write("(");
        self.params(params);
        self.after(" => ", body);
        self.write(")");
    }

    fn array(&mut self, element: Type, items: &[Tree]) {
        self.write("Array");
        self.types(&[element]);
        self.list(["{", "}"], items, Self::tree);
    }

    fn dynamic(&mut self, Dynamic { bootstrap, args }: &Dynamic) {
        match bootstrap {
            Bootstrap::Lambda(_) => self.list(["$anonfun(", ")"], args, Self::tree),
            Bootstrap::Symbol(name) => {
                self.write(format_args!("<apply-dynamic>(apply#apply, (bootstrap, \"{}\"))", escaped(name)));
            }
            Bootstrap::StructuralCall(_) => self.write("<apply-dynamic>(apply#<none>, (bootstrap, classOf[]))"),
        }
    }

    fn label(&mut self, label: Sym, params: &[Sym], body: &Tree) {
        self.write(names::term(label));
        self.params(params);
        self.as_block(body);
    }
}

fn escaped(text: &str) -> String {
    let escape = |letter: char| match letter {
        '\u{8}' => "\\b".to_owned(),
        '\u{c}' => "\\f".to_owned(),
        '\t' | '\n' | '\r' | '"' | '\'' | '\\' => letter.escape_default().to_string(),
        _ if letter.is_control() => format!("\\u{:04X}", u32::from(letter)),
        _ => letter.to_string(),
    };
    text.chars().map(escape).collect()
}
