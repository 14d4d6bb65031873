//! An author's jars.

use std::collections::BTreeMap;
use std::sync::Arc;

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
            classes.extend(jar.paths()?.iter().filter_map(|path| Some((path.strip_suffix(".class")?.into(), index))));
        }
        Ok(Self((!jars.is_empty()).then(|| Arc::new(Jars { jars, classes }))))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub(super) fn has_prefix(&self, prefix: &str) -> bool {
        let first = self.0.as_ref().and_then(|jars| jars.classes.range(prefix.to_owned()..).next());
        first.is_some_and(|(name, _)| name.starts_with(prefix))
    }

    pub(super) fn read(&self, class: &str) -> classfile::Result<Option<Vec<u8>>> {
        let jar = self.0.as_ref().and_then(|all| Some(&all.jars[*all.classes.get(class)?]));
        jar.map_or(Ok(None), |jar| jar.read(&format!("{class}.class")))
    }
}

impl PartialEq for Classpath {
    fn eq(&self, other: &Self) -> bool {
        self.0.as_ref().map(Arc::as_ptr) == other.0.as_ref().map(Arc::as_ptr)
    }
}
