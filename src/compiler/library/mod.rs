//! The signatures of libraries: the embedded Scala library and JDK, and an author's jars.
//!
//! Nothing is read until a program names it. Asking a package for a name finds one class file; asking for a class's
//! members makes their symbols; asking for a member's type decodes that one type.
//!
//! What cannot be read (a class that no jar has, a corrupt entry, a part of the JDK that is not embedded) still gets a
//! symbol, and is a problem only for a compilation that looks inside it.

mod archive;
mod classpath;
mod entry;
mod java;
pub mod pack;
mod pickle;
mod tasty;
#[cfg(test)]
mod tests;

use std::cell::{Cell, RefCell};

pub use classpath::Classpath;
pub use tasty::inline_body;

use super::Target;
use super::name::Name;
use super::symbols::arena::keep;
use super::symbols::{Flags, SignatureSource, Sym, SymKind, Syms, Universe, target, universe};
use super::types::Type;
use archive::Archive;
use entry::Entry;

static JDK: Archive = Archive::new(include_bytes!("signatures/jdk-17.bin"));
static SCALA: [(&str, Archive); 3] = [
    ("2.12.21", Archive::new(include_bytes!("signatures/scala-2.12.21.bin"))),
    ("2.13.18", Archive::new(include_bytes!("signatures/scala-2.13.18.bin"))),
    ("3.9.0", Archive::new(include_bytes!("signatures/scala-3.9.0.bin"))),
];

thread_local! {
    static PROBLEM: RefCell<Option<String>> = const { RefCell::new(None) };
    static UNIVERSES: RefCell<Vec<(&'static Classpath, &'static Universe)>> = const { RefCell::new(Vec::new()) };
}

/// Enters this thread's universe for a target and a classpath, which keeps all that earlier compilations have read.
pub fn universe_for(target: &'static Target, classpath: &Classpath) -> &'static Universe {
    let fits = |&&(jars, universe): &&(&Classpath, &Universe)| jars == classpath && universe.target == target;
    let known = UNIVERSES.with_borrow(|all| all.iter().find(fits).map(|&(_, universe)| universe));
    let universe = known.unwrap_or_else(|| {
        let library = Library::new(target, classpath);
        let universe = Universe::new(target, Box::new(library));
        UNIVERSES.with_borrow_mut(|all| all.push((library.classpath, universe)));
        universe
    });
    universe.enter();
    PROBLEM.set(None);
    universe
}

/// The first unreadable signature that this thread has needed since it entered its universe.
///
/// If there is one, nothing that the compilation found can be trusted, not even an error.
pub fn take_problem() -> Option<String> {
    PROBLEM.take()
}

#[derive(Clone, Copy)]
struct Library {
    scala: &'static Archive,
    classpath: &'static Classpath,
}

impl SignatureSource for Library {
    fn load(&self, package: Sym, name: Name) {
        let path = path_in(package, name);
        if self.has_package(&path) && !package.is_empty_package() {
            package.enter(Sym::new(SymKind::Package, name, package, Flags::empty()));
        } else if !package.is_root()
            && let Err(problem) = self.enter_class(package, name, &path)
        {
            package.enter(unreadable(Sym::new(SymKind::Class, name, package, Flags::JAVA), &problem));
            package.enter(unreadable_module(package, name, &problem));
        }
    }

    fn package_objects(&self, package: Sym) -> Vec<Name> {
        if package.is_root() || !target().typing.has_givens {
            return Vec::new();
        }
        let folder = path_in(package, Name::new(""));
        let paths = self.scala.keys_from(&folder).chain(self.classpath.classes_from(&folder));
        let names = paths.filter_map(|path| path.strip_prefix(&folder));
        let is_holder = |name: &&str| name.ends_with("$package") && !name.contains('/');
        names.filter(is_holder).map(Name::new).collect()
    }
}

impl Library {
    fn new(target: &Target, classpath: &Classpath) -> Self {
        let (_, scala) = SCALA.iter().find(|(release, _)| *release == target.release).expect("each has a library");
        Self { scala, classpath: keep(classpath.clone()) }
    }

    fn has_package(self, path: &str) -> bool {
        let folder = format!("{path}/");
        let mut inside = JDK.keys_from(&folder).chain(self.scala.keys_from(&folder));
        inside.next().or_else(|| self.classpath.classes_from(&folder).next()).is_some()
    }

    fn enter_class(self, package: Sym, name: Name, path: &str) -> Reading<()> {
        match self.entry(path)? {
            Some(Entry::Pickle(bytes)) => pickle::enter(self, package, name, bytes),
            Some(Entry::Java(bytes)) => java::enter(self, package, name, bytes),
            Some(Entry::Tasty(bytes)) => match target().library.newest_tasty {
                Some(newest) => tasty::enter(self, package, name, bytes, newest),
                None => Err(format!("libraries compiled by Scala 3, such as the one with `{}`", dotted(path))),
            },
            None if is_omitted(path) => Err(format!("`{}`, a class of the JDK that is not embedded", dotted(path))),
            None => Ok(()),
        }
    }

    /// `path` is an internal name, such as `scala/Option`.
    fn entry(self, path: &str) -> Reading<Option<Entry>> {
        if let Some(bytes) = JDK.read(path).or_else(|| self.scala.read(path)) {
            return Ok(Some(Entry::from_packed(bytes)));
        }
        self.classpath.entry(path).map_err(|cause| corrupt(&dotted(path), cause))
    }

    /// Sets the parents of a class. Jars that do not belong together can make a class its own ancestor.
    fn set_parents(self, class: Sym, parents: &[Type]) -> Reading<()> {
        if !self.classpath.is_empty() {
            let mut ancestors: indexmap::IndexSet<Sym> = parents.iter().filter_map(|parent| parent.class()).collect();
            let mut next = 0;
            while let Some(&ancestor) = ancestors.get_index(next) {
                ancestors.extend(ancestor.parents().iter().filter_map(|parent| parent.class()));
                next += 1;
            }
            if ancestors.contains(&class) {
                return Err(corrupt(&class.full_name("."), "it is its own ancestor"));
            }
        }
        class.set_parents(parents);
        Ok(())
    }
}

/// Bounds the nesting of what is being decoded. No real signature comes near it, but a corrupt one can be circular.
#[derive(Default)]
struct Depth(Cell<u32>);

impl Depth {
    const MAX: u32 = 200;

    fn deeper<T>(&self, decode: impl FnOnce() -> Option<T>) -> Option<T> {
        let depth = self.0.replace(self.0.get() + 1);
        let decoded = if depth < Self::MAX { decode() } else { None };
        self.0.set(depth);
        decoded
    }
}

/// The error names what could not be read, in words that follow "not supported yet:".
type Reading<T> = Result<T, String>;

fn corrupt(class: &str, cause: impl std::fmt::Display) -> String {
    format!("`{class}`, whose class file on the classpath cannot be read ({cause})")
}

fn missing(owner: Sym, name: Name) -> String {
    format!("`{}`, which a library mentions but the classpath lacks", dotted(&path_in(owner, name)))
}

/// The archive lists the names of the classes that it leaves out under their package's path.
fn is_omitted(path: &str) -> bool {
    let (folder, name) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
    JDK.read(folder).is_some_and(|names| names.split(|&byte| byte == b' ').any(|other| other == name.as_bytes()))
}

fn path_in(package: Sym, name: Name) -> String {
    let mut path = package.full_name("/");
    if !path.is_empty() {
        path.push('/');
    }
    path + &name
}

fn dotted(path: &str) -> String {
    path.replace('/', ".")
}

/// What the libraries declare in a class or a package, whatever the source defines.
fn declared(owner: Sym, name: Name) -> Syms {
    if owner.is_package() { universe().library_members(owner, name) } else { owner.decls_named(name) }
}

/// Leaves a symbol's signature for later. If reading it then fails, so does every later use.
fn read_lazily(sym: Sym, read: impl FnOnce(Sym) -> Reading<()> + 'static) -> Sym {
    sym.lazily(|sym| {
        if let Err(problem) = read(sym) {
            report(sym, problem);
        }
    })
}

fn report(sym: Sym, problem: String) {
    PROBLEM.with_borrow_mut(|first| _ = first.get_or_insert_with(|| problem.clone()));
    sym.lazily(|sym| report(sym, problem));
}

fn unreadable(sym: Sym, problem: &str) -> Sym {
    let problem = problem.to_owned();
    read_lazily(sym, |_| Err(problem))
}

fn unreadable_module(owner: Sym, name: Name, problem: &str) -> Sym {
    let module = Sym::new_module(name, owner, Flags::JAVA);
    unreadable(module.module_class(), problem);
    module
}

/// Stands for what a signature mentions but no library has.
fn stand_in(owner: Sym, name: Name, is_type: bool) -> Sym {
    let is_probably_a_package = owner.is_package() && name.starts_with(char::is_lowercase) && name != "package";
    match is_type {
        true => unreadable(Sym::new(SymKind::Class, name, owner, Flags::JAVA), &missing(owner, name)),
        false if is_probably_a_package => Sym::new(SymKind::Package, name, owner, Flags::empty()),
        false => unreadable_module(owner, name, &missing(owner, name)),
    }
}
