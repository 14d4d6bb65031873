//! Cuts a block into its top-level statements.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashSet;

use crate::book::guard::guarded;
use crate::book::mapped::{Mapped, line_start};
use crate::book::snippet::words;
use crate::compiler::name::Name;
use crate::compiler::syntax::ast::{Modifiers, Selector};
use crate::compiler::syntax::outline::{self, ImportClause, ItemKind};
use crate::compiler::{Diagnostic, Target};
use crate::views::ELIDED;

pub const ELISION: &str = "it leaves out code with `...`";

const DEFINING: [&str; 10] = ["class", "trait", "enum", "object", "given", "type", "val", "var", "def", "import"];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    /// A class or a trait that Scala allows at the top level.
    Class,
    Object,
    /// One that cannot stand there itself: an implicit class or object, or the companion of an opaque type.
    Nested,
    Type,
    /// A `val`, a `var` or a `def`.
    Value,
    #[default]
    Statement,
    /// A package, or other text that is compiled as a file of its own.
    File,
    Import,
    /// The `_` of an import, which brings all but the `hidden` names.
    Wildcard {
        qualifier: String,
        hidden: Vec<String>,
        /// Such as `_`, `given` or `_, given Ordering[?]`.
        selectors: String,
    },
}

impl Kind {
    pub fn is_top_level(&self) -> bool {
        matches!(self, Self::Class | Self::Object)
    }

    /// Whether it needs a wrapper.
    pub fn is_loose(&self) -> bool {
        matches!(self, Self::Nested | Self::Type | Self::Value | Self::Statement)
    }

    pub fn is_import(&self) -> bool {
        matches!(self, Self::Import | Self::Wildcard { .. })
    }
}

#[derive(Debug, Default)]
pub struct Item {
    pub code: Mapped,
    pub kind: Kind,
    pub names: Vec<String>,
    /// All names that it may take from its surroundings, and some more.
    pub mentions: Vec<String>,
    pub is_sealed: bool,
    /// Whether a block can use it without mentioning it, as with an implicit or an extension method.
    is_implicit: bool,
    is_private: bool,
    /// The type that an implicit is declared with, without white space.
    pub implicit_type: Option<String>,
    /// An import statement has one for each selector, since later blocks can replace them one by one.
    parts: Vec<Rc<Item>>,
}

#[derive(Default)]
pub struct Items {
    pub code: Mapped,
    pub list: Vec<Rc<Item>>,
    pub has_bare_signature: bool,
}

pub enum Reading {
    Items(Items),
    Elision,
    Unparsed(Diagnostic),
}

pub fn read(code: &Mapped, target: &Target) -> Reading {
    let outline = match guarded(|| outline::outline(code.text(), target).map_err(|error| vec![error])) {
        Ok(outline) if outline.has_other_elision => return Reading::Elision,
        Ok(outline) => outline,

        Err(mut errors) => return Reading::Unparsed(errors.swap_remove(0)),
    };
    let cut = |range| with_stand_in_bodies(code, range, &outline.elided_bodies);
    let opaque = outline.items.iter().filter(|item| item.modifiers.contains(Modifiers::OPAQUE));
    let opaque_types: Vec<Name> = opaque.flat_map(|item| item.defines.clone()).collect();
    let list = outline
        .items
        .iter()
        .map(|it| Rc::new(Item::new(it, &opaque_types, code, cut(with_indentation(code.text(), &it.range)))));
    let is_bare = |item: &outline::Item| item.is_bodiless && item.kind != ItemKind::Type;
    let has_bare_signature = outline.items.iter().any(is_bare);
    Reading::Items(Items { code: cut(0..code.text().len()), list: list.collect(), has_bare_signature })
}

/// Whether a line or a comment is nothing but dots, which explains why a block does not compile.
pub fn hints_at_elision(text: &str) -> bool {
    let parts =
        text.lines().flat_map(|line| line.split("//")).flat_map(|it| it.split("/*")).flat_map(|it| it.split("*/"));
    parts.map(str::trim).any(|part| matches!(part, "..." | "…"))
}

fn with_indentation(text: &str, range: &Range<usize>) -> Range<usize> {
    let start = text[..range.start].trim_end_matches([' ', '\t']).len();
    if start == 0 || text[..start].ends_with('\n') { line_start(text, start)..range.end } else { range.clone() }
}

/// Gives each elided body one that compiles, and that the views know and show as `…`.
fn with_stand_in_bodies(code: &Mapped, range: Range<usize>, elided: &[Range<usize>]) -> Mapped {
    let (mut cut, mut copied) = (Mapped::default(), range.start);
    for body in elided.iter().filter(|body| range.contains(&body.start)) {
        cut.push_slice(code, copied..body.start);
        cut.push_ours(&format!(" {{ throw new _root_.java.lang.Error(\"{ELIDED}\") }}"));
        copied = body.end;
    }
    cut.push_slice(code, copied..range.end);
    cut
}

impl Item {
    fn new(outlined: &outline::Item, opaque_types: &[Name], block: &Mapped, code: Mapped) -> Self {
        let is_implicit = outlined.modifiers.intersects(Modifiers::IMPLICIT | Modifiers::GIVEN);
        let kind = match outlined.kind {
            ItemKind::Class | ItemKind::Object if is_implicit => Kind::Nested,
            ItemKind::Object if outlined.defines.iter().any(|name| opaque_types.contains(name)) => Kind::Nested,
            ItemKind::Class => Kind::Class,
            ItemKind::Object => Kind::Object,
            ItemKind::Type => Kind::Type,
            ItemKind::Val | ItemKind::Def => Kind::Value,
            ItemKind::Function | ItemKind::Expr => Kind::Statement,
            ItemKind::Package => Kind::File,
            ItemKind::Import => Kind::Import,
        };
        let mut mentions: Vec<String> = outlined.mentions.iter().copied().map(Name::decode).collect();
        mentions.sort_unstable();
        mentions.dedup();
        let is_export_of_all = outlined.kind == ItemKind::Def && outlined.defines.is_empty();
        let signature = &block.text()[outlined.signature.clone()];
        Self {
            code: if outlined.kind == ItemKind::Function { in_braces(&code) } else { code },
            kind,
            names: outlined.defines.iter().copied().map(Name::decode).collect(),
            mentions,
            is_sealed: outlined.modifiers.contains(Modifiers::SEALED),
            is_implicit: is_implicit || outlined.modifiers.contains(Modifiers::EXTENSION) || is_export_of_all,
            is_private: outlined.modifiers.intersects(Modifiers::PRIVATE | Modifiers::PROTECTED),
            implicit_type: (is_implicit && outlined.kind != ItemKind::Class)
                .then(|| declared_type(signature, outlined.modifiers))
                .flatten(),
            parts: outlined.imports.iter().flat_map(|clause| import_parts(clause, block.text())).map(Rc::new).collect(),
        }
    }

    pub fn is_ambient(&self) -> bool {
        self.is_implicit || self.kind.is_import()
    }

    /// Whether its names are members of a wrapper that others can import.
    pub fn is_exported(&self) -> bool {
        self.kind.is_loose() && !self.is_private
    }

    /// Whether the types of other definitions can depend on it. An object has its own type, and may hold classes.
    pub fn defines_type(&self) -> bool {
        matches!(self.kind, Kind::Class | Kind::Object | Kind::Nested | Kind::Type)
    }

    /// Whether it, or a class within it, has `parent` among its parents.
    pub fn extends(&self, parent: &str) -> bool {
        let text = self.code.text();
        words(text)
            .zip(words(text).skip(1))
            .any(|(before, word)| word == parent && matches!(before, "extends" | "with" | "new"))
    }
}

/// At the start of a wrapper, `x => x + 1` would name the wrapper's `this`.
fn in_braces(function: &Mapped) -> Mapped {
    let mut code = Mapped::default();
    code.push_ours("{\n");
    code.push(function);
    code.push_ours("\n}");
    code
}

fn declared_type(signature: &str, modifiers: Modifiers) -> Option<String> {
    let signature: String = signature.split_whitespace().collect();
    let plain = signature.strip_prefix(':').or(signature.strip_prefix("extends")).map(str::to_owned);
    let has_type = modifiers.contains(Modifiers::GIVEN) || signature.contains("):") || signature.contains("]:");
    plain.or(has_type.then_some(signature)).filter(|ty| !ty.is_empty())
}

fn import_parts(clause: &ImportClause, text: &str) -> Vec<Item> {
    let qualifier: String = text[clause.qualifier.clone()].lines().map(str::trim).collect();
    let part = |selector: &str, kind, names| {
        let mut code = Mapped::default();
        code.push_ours(&format!("import {qualifier}.{{{selector}}}"));
        let head = qualifier.split('.').next().unwrap_or_default().trim().trim_matches('`').to_owned();
        let types = words(selector).filter(|_| kind != Kind::Import).map(str::to_owned);
        Item { code, mentions: types.chain([head]).collect(), kind, names, ..Item::default() }
    };
    let written = |name: &String| {
        Some(format!("`{name}`")).filter(|quoted| text.contains(quoted)).unwrap_or_else(|| name.clone())
    };
    let named = |Selector { name, visible_as, .. }: &Selector| {
        let (name, visible) = (name.decode(), (*visible_as)?.decode());
        let selector =
            if name == visible { written(&name) } else { format!("{} => {}", written(&name), written(&visible)) };
        Some(part(&selector, Kind::Import, vec![visible]))
    };
    let hidden = clause.selectors.iter().map(|selector| selector.name.decode()).collect();
    let givens = clause.givens.iter().map(|given| &text[given.clone()]);
    let selectors = clause.has_wildcard.then_some("_").into_iter().chain(givens).collect::<Vec<_>>().join(", ");
    let kind = Kind::Wildcard { qualifier: qualifier.clone(), hidden, selectors: selectors.clone() };
    let wildcard = (!selectors.is_empty()).then(|| part(&selectors, kind, Vec::new()));
    clause.selectors.iter().filter_map(named).chain(wildcard).collect()
}

impl Items {
    pub fn of(list: Vec<Rc<Item>>) -> Self {
        let mut code = Mapped::default();
        for item in &list {
            code.push(&item.code);
            code.push_ours("\n");
        }
        Self { code, list, has_bare_signature: false }
    }

    /// A block that we cannot cut up, taken as one item that defines nothing.
    pub fn opaque(code: &Mapped, kind: Kind) -> Self {
        let mentions = words(code.text()).map(str::to_owned).collect();
        Self::of(vec![Rc::new(Item { code: code.clone(), kind, mentions, ..Item::default() })])
    }

    /// What a block that we cannot read seems to define, going by its lines that are not indented.
    pub fn guessed(code: &Mapped) -> Self {
        let guess = |line: &str| {
            let (keyword, name) = words(line).zip(words(line).skip(1)).find(|(word, _)| DEFINING.contains(word))?;
            let kind = if matches!(keyword, "class" | "trait" | "enum" | "object") { Kind::Class } else { Kind::Value };
            let is_implicit = words(line).any(|word| matches!(word, "implicit" | "given" | "extension" | "import"));
            Some(Rc::new(Item { kind, names: vec![name.to_owned()], is_implicit, ..Item::default() }))
        };
        Self::of(code.text().lines().filter(|line| !line.starts_with([' ', '\t'])).filter_map(guess).collect())
    }

    /// What the block leaves in scope.
    pub fn definitions(&self) -> impl Iterator<Item = &Rc<Item>> {
        self.list.iter().flat_map(|item| match item.kind {
            Kind::Import => item.parts.as_slice(),
            _ if item.names.is_empty() && !item.is_implicit || item.kind.is_loose() && item.is_private => &[],
            _ => std::slice::from_ref(item),
        })
    }

    pub fn defines(&self, name: &str) -> bool {
        self.definitions().flat_map(|item| &item.names).any(|defined| defined == name)
    }

    /// The names that it mentions and does not define.
    pub fn free_names(&self) -> impl Iterator<Item = &str> {
        let defined: FxHashSet<&String> = self.definitions().flat_map(|item| &item.names).collect();
        self.list.iter().flat_map(|item| &item.mentions).filter(move |name| !defined.contains(name)).map(String::as_str)
    }

    pub fn is_whole_file(&self) -> bool {
        self.list.iter().any(|item| item.kind == Kind::File)
    }

    /// Whether the block has an implicit that we cannot name in an import.
    pub fn has_anonymous_implicit(&self) -> bool {
        self.list.iter().any(|item| item.is_implicit && item.names.is_empty())
    }

    /// The members of the block's own wrapper that its top-level classes, and the imports before those, may use.
    pub fn loose_names_that_classes_need(&self) -> impl Iterator<Item = &String> {
        let end = self.list.iter().rposition(|item| item.kind.is_top_level()).map_or(0, |last| last + 1);
        let outside = self.list[..end].iter().filter(|item| !item.kind.is_loose());
        let mentioned: FxHashSet<&String> = outside.flat_map(|item| &item.mentions).collect();
        let loose = self.list.iter().filter(move |item| end > 0 && item.is_exported());
        let names = loose.flat_map(|item| item.names.iter().map(|name| (name, item.is_implicit)));
        names.filter(move |(name, is_implicit)| *is_implicit || mentioned.contains(name)).map(|(name, _)| name)
    }
}
