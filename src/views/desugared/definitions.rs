//! Statements: values, methods, types and imports.

use super::Printer;
use super::enums::is_enum_case;
use super::literals::literal;
use super::names::{Scope, colon_after, spell};
use super::text::Text;
use crate::compiler::name::Name;
use crate::compiler::symbols::{Annotation, AnnotationArg, Flags, Sym};
use crate::compiler::tree::{DefDef, Import, Tree, TreeKind};
use crate::compiler::types::{Type, TypeKind};

const MODIFIERS: [(Flags, &str); 10] = [
    (Flags::ABSTRACT_OVERRIDE, "abstract override "),
    (Flags::OVERRIDE, "override "),
    (Flags::IMPLICIT, "implicit "),
    (Flags::FINAL, "final "),
    (Flags::SEALED, "sealed "),
    (Flags::LAZY, "lazy "),
    (Flags::OPEN, "open "),
    (Flags::TRANSPARENT, "transparent "),
    (Flags::INLINE, "inline "),
    (Flags::OPAQUE, "opaque "),
];

impl Printer<'_> {
    /// An import stays in scope until the caller's scope ends.
    pub(super) fn statements<'t>(&mut self, trees: impl IntoIterator<Item = &'t Tree>) -> Vec<Text> {
        let mut printed: Vec<Text> = Vec::new();
        for tree in trees.into_iter().filter(|tree| is_written(tree)) {
            let statement = self.statement(tree);
            // Without a semicolon, a block would be an argument of what comes before it.
            if let Some(previous) = printed.pop_if(|_| statement.begins_with("{")) {
                printed.push(previous + ";");
            }
            printed.push(statement);
        }
        printed
    }

    fn statement(&mut self, tree: &Tree) -> Text {
        let (text, sym) = match &*tree.kind {
            TreeKind::Import(import) => return self.text("import ", tree.span) + self.import(import),
            TreeKind::ClassDef(class, body) => {
                return (self.text("", tree.span) + self.class(*class, body)).defining(class.full_name("."), None);
            }
            TreeKind::ValDef(sym, value) => (self.value(*sym, value), *sym),
            TreeKind::DefDef(method) => (self.method(method), method.sym),
            TreeKind::TypeDef(sym) => {
                let definition = self.type_definition(*sym).unwrap_or_else(|| spell(sym.name()));
                (format!("{}type {definition}", self.modifiers(*sym)).into(), *sym)
            }
            _ => return self.expression(tree),
        };
        let text = self.text("", tree.span) + text;
        if sym.is_local() { text } else { text.defining(sym.owner().full_name("."), Some(sym.name().to_string())) }
    }

    fn import(&mut self, import: &Import) -> Text {
        let Import { qualifier, selectors, has_wildcard } = import;
        let written = selectors.iter().map(|selector| match selector.visible_as {
            Some(same) if same == selector.name => spell(same),
            alias => {
                format!("{} {} {}", spell(selector.name), self.notation.rename, alias.map_or("_".to_owned(), spell))
            }
        });
        let written = written
            .chain(has_wildcard.then(|| self.notation.wildcard_import.to_owned()))
            .collect::<Vec<_>>()
            .join(", ");
        let written = if written.is_empty() { "given".to_owned() } else { written };
        let path = self.operand(qualifier);
        self.scopes.push(Scope::Import {
            prefix: qualifier.prefix(),
            selectors: selectors.clone(),
            has_wildcard: *has_wildcard,
        });
        path + if written.contains(' ') { format!(".{{{written}}}") } else { format!(".{written}") }
    }

    pub(super) fn annotations(&mut self, sym: Sym) -> String {
        sym.annotations().iter().filter_map(|annotation| self.annotation(annotation)).collect()
    }

    /// Only simple arguments are remembered, so an annotation with others is left out.
    fn annotation(&mut self, annotation: &Annotation) -> Option<String> {
        let mut argument = |arg: &AnnotationArg| match *arg {
            AnnotationArg::Constant(value) => Some(literal(value)),
            AnnotationArg::ClassOf(ty) => Some(format!("classOf[{}]", self.ty(ty)?)),
            AnnotationArg::Reference(sym) => self.path_to(sym.own_prefix(), sym),
            AnnotationArg::Other => None,
        };
        let args = annotation.args.iter().map(&mut argument).collect::<Option<Vec<_>>>()?.join(", ");
        let class = self.ty(annotation.ty)?;
        Some(if args.is_empty() { format!("@{class} ") } else { format!("@{class}({args}) ") })
    }

    pub(super) fn modifiers(&mut self, sym: Sym) -> String {
        // A class parameter's annotations are printed with the parameter.
        let annotations = if sym.is(Flags::PARAM_ACCESSOR) { String::new() } else { self.annotations(sym) };
        let mut flags = sym.flags();
        flags.remove(if sym.is(Flags::ABSTRACT_OVERRIDE) { Flags::OVERRIDE } else { Flags::empty() });
        flags.remove(if sym.is_local() && !sym.is_class() { Flags::FINAL } else { Flags::empty() });
        flags.remove(if sym.is(Flags::GIVEN) { Flags::IMPLICIT | Flags::FINAL | Flags::LAZY } else { Flags::empty() });
        let words: String = MODIFIERS.iter().filter(|(flag, _)| flags.contains(*flag)).map(|(_, word)| *word).collect();
        format!("{annotations}{}{words}", access(sym))
    }

    fn value(&mut self, sym: Sym, value: &Tree) -> Text {
        let name = spell(sym.name());
        let head = format!("{}{} {name}", self.modifiers(sym), keyword(sym));
        let head = Text::from(self.with_type(head, sym));
        match value.is_empty() {
            _ if sym.is(Flags::DEFAULT_INIT) => head + " = _",
            true => head,
            false => (head + " =").followed_by(self.expression(value)),
        }
    }

    /// `final val n = 1` would stop being a constant if it had a type.
    fn with_type(&mut self, head: String, sym: Sym) -> String {
        let ty = sym.info().final_result();
        let written = match ty.kind() {
            _ if sym.is(Flags::GIVEN) => self.simple_type(ty),
            _ if !sym.is(Flags::INFERRED | Flags::SYNTHETIC) => Some(self.required_type(ty)),
            TypeKind::Constant(_) => None,
            _ => self.ty(ty),
        };
        written.map_or(head.clone(), |ty| format!("{head}{}{ty}", colon_after(&head)))
    }

    fn method(&mut self, method: &DefDef) -> Text {
        let DefDef { sym, params, body } = method;
        let name = if sym.is_constructor() { "this".to_owned() } else { spell(sym.name()) };
        let modifiers = self.modifiers(*sym);
        let locals = type_clauses(sym.info()).into_iter().flatten().chain(params.iter().flatten()).copied().collect();
        self.within(Scope::Locals(locals), |this| {
            let head = format!(
                "{modifiers}{} {name}{}",
                if sym.is(Flags::GIVEN) { "given" } else { "def" },
                this.type_params(sym.type_params())
            );
            let head = match params.is_empty() {
                true => Text::from(this.with_type(head, *sym)),
                false if sym.is_constructor() => Text::from(head) + this.param_lists(method, |_| String::new()),
                false => {
                    Text::from(head) + this.param_lists(method, |_| String::new()) + this.with_type(String::new(), *sym)
                }
            };
            if body.is_empty() { head } else { (head + " =").followed_by(this.expression(body)) }
        })
    }

    /// `prefix` gives what stands before a parameter's name.
    pub(super) fn param_lists(&mut self, method: &DefDef, prefix: impl Fn(Name) -> String) -> Text {
        let (mut text, mut position) = (Text::default(), 0);
        for (list, later) in method.params.iter().zip(type_clauses(method.sym.info()).into_iter().skip(1)) {
            if list.is_empty() && method.sym.owner().is(Flags::GIVEN) && method.sym.is_constructor() {
                continue;
            }
            let opener = match list.first() {
                Some(first) if first.is(Flags::GIVEN) => "(using ",
                Some(first) if first.is(Flags::IMPLICIT) => "(implicit ",
                _ => "(",
            };
            let params = list.iter().map(|&param| {
                position += 1;
                let inline = if param.is(Flags::INLINE) { "inline " } else { "" };
                let head =
                    format!("{}{inline}{}{}", self.annotations(param), prefix(param.name()), spell(param.name()));
                let declaration =
                    Text::from(format!("{head}{}{}", colon_after(&head), self.required_type(param.info())));
                match self.default_argument(method.sym, position).filter(|_| param.is(Flags::DEFAULT)) {
                    Some(default) => declaration + " = " + self.expression(default),
                    None => declaration,
                }
            });
            text = text + Text::list(opener, params.collect(), ")");
            text = text + self.type_params(later);
        }
        text
    }
}

impl<'u> Printer<'u> {
    fn default_argument(&self, method: Sym, position: usize) -> Option<&'u Tree> {
        let (owner, stem) = match method.is_constructor() {
            true => (method.owner().companion()?, "$lessinit$greater"),
            false => (method.owner(), method.name().as_str()),
        };
        self.defaults.get(&(owner, Name::from(format!("{stem}$default${position}")))).copied()
    }
}

fn keyword(value: Sym) -> &'static str {
    match value.flags() {
        flags if flags.contains(Flags::GIVEN) => "given",
        flags if flags.contains(Flags::MUTABLE) => "var",
        _ => "val",
    }
}

/// The type parameters that follow each number of parameter lists, from none on.
fn type_clauses(signature: Type) -> Vec<&'static [Sym]> {
    let mut clauses = vec![&[][..]];
    for layer in std::iter::successors(Some(signature), |ty| ty.is_method().then(|| ty.result())) {
        match (layer.kind(), clauses.last_mut()) {
            (TypeKind::Poly { params, .. }, Some(last)) => *last = params,
            (TypeKind::Method { .. }, _) => clauses.push(&[]),
            _ => {}
        }
    }
    clauses
}

/// Whether a statement stands for something that the author wrote.
fn is_written(tree: &Tree) -> bool {
    match &*tree.kind {
        TreeKind::Empty => false,
        _ if tree.defined().is_some_and(is_enum_case) => false,
        TreeKind::ValDef(sym, _) => !sym.is(Flags::PARAM_ACCESSOR) && sym.name() != "$values",
        // A given with a body is printed as its class.
        TreeKind::DefDef(DefDef { sym, .. })
            if sym.is(Flags::GIVEN)
                && sym
                    .info()
                    .final_result()
                    .class()
                    .is_some_and(|class| class.is(Flags::GIVEN) && class.name() == sym.name()) =>
        {
            false
        }
        TreeKind::DefDef(DefDef { sym, .. }) => {
            !(sym.is(Flags::SYNTHETIC | Flags::DEFAULT) && !sym.is(Flags::EXPORTED)
                || sym.is_primary_constructor()
                || sym.is(Flags::ACCESSOR)
                || is_bean_accessor(*sym))
        }
        TreeKind::ClassDef(class, body) => !class.is(Flags::SYNTHETIC) || body.iter().any(is_written),
        _ => true,
    }
}

/// Such a method stands where its variable does.
fn is_bean_accessor(method: Sym) -> bool {
    let property = ["get", "set", "is"].iter().find_map(|verb| method.name().as_str().strip_prefix(verb));
    let Some((first, rest)) = property.filter(|_| method.owner().is_class()).and_then(|name| name.split_at_checked(1))
    else {
        return false;
    };
    method.owner().term(first.to_lowercase() + rest).is_some_and(|variable| variable.span() == method.span())
}

pub(super) fn access(sym: Sym) -> String {
    let keyword = match sym.within() {
        _ if sym.is_local() => return String::new(),
        _ if sym.is(Flags::PROTECTED) => "protected",
        None if !sym.is(Flags::PRIVATE) => return String::new(),
        _ => "private",
    };
    match sym.within() {
        Some(within) => format!("{keyword}[{}] ", spell(within.name())),
        None if sym.is(Flags::THIS_ONLY) => format!("{keyword}[this] "),
        None => format!("{keyword} "),
    }
}
