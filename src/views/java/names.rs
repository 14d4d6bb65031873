//! What classes and variables are called in the text.

use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::types::{Base, Type};
use crate::classfile::ClassFile;
use crate::views::roles::Program;
use crate::views::unreadable;

/// The short names of one compilation unit. The first class to ask for a name gets it, and others are written in full.
pub struct Imports<'a> {
    pub package: &'a str,
    owners: FxHashMap<&'a str, &'a str>,
    /// The outer class and the simple name of a library's member classes, which Java knows only by those.
    nested: FxHashMap<&'a str, (&'a str, &'a str)>,
}

pub fn package_of(class: &str) -> &str {
    class.rsplit_once('/').map_or("", |(package, _)| package)
}

pub fn simple_name(class: &str) -> &str {
    class.rsplit_once('/').map_or(class, |(_, name)| name)
}

impl<'a> Imports<'a> {
    pub fn new(classes: &'a [ClassFile<'a>], program: &Program) -> anyhow::Result<Self> {
        let package = classes.first().map_or("", |class| package_of(class.name()));
        let mut owners: FxHashMap<_, _> =
            classes.iter().map(|class| (simple_name(class.name()), class.name())).collect();
        let is_foreign = |class: &str| package_of(class) != package && program.class(class).is_none();
        let mut nested = FxHashMap::default();
        for class in classes {
            let rows = class.attributes().inner_classes().map_err(|cause| unreadable(class.name(), cause))?;
            for row in rows.into_iter().filter(|row| is_foreign(row.class)) {
                let can_qualify = |outer: &&str| outer.len() < row.class.len() && !is_keyword(simple_name(outer));
                let member = row.outer.filter(can_qualify).zip(row.simple_name);
                nested.extend(member.map(|member| (row.class, member)));
                // An inherited member class hides an import: `Mirror.Product` has a `Product` in scope already.
                let mut parents = class.super_name().into_iter().chain(class.interfaces());
                if let Some((outer, name)) = member
                    && parents.any(|parent| parent.starts_with(outer))
                {
                    owners.entry(name).or_insert(row.class);
                }
            }
        }
        Ok(Imports { package, owners, nested })
    }

    pub fn write_class(&mut self, class: &'a str, text: &mut String) {
        if let Some(&(outer, name)) = self.nested.get(class) {
            self.write_class(outer, text);
            text.extend([".", name]);
        } else if *self.owners.entry(simple_name(class)).or_insert(class) == class {
            text.push_str(simple_name(class));
        } else {
            text.push_str(&class.replace('/', "."));
        }
    }

    pub fn write(&mut self, of: Type<'a>, text: &mut String) {
        match of.base {
            Base::Primitive(primitive) => text.push_str(primitive.keyword()),
            Base::Class(class) => self.write_class(class, text),
            Base::Null => text.push_str("Object"),
        }
        (0..of.dimensions).for_each(|_| text.push_str("[]"));
    }

    /// The classes that need an import, in order.
    pub fn needed(&self) -> Vec<String> {
        let top_level = self.owners.values().filter(|class| !self.nested.contains_key(*class));
        let foreign = top_level.filter(|class| ![self.package, "java/lang", ""].contains(&package_of(class)));
        let mut needed: Vec<_> = foreign.map(|class| class.replace('/', ".")).collect();
        needed.sort_unstable();
        needed
    }
}

/// A name for a variable that the source does not name.
pub fn invent(of: Type) -> String {
    let word = match of.base {
        _ if of.dimensions > 0 => "array",
        Base::Primitive(primitive) => &primitive.keyword()[..1],
        Base::Class("scala/collection/immutable/$colon$colon") => "cons",
        Base::Class("java/lang/Object") | Base::Null => "obj",
        Base::Class(class) if class.ends_with("Exception") || class.ends_with("/Throwable") => "ex",
        Base::Class(class) => {
            let mut parts = simple_name(class).rsplit('$');
            parts.find(|part| part.starts_with(char::is_uppercase)).unwrap_or("obj")
        }
    };
    let mut letters = word.trim_end_matches(char::is_numeric).chars();
    letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect()
}

/// The words that Java reserves and a Scala variable may be called.
pub fn is_keyword(name: &str) -> bool {
    const KEYWORDS: &str = "_ abstract assert boolean break byte case catch char class const continue default do \
        double else enum extends false final finally float for goto if implements import instanceof int interface long \
        native new null package private protected public return short static strictfp super switch synchronized this \
        throw throws transient true try void volatile while";
    static SET: LazyLock<FxHashSet<&str>> = LazyLock::new(|| KEYWORDS.split(' ').collect());
    SET.contains(name)
}
