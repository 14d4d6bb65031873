//! Everything that a compilation can see: the libraries of one target, and the definitions from source.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::arena::keep;
use super::{Builtins, Flags, Sym, SymKind, Syms, permanently};
use crate::compiler::Target;
use crate::compiler::name::Name;

/// Where the signatures of libraries come from.
pub trait SignatureSource {
    /// Enters in `package` whatever it has under `name`: a class, an object, both, or a package.
    /// It is called once for each package and name, and may look up others.
    fn load(&self, package: Sym, name: Name);

    /// The names of the objects, such as `Tuple$package`, that hold a package's top-level definitions.
    fn package_objects(&self, _package: Sym) -> Vec<Name> {
        Vec::new()
    }
}

pub struct Universe {
    pub target: &'static Target,
    pub root: Sym,
    pub empty_package: Sym,
    pub library: Box<dyn SignatureSource>,
    builtins: OnceCell<Builtins>,
    loaded: RefCell<FxHashSet<(Sym, Name)>>,
    /// The top-level definitions that the present job can see. They hide the library's.
    from_source: RefCell<FxHashMap<(Sym, Name), Syms>>,
    /// Packages outlive a job, so that two jobs mean the same by one name.
    source_packages: RefCell<FxHashMap<(Sym, Name), Sym>>,
    /// For each package, the objects that hold its top-level definitions, the newest first.
    package_objects: RefCell<FxHashMap<Sym, Rc<[Sym]>>>,
    /// The definition being typed, which sees through the opaque types around it. Lowering sees through all.
    pub viewpoint: Cell<Option<Sym>>,
    known: RefCell<FxHashMap<(Name, bool), Sym>>,
}

thread_local! {
    static CURRENT: Cell<Option<&'static Universe>> = const { Cell::new(None) };
}

/// The universe of the compilation that this thread is running.
pub fn universe() -> &'static Universe {
    CURRENT.get().expect("symbols are only used during a compilation")
}

pub fn target() -> &'static Target {
    universe().target
}

pub fn builtins() -> &'static Builtins {
    universe().builtins.get().expect("the builtins are made with the universe")
}

/// A class or type that every standard library has, such as `scala.runtime.IntRef`.
pub fn known_class(path: &str) -> Sym {
    universe().known(path, true)
}

/// An object or package that every standard library has, such as `scala.Predef`.
pub fn known_module(path: &str) -> Sym {
    universe().known(path, false)
}

impl Universe {
    /// Makes a universe, and enters it.
    pub fn new(target: &'static Target, library: Box<dyn SignatureSource>) -> &'static Self {
        let root = Sym::create(SymKind::Package, Name::new("<root>"), None, Flags::empty());
        let universe = keep(Self {
            target,
            root,
            empty_package: Sym::new(SymKind::Package, "<empty>", root, Flags::empty()),
            library,
            builtins: OnceCell::new(),
            loaded: RefCell::default(),
            from_source: RefCell::default(),
            source_packages: RefCell::default(),
            package_objects: RefCell::default(),
            viewpoint: Cell::new(None),
            known: RefCell::default(),
        });
        universe.enter();
        universe.builtins.get_or_init(Builtins::declare).define();
        universe
    }

    /// Makes this the thread's universe, with nothing from source in it.
    pub fn enter(&'static self) {
        CURRENT.set(Some(self));
        self.from_source.borrow_mut().clear();
        self.package_objects.borrow_mut().retain(|_, objects| objects.iter().all(|object| object.span().is_none()));
        self.viewpoint.set(None);
    }

    /// Makes a top-level definition visible, in place of any earlier one of its name and kind.
    pub fn publish(&self, sym: Sym) {
        if sym.is_package_object() {
            let others = self.package_objects(sym.owner());
            let objects = std::iter::once(sym).chain(others.iter().copied().filter(|other| other.name() != sym.name()));
            self.package_objects.borrow_mut().insert(sym.owner(), objects.collect());
        }
        for member in sym.owners().take_while(|member| !member.is_root() && !member.is_empty_package()) {
            let mut from_source = self.from_source.borrow_mut();
            let namesakes = from_source.entry((member.owner(), member.name())).or_default();
            namesakes.retain(|other| other.is_type() != member.is_type());
            namesakes.push(member);
        }
    }

    /// The objects whose members count as the package's own.
    pub fn package_objects(&self, package: Sym) -> Rc<[Sym]> {
        if let Some(known) = self.package_objects.borrow().get(&package) {
            return known.clone();
        }
        let names = std::iter::once(Name::new("package")).chain(self.library.package_objects(package));
        let objects: Rc<[Sym]> =
            names.flat_map(|name| self.library_members(package, name)).filter(|sym| sym.is_module()).collect();
        self.package_objects.borrow_mut().insert(package, objects.clone());
        objects
    }

    /// The package that a `package` clause names.
    pub fn source_package(&self, owner: Sym, name: Name) -> Sym {
        let package = owner.term(name).filter(|found| found.is_package()).unwrap_or_else(|| {
            let create = || Sym::new(SymKind::Package, name, owner, Flags::empty());
            *self.source_packages.borrow_mut().entry((owner, name)).or_insert_with(create)
        });
        self.publish(package);
        package
    }

    pub(super) fn package_members(&self, package: Sym, name: Name) -> Syms {
        let mut members = self.from_source.borrow().get(&(package, name)).cloned().unwrap_or_default();
        let defined = members.len();
        for sym in self.library_members(package, name) {
            if members[..defined].iter().all(|own| own.is_type() != sym.is_type()) {
                members.push(sym);
            }
        }
        members
    }

    /// What the libraries have in a package, whatever the source defines.
    pub fn library_members(&self, package: Sym, name: Name) -> Syms {
        let is_first_look = self.loaded.borrow_mut().insert((package, name));
        if is_first_look {
            permanently(|| {
                self.library.load(package, name);
                super::builtins::declare_on_demand(package, name);
            });
        }
        package.entered(name)
    }

    fn known(&self, path: &str, is_type: bool) -> Sym {
        let key = (Name::new(path), is_type);
        if let Some(&sym) = self.known.borrow().get(&key) {
            return sym;
        }
        let (owner, name) = match path.rsplit_once('.') {
            Some((owner, name)) => (self.known(owner, false).module_class(), Name::new(name)),
            None => (self.root, key.0),
        };
        let found = if owner.is_package() { self.library_members(owner, name) } else { owner.decls_named(name) };
        let sym = found.into_iter().find(|sym| sym.is_type() == is_type);
        let sym = sym.unwrap_or_else(|| panic!("the library has no {path}"));
        self.known.borrow_mut().insert(key, sym);
        sym
    }
}
