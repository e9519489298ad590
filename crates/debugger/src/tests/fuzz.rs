//! No command, however malformed, panics.

use mipsmaze_emulator::MemoryHost;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::Variant;
use crate::{Debugger, Session};

const PIECES: &str = "$t0 $sp $f1 $f31 $hi $pc $zero $ $99 main sum count bytes after depth steps cell( cell(1,1) x if = == \
    0 1 2 7 -1 - -4($sp) 0x 0x400000 0xffffffff 0x7fffffff 2147483648 4294967295 4294967296 18446744073709551615 1.5 \
    ( ) [ ] * & / % << , : a.asm: a.asm:9 /x /s /i /4096g /0 /3bc /gf ' 'a' '\\ \" é 語 \u{0} \u{1b} -l var end start \
    registers frame float args findings program break expressions";

fn line() -> impl Strategy<Value = String> {
    let names = Debugger::new(session(Variant::Exits)).completions("");
    let piece = (select(vec![" ", " ", " ", "", "\t"]), select(PIECES.split(' ').collect::<Vec<_>>()));
    let command = (select(names), prop::collection::vec(piece, 0..4))
        .prop_map(|(name, pieces)| pieces.into_iter().fold(name, |line, (gap, piece)| line + gap + piece));
    prop_oneof![20 => command, 1 => any::<Vec<char>>().prop_map(String::from_iter)]
}

fn session(variant: Variant) -> Session {
    let (machine, checker) = variant.load();
    Session::new(machine, checker, Box::new(MemoryHost::new("")))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, failure_persistence: None, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn no_command_panics(variant in select(&Variant::ALL[..]), lines in prop::collection::vec(line(), 0..300)) {
        let mut debugger = Debugger::new(session(variant));
        for line in lines {
            debugger.completions(&line);
            if debugger.execute(&line, &mut |_| true).contains(&crate::Reply::Reload) {
                debugger.replace(session(variant));
            }
        }
        prop_assert_eq!(debugger.execute("print 6 * 7", &mut |_| true), [crate::Reply::Text("6 * 7 = 42".into())]);
    }
}

#[test]
fn deep_nesting_is_an_error() {
    for opening in ["(", "-", "*", "count[", "cell(", "1+"] {
        assert!(session(Variant::Exits).evaluate(&opening.repeat(100_000)).is_err());
    }
}
