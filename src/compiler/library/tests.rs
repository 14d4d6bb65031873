use std::io::{Cursor, Write};

use super::*;
use crate::classfile::Access;
use crate::classfile::write::ClassDefinition;
use crate::compiler::constant::Constant;
use crate::compiler::symbols::{known_class, known_module};
use crate::compiler::target::{SCALA_2_12, SCALA_2_13};

/// What the libraries have at a path such as `scala/Option`.
fn look_up(path: &str) -> Syms {
    let (package, name) = path.rsplit_once('/').expect("a class in a package");
    let package = package.split('/').fold(universe().root, |owner, name| owner.term(name).expect("a package"));
    package.decls_named(name.into())
}

/// Reads everything in a symbol, and counts the members.
fn complete_all(sym: Sym) -> usize {
    let sym = sym.module_class();
    let parameters: usize = sym.type_params().iter().map(|&param| complete_all(param)).sum();
    let members: usize = if sym.is_class() { sym.decls().into_iter().map(complete_all).sum() } else { 0 };
    sym.complete();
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
            let classes = archive.keys().filter(|key| !key.ends_with('/'));
            let members: usize = classes.flat_map(look_up).map(complete_all).sum();
            assert_eq!(take_problem(), None);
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

fn class_file(name: &str, parent: &str, markers: &[&str]) -> Vec<u8> {
    let attributes = markers.iter().map(|marker| crate::classfile::write::Attribute::Marker(marker)).collect();
    let class =
        ClassDefinition { access: Access::PUBLIC, name, super_name: Some(parent), attributes, ..Default::default() };
    class.write(&|class, _| class).unwrap()
}

/// The problem with the ancestors of `lib.A`, in a jar of these classes.
fn problem_in(classes: &[(&str, Vec<u8>)]) -> Option<String> {
    let mut jar = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in classes {
        jar.start_file(format!("{name}.class"), zip::write::SimpleFileOptions::default()).unwrap();
        jar.write_all(bytes).unwrap();
    }
    universe_for(Target::DEFAULT, &Classpath::new(vec![jar.finish().unwrap().into_inner()]).unwrap());
    known_class("lib.A").linearization();
    take_problem()
}

#[test]
fn what_is_wrong_with_a_jar_is_named() {
    let a = |parent, markers| ("lib/A", class_file("lib/A", parent, markers));
    assert_eq!(problem_in(&[a("java/lang/Thread", &[])]), None);
    assert!(problem_in(&[a("other/B", &[])]).unwrap().contains("`other.B`, which a library mentions"));
    assert!(problem_in(&[a("java/lang/Object", &["TASTY"])]).unwrap().contains("compiled by Scala 3"));
    assert!(problem_in(&[("lib/A", b"\xCA\xFE\xBA\xBE\0".to_vec())]).unwrap().contains("truncated"));
    let circle = [a("lib/B", &[]), ("lib/B", class_file("lib/B", "lib/A", &[]))];
    assert!(problem_in(&circle).unwrap().contains("its own ancestor"));
}

#[test]
fn no_corruption_of_a_pickle_makes_reading_it_panic() {
    let library = Library::new(Target::DEFAULT, &Classpath::default());
    let root = universe_for(Target::DEFAULT, library.classpath).root;
    let pickle = library.scala.read("scala/util/DynamicVariable").unwrap();
    let mut problems = 0;
    for (place, change) in (0..pickle.len()).flat_map(|place| [(place, 1), (place, 6), (place, 0x80)]) {
        let mut corrupted = pickle.clone();
        corrupted[place] ^= change;
        let (package, name) = (Sym::new(SymKind::Package, "scratch", root, Flags::empty()), "DynamicVariable".into());
        let entered = pickle::enter(library, package, name, corrupted);
        package.entered(name).into_iter().for_each(|sym| _ = complete_all(sym));
        problems += usize::from(take_problem().is_some() || entered.is_err());
    }
    assert!(problems > pickle.len());
}
