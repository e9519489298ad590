//! Pseudo-instructions: their results against Rust's arithmetic, and their words against the peers' dumps.

use std::fmt::Write;

use crate::snippet::{MARS, SPIM, program, run_snippet};
use crate::support::{Scratch, run};

const EDGES: [i32; 13] = [0, 1, -1, 5, 31, 32767, 32768, -32768, -32769, 65535, 65536, i32::MAX, i32::MIN];

/// The result, or `None` where the instruction faults or takes no such operand.
type Meaning = fn(i32, i32) -> Option<i32>;

const RELATIONS: [(&str, Meaning); 10] = [
    ("eq", |a, b| Some((a == b).into())),
    ("ne", |a, b| Some((a != b).into())),
    ("lt", |a, b| Some((a < b).into())),
    ("le", |a, b| Some((a <= b).into())),
    ("gt", |a, b| Some((a > b).into())),
    ("ge", |a, b| Some((a >= b).into())),
    ("ltu", |a, b| Some(((a as u32) < b as u32).into())),
    ("leu", |a, b| Some((a as u32 <= b as u32).into())),
    ("gtu", |a, b| Some((a as u32 > b as u32).into())),
    ("geu", |a, b| Some((a as u32 >= b as u32).into())),
];

const ARITHMETIC: [(&str, Meaning); 18] = [
    ("add", i32::checked_add),
    ("sub", i32::checked_sub),
    ("addu", |a, b| Some(a.wrapping_add(b))),
    ("subu", |a, b| Some(a.wrapping_sub(b))),
    ("and", |a, b| Some(a & b)),
    ("or", |a, b| Some(a | b)),
    ("xor", |a, b| Some(a ^ b)),
    ("nor", |a, b| Some(!(a | b))),
    ("mul", |a, b| Some(a.wrapping_mul(b))),
    ("mulu", |a, b| Some(a.wrapping_mul(b))),
    ("mulo", i32::checked_mul),
    ("mulou", |a, b| (a as u32).checked_mul(b as u32).map(|product| product as i32)),
    ("div", |a, b| (b != 0).then(|| a.wrapping_div(b))),
    ("rem", |a, b| (b != 0).then(|| a.wrapping_rem(b))),
    ("divu", |a, b| (a as u32).checked_div(b as u32).map(|quotient| quotient as i32)),
    ("remu", |a, b| (a as u32).checked_rem(b as u32).map(|remainder| remainder as i32)),
    ("rol", |a, b| (0..32).contains(&b).then(|| a.rotate_left(b as u32))),
    ("ror", |a, b| (0..32).contains(&b).then(|| a.rotate_right(b as u32))),
];

/// Runs each case's code, which leaves its result in `$a0`.
fn assert_results(cases: &[(String, i32)]) {
    let mut source = String::from(".data; d: .word 0:4; .text; main:\n");
    for (code, _) in cases {
        writeln!(source, "{code}; li $v0, 1; syscall; li $a0, 10; li $v0, 11; syscall").unwrap();
    }
    for flags in [SPIM, MARS, "--dialect spim --delayed-branches"] {
        let output = run(&source, flags, "").expect_status(0).stdout;
        assert_eq!(output.lines().count(), cases.len());
        for ((code, expected), line) in cases.iter().zip(output.lines()) {
            assert_eq!(line, expected.to_string(), "{flags}: {code}");
        }
    }
}

fn pairs() -> impl Iterator<Item = (i32, i32)> {
    EDGES.into_iter().flat_map(|a| EDGES.map(|b| (a, b)))
}

#[test]
fn results_are_right_even_when_the_destination_is_also_a_source() {
    let sets = RELATIONS.map(|(relation, meaning)| (format!("s{relation}"), meaning));
    let mut cases = Vec::new();
    for (name, meaning) in ARITHMETIC.map(|(name, meaning)| (name.to_owned(), meaning)).into_iter().chain(sets) {
        for (a, b) in pairs() {
            let Some(result) = meaning(a, b) else { continue };
            cases.push((format!("li $a0, {a}; li $t0, {b}; {name} $a0, $a0, $t0"), result));
            cases.push((format!("li $t0, {a}; li $a0, {b}; {name} $a0, $t0, $a0"), result));
            cases.push((format!("li $a0, {a}; {name} $a0, $a0, {b}"), result));
        }
    }
    for a in EDGES {
        cases.push((format!("li $a0, {a}; not $a0, $a0"), !a));
        cases.push((format!("li $a0, {a}; negu $a0, $a0"), a.wrapping_neg()));
        cases.extend(a.checked_abs().map(|result| (format!("li $a0, {a}; abs $a0, $a0"), result)));
        cases.push((format!("li $t0, {a}; usw $t0, d+1; la $a0, d; ulw $a0, 1($a0)"), a));
        cases.push((format!("li $t0, {a}; ush $t0, d+3; ulh $a0, d+3"), (a as i16).into()));
        cases.push((format!("li $t0, {a}; ush $t0, d+3; ulhu $a0, d+3"), (a as u16).into()));
        cases.push((format!("li $t0, 0; li $t1, {a}; sd $t0, d; la $v1, d; ld $v1, ($v1)"), a));
    }
    assert_results(&cases);
}

#[test]
fn branches_follow_their_relation() {
    let mut cases = Vec::new();
    for (relation, meaning) in RELATIONS {
        for (a, b) in pairs() {
            for other in ["$t1".into(), b.to_string()] {
                let label = format!("taken{}", cases.len());
                let branch = format!("b{relation} $t0, {other}, {label}; nop");
                let code = format!("li $t0, {a}; li $t1, {b}; li $a0, 1; {branch}; li $a0, 0; {label}: nop");
                cases.push((code, meaning(a, b).unwrap()));
            }
        }
    }
    assert_results(&cases);
}

#[test]
fn checked_forms_fault() {
    for code in
        ["div $t0, $t0, $zero", "rem $t0, $t0, $zero", "mulo $t0, $t0, $t0", "mulou $t0, $t0, 2", "neg $t0, $t0"]
    {
        for flags in [SPIM, MARS] {
            run_snippet(flags, ".word 0", &format!("li $t0, 0x80000000; {code}"), "").expect_status(4);
        }
    }
}

#[test]
fn expansions_are_the_peers_words() {
    for (code, spim, mars) in [
        ("li $t0, 5", "34080005", "24080005"),
        ("li $t0, -5", "3c01ffff 3428fffb", "2408fffb"),
        ("li $t0, 0x10000", "3c080001", "3c010001 34280000"),
        ("la $t0, d", "3c081001", "3c011001 34280000"),
        ("la $t0, 4($t1)", "21280004", "34010004 01214020"),
        ("lw $t0, d", "3c011001 8c280000", "3c011001 8c280000"),
        ("addu $t0, $t1, 5", "25280005", "3c010000 34210005 01214021"),
        ("subu $t0, $t1, 5", "2528fffb", "3c010000 34210005 01214023"),
        ("sub $t0, $t1, 5", "2128fffb", "20010005 01214022"),
        ("move $t0, $t1", "00094021", "00094021"),
        ("not $t0, $t1", "01204027", "01204027"),
        ("sgt $t0, $t1, $t2", "0149402a", "0149402a"),
        ("rol $t0, $t1, 3", "00090f42 000940c0 01014025", "00090f42 000940c0 01014025"),
        ("l.d $f0, 0($t1)", "d5200000", "3c010000 00290821 d4200000"),
        ("ulw $t0, 0($t1)", "89280003 99280000", "3c010000 00290821 88280003 99280000"),
        ("ld $t2, 0($t1)", "8d2a0000 8d2b0004", "8d2a0000 3c010000 00290821 8c2b0004"),
    ] {
        let scratch = Scratch::with("test.asm", program(".word 0", code));
        for (flags, expected) in [(SPIM, spim), (MARS, mars)] {
            scratch.mipsmaze(&format!("assemble test.asm {flags} --dump text hex words"), "").expect_status(0);
            assert_eq!(scratch.read("words").trim_end().replace('\n', " "), expected, "{flags}: {code}");
        }
    }
}
