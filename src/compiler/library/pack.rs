//! Makes the embedded archives. `cargo run --example pack-signatures` is the command.
//!
//! A Scala class is kept as its pickle, or as its TASTy less the code. A Java class is written again with no code and nothing private.

use std::collections::BTreeMap;

use anyhow::{Context, Result};

use super::entry::Entry;
use super::{archive, tasty};
use crate::classfile::write::{Attribute, ClassDefinition, MemberDefinition};
use crate::classfile::{Access, ClassFile, Jar, Member};

/// Classes in these packages, and in those below them, are embedded, with whatever their signatures mention.
const EMBEDDED: [&str; 4] = ["java/", "javax/", "org/w3c/", "org/xml/"];
/// That of Java 8, since no attribute that is kept is newer.
const MAJOR_VERSION: u16 = 52;
const API: Access = Access::PUBLIC.union(Access::PROTECTED);

/// Packs a jar of the Scala library.
pub fn scala_library(jar: &[u8]) -> Result<Vec<u8>> {
    let mut entries = BTreeMap::new();
    let jar = Jar::open(jar)?;
    for name in jar.paths()?.iter().filter_map(|path| Entry::name_at(path)) {
        let signatures = match Entry::read(&jar, name)? {
            Some(Entry::Pickle(pickle)) => pickle.to_vec(),
            Some(Entry::Tasty(file)) => tasty::strip(file).with_context(|| format!("{name}.tasty is corrupt"))?,
            Some(Entry::Java(class)) => strip(class, |_| true)?,
            None => continue,
        };
        entries.insert(name.to_owned(), signatures);
    }
    Ok(archive::write(&entries))
}

/// Packs the JDK's `.jmod` files: the embedded classes, and only the names of the other public ones.
pub fn jdk(modules: &[Vec<u8>]) -> Result<Vec<u8>> {
    let mut classes = BTreeMap::new();
    for module in modules {
        let jar = Jar::open(module.strip_prefix(b"JM\x01\x00").context("not a .jmod file")?)?;
        for path in jar.paths()? {
            if let Some(name) = path.strip_prefix("classes/").and_then(|path| path.strip_suffix(".class")) {
                classes.insert(name.to_owned(), jar.read(&path)?.unwrap_or_default());
            }
        }
    }
    classes.remove("module-info");

    let mut entries = BTreeMap::<String, Vec<u8>>::new();
    let mut wanted = Vec::new();
    for (name, bytes) in &classes {
        let (package, simple_name) = name.split_at(name.rfind('/').map_or(0, |slash| slash + 1));
        if simple_name.contains('$') || !ClassFile::parse(bytes)?.access.contains(Access::PUBLIC) {
            continue;
        }
        match EMBEDDED.iter().any(|root| package.starts_with(root)) {
            true => wanted.push(name.clone()),
            false => entries.entry(package.to_owned()).or_default().extend(format!("{simple_name} ").bytes()),
        }
    }
    let mut packed = BTreeMap::new();
    while let Some(name) = wanted.pop() {
        if let Some(bytes) = classes.remove(&name) {
            let class = ClassFile::parse(&bytes)?;
            wanted.extend(mentions(&class)?.into_iter().chain(relatives(&class)?));
            packed.insert(name, bytes);
        }
    }
    for (name, bytes) in &packed {
        entries.insert(name.clone(), strip(bytes, |nested| packed.contains_key(nested))?);
    }
    Ok(archive::write(&entries))
}

/// What may be the name of a class in the signatures of the API.
fn mentions(class: &ClassFile) -> Result<Vec<String>> {
    let mut texts = Vec::from_iter(class.attributes().signature()?);
    let mut names: Vec<_> = class.super_name().into_iter().chain(class.interfaces()).collect();
    for member in class.fields().chain(class.methods()).filter(is_kept) {
        texts.extend(member.attributes.signature()?.into_iter().chain([member.descriptor]));
        names.extend(member.attributes.exceptions()?);
    }
    let pieces = texts.into_iter().flat_map(|text| text.split([';', '<']));
    names.extend(pieces.filter_map(|piece| Some(piece.split_once('L')?.1)));
    Ok(names.into_iter().map(str::to_owned).collect())
}

/// The class around this one, and the classes inside it that are part of the API.
fn relatives(class: &ClassFile) -> Result<Vec<String>> {
    let rows = class.attributes().inner_classes()?;
    let outer = rows.iter().find(|row| row.class == class.name()).and_then(|row| row.outer);
    let members = rows.iter().filter(|row| row.outer == Some(class.name()) && row.access.intersects(API));
    Ok(members.map(|row| row.class).chain(outer).map(str::to_owned).collect())
}

/// An abstract method that is no part of the API still prevents a subclass.
fn is_kept(member: &Member) -> bool {
    member.access.intersects(API | Access::ABSTRACT) && !member.access.contains(Access::SYNTHETIC)
}

fn strip(bytes: &[u8], is_packed: impl Fn(&str) -> bool) -> Result<Vec<u8>> {
    let class = ClassFile::parse(bytes)?;
    let fields: Vec<_> = class.fields().filter(is_kept).map(strip_member).collect::<Result<_>>()?;
    let methods: Vec<_> = class.methods().filter(is_kept).map(strip_member).collect::<Result<_>>()?;
    let mut nested = class.attributes().inner_classes()?;
    nested.retain(|row| row.outer.is_some() && is_packed(row.class));
    let definition = ClassDefinition {
        major_version: MAJOR_VERSION,
        access: class.access,
        name: class.name(),
        super_name: class.super_name(),
        interfaces: class.interfaces().collect(),
        fields,
        methods,
        signature: class.attributes().signature()?,
        bootstraps: Vec::new(),
        attributes: vec![Attribute::InnerClasses(nested)],
    };
    Ok(definition.write(&|class, _| class)?)
}

fn strip_member(member: Member<'_>) -> Result<MemberDefinition<'_>> {
    let Member { access, name, descriptor, attributes } = member;
    let attributes = [
        attributes.signature()?.map(Attribute::Signature),
        attributes.constant_value()?.map(Attribute::ConstantValue),
        Some(Attribute::Exceptions(attributes.exceptions()?)),
    ];
    Ok(MemberDefinition {
        access,
        name,
        descriptor,
        body: None,
        attributes: attributes.into_iter().flatten().collect(),
    })
}
