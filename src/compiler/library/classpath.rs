//! An author's jars.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::entry::Entry;
use crate::classfile::{self, Jar};

/// Cheap to clone, and equal only to its clones.
#[derive(Clone, Default)]
pub struct Classpath(Option<Arc<Jars>>);

struct Jars {
    jars: Vec<Jar<Arc<[u8]>>>,
    /// The first jar that has each class, by its internal name.
    classes: BTreeMap<String, usize>,
}

impl Classpath {
    /// Takes the bytes of each jar.
    pub fn new(jars: Vec<Vec<u8>>) -> anyhow::Result<Self> {
        let jars = jars.into_iter().map(|bytes| Jar::open(bytes.into())).collect::<classfile::Result<Vec<_>>>()?;
        let mut classes = BTreeMap::new();
        for (index, jar) in jars.iter().enumerate().rev() {
            classes.extend(jar.paths()?.iter().filter_map(|path| Some((Entry::name_at(path)?.into(), index))));
        }
        Ok(Self((!jars.is_empty()).then(|| Arc::new(Jars { jars, classes }))))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// The internal names that start with `prefix`.
    pub(super) fn classes_from<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = &'a str> {
        let names = self.0.iter().flat_map(move |all| all.classes.range(prefix.to_owned()..));
        names.map(|(name, _)| name.as_str()).take_while(move |name| name.starts_with(prefix))
    }

    pub(super) fn entry(&self, class: &str) -> classfile::Result<Option<Entry>> {
        let jar = self.0.as_ref().and_then(|all| Some(&all.jars[*all.classes.get(class)?]));
        jar.map_or(Ok(None), |jar| Entry::read(jar, class))
    }
}

impl PartialEq for Classpath {
    fn eq(&self, other: &Self) -> bool {
        self.0.as_ref().map(Arc::as_ptr) == other.0.as_ref().map(Arc::as_ptr)
    }
}
