use std::io::{Cursor, Write};

use super::*;
use crate::classfile::Access;
use crate::classfile::write::ClassDefinition;
use crate::compiler::constant::Constant;
use crate::compiler::symbols::{known_class, known_module};
use crate::compiler::target::{SCALA_2_12, SCALA_2_13, SCALA_3};

/// What the libraries have at a path such as `scala/Option`.
fn look_up(path: &str) -> Syms {
    let (package, name) = path.rsplit_once('/').expect("a class in a package");
    let package = package.split('/').fold(universe().root, |owner, name| owner.term(name).expect("a package"));
    package.decls_named(name.into())
}

thread_local!(static PROBLEMS: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) });

/// Scala 3's library has match types, and a private field of the type `sun.misc.Unsafe`.
fn is_unexpected(problem: &impl AsRef<str>) -> bool {
    !problem.as_ref().starts_with("match types") && !problem.as_ref().starts_with("`sun.misc.Unsafe`")
}

/// Reads everything in a symbol, and counts the members.
fn complete_all(sym: Sym) -> usize {
    let sym = sym.module_class();
    let parameters: usize = sym.type_params().iter().map(|&param| complete_all(param)).sum();
    let members: usize = if sym.is_class() { sym.decls().into_iter().map(complete_all).sum() } else { 0 };
    sym.complete();
    PROBLEMS.with_borrow_mut(|all| all.extend(take_problem().filter(is_unexpected)));
    1 + parameters + members
}

fn info(owner: Sym, name: &str) -> Type {
    owner.module_class().term(name).expect("a member").info()
}

fn signature(owner: Sym, name: &str) -> String {
    info(owner, name).to_string()
}

#[test]
fn every_member_of_every_library_can_be_read() {
    for (target, (_, scala)) in Target::ALL.into_iter().zip(&SCALA) {
        universe_for(target, &Classpath::default());
        for archive in [scala, &JDK] {
            let classes = archive.keys_from("").filter(|key| !key.ends_with('/'));
            let members: usize = classes.flat_map(look_up).map(complete_all).sum();
            assert_eq!(PROBLEMS.take(), [""; 0]);
            assert!(members > 20_000, "only {members} members");
        }
    }
}

#[test]
fn reads_scala_signatures() {
    universe_for(&SCALA_2_13, &Classpath::default());
    let option = known_class("scala.Option");
    assert!(option.flags().contains(Flags::SEALED | Flags::ABSTRACT) && option.type_params()[0].is(Flags::COVARIANT));
    assert_eq!(option.children(), [known_module("scala.None").module_class(), known_class("scala.Some")]);
    assert_eq!(signature(option, "getOrElse"), "[B](default: => B): B");
    assert_eq!(info(known_module("scala.Int"), "MinValue").result(), Type::constant(Constant::Int(i32::MIN)));
    assert_eq!(known_class("scala.Function1").type_params()[0].annotation("scala.specialized").unwrap().args.len(), 1);
    assert!(known_class("scala.StringContext").term("f").unwrap().is(Flags::MACRO));
}

#[test]
fn reads_java_signatures() {
    universe_for(&SCALA_2_12, &Classpath::default());
    assert_eq!(signature(known_module("java.util.Arrays"), "asList"), "[T](x$1: T*): List[T]");
    let entries = info(known_class("java.util.Map"), "entrySet").result();
    assert_eq!(entries.args()[0].class(), known_module("java.util.Map").module_class().type_named("Entry"));
    assert_eq!(signature(known_class("java.util.Map"), "get"), "(x$1: Any): V");
    assert_eq!(info(known_module("java.lang.Character"), "MAX_VALUE"), Type::constant(Constant::Char(0xFFFF)));
    assert_eq!(known_class("java.time.DayOfWeek").children().len(), 7);
}

#[test]
fn a_class_of_the_jdk_that_is_not_embedded_is_a_problem_whenever_it_is_used() {
    for _ in 0..2 {
        universe_for(Target::DEFAULT, &Classpath::default());
        assert!(look_up("sun/misc/Missing").is_empty());
        let signal = known_class("sun.misc.Signal");
        assert_eq!(take_problem(), None);
        signal.parents();
        assert_eq!(take_problem().unwrap(), "`sun.misc.Signal`, a class of the JDK that is not embedded");
    }
}

fn class_file(name: &str, parent: &str) -> Vec<u8> {
    let class = ClassDefinition { access: Access::PUBLIC, name, super_name: Some(parent), ..Default::default() };
    class.write(&|class, _| class).unwrap()
}

/// The problem with the ancestors of `lib.A`, in a jar of these classes.
fn problem_in(classes: &[(&str, Vec<u8>)]) -> Option<String> {
    let mut jar = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in classes {
        jar.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        jar.write_all(bytes).unwrap();
    }
    universe_for(Target::DEFAULT, &Classpath::new(vec![jar.finish().unwrap().into_inner()]).unwrap());
    known_class("lib.A").linearization();
    take_problem()
}

#[test]
fn what_is_wrong_with_a_jar_is_named() {
    let a = |parent| ("lib/A.class", class_file("lib/A", parent));
    assert_eq!(problem_in(&[a("java/lang/Thread")]), None);
    assert!(problem_in(&[a("other/B")]).unwrap().contains("`other.B`, which a library mentions"));
    assert!(problem_in(&[("lib/A.tasty", Vec::new())]).unwrap().contains("compiled by Scala 3"));
    assert!(problem_in(&[("lib/A.class", b"\xCA\xFE\xBA\xBE\0".to_vec())]).unwrap().contains("truncated"));
    let circle = [a("lib/B"), ("lib/B.class", class_file("lib/B", "lib/A"))];
    assert!(problem_in(&circle).unwrap().contains("its own ancestor"));
}

/// Changes each byte of a library's entry in several ways, reads it all, and counts how often that is noticed.
fn corruptions_noticed(target: &'static Target, enter: fn(Library, Sym, Name, &'static [u8]) -> Reading<()>) -> usize {
    let library = Library::new(target, &Classpath::default());
    let root = universe_for(target, library.classpath).root;
    let intact = library.scala.read("scala/util/DynamicVariable").unwrap();
    let is_noticed = |&(place, change): &(usize, u8)| {
        let mut corrupted = intact.to_vec();
        corrupted[place] ^= change;
        let (package, name) = (Sym::new(SymKind::Package, "scratch", root, Flags::empty()), "DynamicVariable".into());
        let entered = enter(library, package, name, corrupted.leak());
        package.entered(name).into_iter().for_each(|sym| _ = complete_all(sym));
        !PROBLEMS.take().is_empty() || entered.is_err()
    };
    (0..intact.len()).flat_map(|place| [(place, 1), (place, 6), (place, 0x80)]).filter(is_noticed).count()
}

#[test]
fn no_corruption_of_a_signature_makes_reading_it_panic() {
    assert!(corruptions_noticed(&SCALA_2_13, pickle::enter) > 500);
    assert!(
        corruptions_noticed(&SCALA_3, |library, package, name, bytes| tasty::enter(library, package, name, bytes, 9))
            > 500
    );
}

#[test]
fn scala_3_has_the_signatures_of_2_13_for_the_library_that_they_share() {
    let signatures = |target| {
        universe_for(target, &Classpath::default());
        let methods =
            [("scala.Option", "getOrElse"), ("scala.Option", "flatten"), ("scala.collection.IterableOps", "map")];
        methods.map(|(class, name)| signature(known_class(class), name))
    };
    assert_eq!(signatures(&SCALA_3), signatures(&SCALA_2_13));
}

#[test]
fn reads_what_only_tasty_has() {
    let universe = universe_for(&SCALA_3, &Classpath::default());
    let holders = universe.package_objects(known_module("scala"));
    let array = holders.iter().find_map(|holder| holder.module_class().type_named("IArray")).unwrap();
    assert!(array.opaque_alias().unwrap().result().class().unwrap().is_named("scala.Array"));
    assert!(known_module("scala.Predef").module_class().term("summon").unwrap().is(Flags::INLINE));
    assert!(known_class("scala.Option").is(Flags::SCALA_2) && !known_class("scala.Conversion").is(Flags::SCALA_2));
    assert_eq!(known_class("scala.Option").children().len(), 2);
    let accessor = known_class("scala.collection.SeqOps").term("scala$collection$SeqOps$$super$concat");
    assert!(accessor.unwrap().is(Flags::SUPER_ACCESSOR));
}

#[test]
fn a_member_of_a_refinement_can_be_named_before_the_refinement_is_read() {
    universe_for(&SCALA_3, &Classpath::default());
    assert!(signature(known_class("scala.collection.generic.IsMap"), "apply").contains("MapOps"));
    assert_eq!(take_problem(), None);
}
