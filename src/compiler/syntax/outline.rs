//! What a block's top-level statements define and mention, for those who arrange blocks into a source.
//!
//! It is read from the tokens alone, so code that [`parse`](super::parse) rejects or declines still has an outline.

use std::ops::Range;

use super::ast::{Modifiers, Selector};
use super::token::{Gap, Kind, Token, same_depth};
use super::{imports, skeleton};
use crate::compiler::Target;
use crate::compiler::diagnostic::Result;
use crate::compiler::name::Name;

/// Ranges are in bytes.
#[derive(Clone, Debug, Default)]
pub struct Outline {
    pub items: Vec<Item>,
    /// Method bodies, at any depth, that are wholly `...`, `…` or `{ … }`.
    pub elided_bodies: Vec<Range<usize>>,
    /// Whether `...` or `…` stands anywhere else.
    pub has_other_elision: bool,
}

#[derive(Clone, Debug)]
pub struct Item {
    /// With its annotations and modifiers.
    pub range: Range<usize>,
    pub kind: ItemKind,
    pub modifiers: Modifiers,
    pub defines: Vec<Name>,

    /// From after the name to the `=` or the body: parameters, parents and the declared type.
    pub signature: Range<usize>,
    /// A `def`, `val`, `var` or `type` with no right-hand side.
    pub is_bodiless: bool,
    /// Every name that does not follow a dot.
    pub mentions: Vec<Name>,
    pub imports: Vec<ImportClause>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ItemKind {
    /// A package clause, a packaging or a package object.
    Package,
    Import,
    /// A class or a trait.
    Class,
    Object,
    /// A `val` or a `var`.
    Val,
    /// Also an `extension`, an `export` and an alias `given`. An anonymous given defines no name here.
    Def,
    Type,
    /// An expression with `=>` outside its brackets, as a function literal has.
    Function,
    Expr,
}

#[derive(Clone, Debug)]
pub struct ImportClause {
    pub qualifier: Range<usize>,
    pub selectors: Vec<Selector>,
    pub has_wildcard: bool,
    /// Each `given` selector, with its type if it has one.
    pub givens: Vec<Range<usize>>,
}

/// Fails only on bad tokens, unpaired brackets and input past a limit.
pub fn outline(text: &str, target: &Target) -> Result<Outline> {
    let (tokens, _) = super::tokens(text, 0, target)?;
    let mut starts = skeleton::build(&tokens)?.statement_starts;
    starts.push(tokens.len() - 1);
    let mut outline = Outline::default();
    for pair in starts.windows(2) {
        let last = (pair[0]..pair[1]).rfind(|&index| !tokens[index].is(";")).unwrap_or(pair[0]);
        outline.items.push(item(&tokens, pair[0]..last + 1));
    }
    for index in (0..tokens.len()).filter(|&index| tokens[index].is("...")) {
        match elided_body(&tokens, index) {
            Some(body) => outline.elided_bodies.push(bytes(&tokens, body)),
            None => outline.has_other_elision = true,
        }
    }
    Ok(outline)
}

fn bytes(tokens: &[Token], range: Range<usize>) -> Range<usize> {
    let end = tokens[range.end - 1].span.end as usize;
    end.min(tokens[range.start].span.start as usize)..end
}

fn kind_of(keyword: &Token) -> Option<ItemKind> {
    Some(match keyword.reserved() {
        "package" => ItemKind::Package,
        "import" => ItemKind::Import,
        "class" | "trait" | "enum" => ItemKind::Class,
        "object" => ItemKind::Object,
        "val" | "var" => ItemKind::Val,
        "def" | "extension" | "export" => ItemKind::Def,
        "type" => ItemKind::Type,
        _ => return None,
    })
}

fn item(tokens: &[Token], range: Range<usize>) -> Item {
    let follows_dot = |index: usize| index > 0 && tokens[index - 1].is(".");
    let is_mention =
        |&index: &usize| (tokens[index].is_name() || tokens[index].kind == Kind::Interpolator) && !follows_dot(index);
    let mut item = Item {
        range: bytes(tokens, range.clone()),
        kind: ItemKind::Expr,
        modifiers: Modifiers::empty(),
        defines: Vec::new(),

        signature: 0..0,
        is_bodiless: false,
        mentions: range.clone().filter(is_mention).map(|index| tokens[index].name()).collect(),
        imports: Vec::new(),
    };
    let outer: Vec<usize> = same_depth(tokens, range.start).take_while(|&index| index < range.end).collect();
    let keyword = outer
        .iter()
        .enumerate()
        .find_map(|(at, &index)| Some((at, kind_of(&tokens[index]).filter(|_| !follows_dot(index))?)));
    if let Some((at, kind)) = keyword {
        item.kind = kind;
        item.modifiers = outer[..at].iter().filter_map(|&index| tokens[index].modifier()).collect();
        match kind {
            ItemKind::Import => item.imports = import_clauses(tokens, outer[at] + 1..range.end),
            ItemKind::Package => {}
            _ if tokens[outer[at]].is("export") => {
                let selectors =
                    import_clauses(tokens, outer[at] + 1..range.end).into_iter().flat_map(|clause| clause.selectors);
                item.defines = selectors.filter_map(|selector| selector.visible_as).collect();
            }
            _ if tokens[outer[at]].is("extension") => {
                let members =
                    same_depth(tokens, tokens[range.end - 1].partner + 1).take_while(|&index| index < range.end);
                item.defines =
                    members.filter(|&index| tokens[index].is("def")).map(|index| tokens[index + 1].name()).collect();
                item.modifiers |= Modifiers::EXTENSION;
            }
            _ => describe_definition(&mut item, tokens, &outer[at + 1..], range.end),
        }
    } else if outer.iter().any(|&index| tokens[index].is("=>")) {
        item.kind = ItemKind::Function;
    }
    item
}

/// A malformed import brings in nothing. It is the parser that reports it.
fn import_clauses(tokens: &[Token], range: Range<usize>) -> Vec<ImportClause> {
    let convert = |clause: imports::Clause| ImportClause {
        qualifier: bytes(tokens, clause.qualifier),
        selectors: clause.selectors,
        has_wildcard: clause.has_wildcard,
        givens: clause.givens,
    };
    imports::clauses(tokens, range).into_iter().flatten().map(convert).collect()
}

/// `outer` holds the tokens after the keyword that are in no brackets.
fn describe_definition(item: &mut Item, tokens: &[Token], outer: &[usize], end: usize) {
    let Some(&name) = outer.first() else { return };
    let find = |words: &[&str]| outer.iter().copied().find(|&index| words.contains(&tokens[index].reserved()));
    let body = find(&["="]).or_else(|| find(&["{"]));
    let mut after_name = name + 1;
    if item.kind == ItemKind::Val {
        after_name = find(&[":", "="]).unwrap_or(end);
        item.defines = pattern_variables(&tokens[name..after_name]);
    } else {
        item.defines.extend(Some(tokens[name].name()).filter(|name| !name.is_empty()));
    }
    item.signature = bytes(tokens, after_name..body.unwrap_or(end));
    item.is_bodiless = body.is_none() && !matches!(item.kind, ItemKind::Class | ItemKind::Object);
}

fn pattern_variables(pattern: &[Token]) -> Vec<Name> {
    if pattern.iter().step_by(2).all(Token::is_name) && pattern.iter().skip(1).step_by(2).all(|token| token.is(",")) {
        return pattern.iter().step_by(2).map(Token::name).collect();
    }
    let binds = |&index: &usize| {
        let before = index.checked_sub(1).map_or("", |before| pattern[before].reserved());
        let after = pattern.get(index + 1).map_or("", Token::reserved);
        after == "@"
            || pattern[index].is_variable() && !matches!(before, "." | ":" | "[") && !matches!(after, "." | "(")
    };
    (0..pattern.len()).filter(binds).map(|index| pattern[index].name()).collect()
}

/// The tokens of the method body that consists of the `...` at `index`.
fn elided_body(tokens: &[Token], index: usize) -> Option<Range<usize>> {
    let has_braces = tokens[index.checked_sub(1)?].is("{") && tokens[index + 1].is("}");
    let body = if has_braces { index - 1..index + 2 } else { index..index + 1 };
    let next = &tokens[body.end];
    let is_whole = next.is_closer()
        || next.is(";")
        || next.kind == Kind::EndOfFile
        || next.gap != Gap::SameLine && next.can_begin_statement();
    let has_equals = tokens[body.start.checked_sub(1)?].is("=");
    let mut before = body.start - usize::from(has_equals);
    let mut has_result_type = false;
    loop {
        let token = &tokens[before.checked_sub(1)?];
        if token.is("def") {
            // A result type inferred from a stand-in body would be invented.
            let is_declared = if has_equals { has_result_type } else { has_braces && !tokens[before].is("this") };
            return (is_whole && is_declared).then_some(body);
        }
        has_result_type |= token.is(":");
        let is_in_signature = token.is_name()
            || matches!(token.reserved(), ")" | "]" | ":" | "." | "=>" | "with" | "#" | "this" | "type");
        before = is_in_signature.then_some(token.partner)?;
    }
}
