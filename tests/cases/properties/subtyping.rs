//! The laws of conformance (specification, section 3.5.2), on types made of the library's classes.

use mdbook_scala::compiler::constant::Constant;
use mdbook_scala::compiler::library::universe_for;
use mdbook_scala::compiler::symbols::known_module;
use mdbook_scala::compiler::types::{Type, Work, lub};
use mdbook_scala::compiler::{Classpath, Target};

use crate::harness::lesson::is_scala_3;
use crate::with_room_to_compile;

const TYPES: usize = 120;

fn generate(random: &mut fastrand::Rng, depth: u32, has_unions: bool) -> Type {
    let forms = if depth == 0 { 10 } else { 17 + u8::from(has_unions) };
    let form = random.u8(..forms);
    let mut part = || generate(random, depth - 1, has_unions);
    match form {
        0 => Type::any(),
        1 => Type::any_ref(),
        2 => Type::nothing(),
        3 => Type::null(),
        4 => Type::int(),
        5 => Type::string(),
        6 => Type::constant(Constant::Int(1)),
        7 => Type::known("java.lang.CharSequence", &[]),
        8 => Type::known("scala.Product", &[]),
        9 => known_module("scala.None").info(),
        10 => Type::known("scala.Option", &[part()]),
        11 => Type::known("scala.Some", &[part()]),
        12 => Type::known("scala.collection.immutable.List", &[part()]),
        13 => Type::known("java.lang.Comparable", &[part()]),
        14 => Type::array(part()),
        15 => Type::function(&[part()], part()),
        16 => Type::intersection(&[part(), part()]),
        _ => Type::union(part(), part()),
    }
}

#[test]
fn conformance_is_a_preorder_with_upper_bounds() {
    with_room_to_compile(|| Target::ALL.into_iter().for_each(check));
}

fn check(target: &'static Target) {
    universe_for(target, &Classpath::default());
    Work::allow(u64::MAX / 2);
    let mut random = fastrand::Rng::with_seed(1);
    let types: Vec<_> = (0..TYPES).map(|_| generate(&mut random, 2, is_scala_3(target))).collect();
    let conforms: Vec<Vec<_>> = types.iter().map(|a| types.iter().map(|b| a.conforms_to(*b)).collect()).collect();
    let mut chains = 0;
    for (i, &a) in types.iter().enumerate() {
        assert!(conforms[i][i] && Type::nothing().conforms_to(a) && a.conforms_to(Type::any()), "{a}");
        for j in (0..TYPES).filter(|&j| conforms[i][j]) {
            for k in (0..TYPES).filter(|&k| conforms[j][k]) {
                assert!(conforms[i][k], "{a} <: {} <: {} on {}", types[j], types[k], target.release);
                chains += usize::from(!a.is_nothing() && !conforms[j][i] && !conforms[k][j]);
            }
        }
        let b = types[random.usize(..TYPES)];
        let bound = lub(&[a, b]);
        assert!(a.conforms_to(bound) && b.conforms_to(bound), "{bound} for {a} and {b} on {}", target.release);
    }
    assert!(chains > 100, "the types are too far apart to test anything");
}
