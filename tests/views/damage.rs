//! Truncated and corrupt class files and jars.

use std::io::{Cursor, Write};
use std::sync::LazyLock;

use mdbook_scala::classfile::{self, Op, RawClass};
use mdbook_scala::views::{View, render_classes};
use proptest::prelude::*;
use proptest::sample::Index;

use crate::{class_with_code, classes};

static CLASS: LazyLock<RawClass> = LazyLock::new(|| {
    let source = r#"class A(lock: AnyRef) {
      def f(n: Int, a: Any): Int = {
        var i = 0
        while (i < n && a != "x") try { i += (n match { case 1 => 2; case 2 => 3; case _ => 4 }) } finally println(i)
        lock.synchronized { List(1L, 2L).map(_ * n).length }
      }
    }"#;
    classes("2.13", source).remove(0)
});

fn jar(contents: &[u8]) -> Vec<u8> {
    let mut jar = zip::ZipWriter::new(Cursor::new(Vec::new()));
    jar.start_file("lib/A.class", zip::write::SimpleFileOptions::default()).unwrap();
    jar.write_all(contents).unwrap();
    jar.finish().unwrap().into_inner()
}

fn error(bytes: &[u8]) -> String {
    classfile::read_classes(bytes).unwrap_err().to_string()
}

#[test]
fn a_class_file_cut_anywhere_is_truncated() {
    for length in 4..CLASS.bytes.len() {
        assert_eq!(error(&CLASS.bytes[..length]), "the class file is truncated");
    }
}

#[test]
fn other_files_are_not_class_files() {
    for bytes in [&b""[..], b"class A", &[0xCA, 0xFE]] {
        assert!(error(bytes).starts_with("not a class file"));
    }
}

#[test]
fn a_jar_cut_anywhere_is_truncated() {
    let jar = jar(&CLASS.bytes);
    assert_eq!(classfile::read_classes(&jar).unwrap(), std::slice::from_ref(&*CLASS));
    for length in (2..jar.len()).step_by(7) {
        assert!(error(&jar[..length]).starts_with("the jar is truncated or corrupt"));
    }
}

#[test]
fn a_bad_entry_of_a_jar_is_named() {
    assert_eq!(error(&jar(&CLASS.bytes[..100])), "lib/A.class: the class file is truncated");
    let mut flipped = jar(&CLASS.bytes);
    flipped[200] ^= 1;
    assert!(error(&flipped).starts_with("lib/A.class: the jar is truncated or corrupt"));
    assert_eq!(error(&jar(&vec![0; 65 << 20])), "lib/A.class: the jar's entry is larger than the limit of 64 MB");
}

#[test]
fn bad_code_is_explained() {
    let cases = [
        (&[Op::Ireturn as u8][..], "in `f`, it takes a value from an empty stack"),
        (&[Op::Iload0 as u8], "in `f`, its code runs past its end"),
        (&[Op::Goto as u8, 0, 1], "no instruction starts at offset 1"),
        (&[Op::Ldc as u8, 9], "entry 9 of the constant pool is not a constant"),
        (&[250], "250 is not an opcode"),
    ];
    for (code, cause) in cases {
        let error = render_classes(View::Java, &[class_with_code(code)]).unwrap_err();
        assert_eq!(format!("{error:#}"), format!("cannot read A.class: the class file is corrupt: {cause}"));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn changed_bytes_give_a_view_or_an_error(changes in prop::collection::vec(any::<(Index, u8)>(), 1..3)) {
        let mut class = CLASS.clone();
        changes.into_iter().for_each(|(index, byte)| *index.get_mut(&mut class.bytes) = byte);
        for view in [View::Java, View::Bytecode] {
            match render_classes(view, std::slice::from_ref(&class)) {
                Ok(listing) => prop_assert_eq!(&listing.lines.last().unwrap().text, "}"),
                Err(error) => prop_assert!(error.to_string().starts_with("cannot read "), "{error}"),
            }
        }
    }
}
