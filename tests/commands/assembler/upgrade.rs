//! `assembler upgrade`

use crate::folder::Folder;
use proptest::prelude::*;
use std::fs;
use std::path::PathBuf;
use symphony_bundle::SYMPHONY_ISA;
use symphony_isa::{Isa, upgrade_isa};

const HEAD: &str = "[fields]\n\nreg\nr0 00\nr1 01\n\n[instructions]\n\n";
/// Forms then and now.
const FORMS: [(&str, &str); 7] = [
    (
        "imm %a(immediate | label)\n00aaaaaa ; not %b(immediate)\nMoves %a to r0.\n",
        "imm %a:U6(immediate | label)\n00aaaaaa ; not %b(immediate)\n# Moves %a to r0.\n",
    ),
    (
        "; old %x(immediate)\n  two %adr(immediate), %v(reg|immediate)\naaaa0vvv aaaaaaaa\n# é\n",
        "; old %x(immediate)\n  two %adr:U12(immediate), %v:U3(reg|immediate)\naaaa0vvv aaaaaaaa\n# é\n",
    ),
    ("hi %s(label|immediate)\n%s[31:24]\n", "hi %s:U32(label|immediate)\n%s[31:24]\n"),
    (
        "ld %i(S12 immediate)(%r(reg))\n%i[11:0] 00rr\n",
        "ld %i:S12(immediate)(%r(reg))\n%i[11:0] 00rr\n",
    ),
    (
        "br %t(immediate)\n%d = %t / 2\n%d = %d + 1 ; %d\n%d = %d * 2\nassert(%d != 0, \"%d\")\n%d[7:0]\n",
        "br %t:S64(immediate)\n%d = %t / 2\n%d_2 = %d + 1 ; %d\n%d_3 = %d_2 * 2\nassert(%d_3 != 0, \"%d\")\n%d_3[7:0]\n",
    ),
    ("halt\n11111111\nStops,\nfor good.\n", "halt\n11111111\n# Stops,\n; for good.\n"),
    (
        "new %n:U4(immediate) %%(immediate)\n1110nnnn",
        "new %n:U4(immediate) %%(immediate)\n1110nnnn",
    ),
];

fn old() -> String {
    HEAD.to_owned() + &FORMS.map(|(old, _)| old).join("\n")
}

#[test]
fn it_changes_only_what_is_old_and_keeps_a_copy() {
    let new = HEAD.to_owned() + &FORMS.map(|(_, new)| new).join("\n");
    for line_end in ["\n", "\r\n"] {
        let [old, new] = [&old(), &new].map(|text| text.replace('\n', line_end));
        let folder = Folder::with(&[("spec.isa", &old), ("a.asm", "imm 63\nld -1(r1)\nbr 6")]);
        folder.output("upgrade spec.isa");
        assert!(folder.output("upgrade spec.isa").ends_with(b"already up to date.\n"));
        assert_eq!([folder.read("spec.isa"), folder.read("spec.isa.1.bak")], [new, old]);
        assert_eq!(folder.output("assemble a.asm --isa spec.isa -o -"), [0x3F, 0xFF, 0xF1, 8]);
    }
}

#[test]
fn stock_symphony_gets_its_sizes_back() {
    let folder = Folder::with(&[("spec.isa", &SYMPHONY_ISA.replace(":U16", ""))]);
    folder.output("upgrade spec.isa");
    assert_eq!(folder.read("spec.isa"), SYMPHONY_ISA);
}

#[test]
fn other_mistakes_are_shown_and_no_form_becomes_a_comment() {
    let close = "nop\n00000000\nhalt\n11111111\n";
    let text = format!("{HEAD}a %i(immediate)\niiiiiiii\n\n{close}\nb %i(immediate)\niii\n");
    let folder = Folder::with(&[("spec.isa", &text), ("bad.isa", "[feilds]\n")]);
    let outcome = folder.run(["upgrade", "spec.isa"]).code(1);
    let said = String::from_utf8_lossy(&outcome.get_output().stderr);
    assert!(said.contains("an empty line after the form") && said.contains("has 3 bits"), "{said}");
    assert!(!said.contains("assembler upgrade"), "{said}");
    assert!(folder.read("spec.isa").contains(close));
    folder.refuses("upgrade bad.isa", 1, "[fields]");
    assert!(!folder.path("bad.isa.1.bak").exists());
}

#[test]
fn every_refusal_of_an_old_file_points_to_it() {
    let folder = Folder::with(&[("a.asm", "nop"), ("schematics/architecture/A/a.bin", "")]);
    for (form, _) in &FORMS[..6] {
        folder.write("spec.isa", &format!("{HEAD}{form}"));
        for command in ["build", "assemble", "disassemble", "fmt"] {
            let command = format!("{command} a.asm --isa spec.isa");
            folder.refuses(&command, 1, "`assembler upgrade spec.isa`");
        }
    }
    folder.write("schematics/architecture/A/spec.isa", &old());
    folder.refuses("install a.asm --save-folder .", 1, "assembler upgrade");
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::with_cases(500)
    })]

    #[test]
    fn a_damaged_file_keeps_its_lines_and_one_that_loads_stays(
        cuts in prop::collection::vec((any::<prop::sample::Index>(), 0..12usize), 0..6),
        is_new: bool,
    ) {
        let mut text = if is_new { upgrade_isa(old().as_bytes()) } else { old().into_bytes() };
        for (at, length) in cuts {
            let at = at.index(text.len());
            text.drain(at..text.len().min(at + length));
        }
        let new = upgrade_isa(&text);
        let lines = |text: &[u8]| text.split(|&byte| byte == b'\n').count();
        prop_assert_eq!(lines(&new), lines(&text));
        prop_assert!(new == text || Isa::parse("spec.isa", &text).is_err());
    }
}

#[test]
#[ignore = "needs SYMPHONY_SHARED"]
fn every_players_file_loads_afterwards() {
    let shared =
        PathBuf::from(std::env::var_os("SYMPHONY_SHARED").expect("SYMPHONY_SHARED is set"));
    let mut upgraded = 0;
    for entry in walkdir::WalkDir::new(shared.join("circuits")).into_iter().map(Result::unwrap) {
        if entry.file_name() == "spec.isa" {
            let (old, folder) = (fs::read_to_string(entry.path()).unwrap(), Folder::with(&[]));
            folder.write("spec.isa", &old);
            folder.output("upgrade spec.isa");
            let new = folder.read("spec.isa");
            assert!(Isa::parse("spec.isa", new.as_bytes()).is_ok(), "{entry:?}");
            let comments = |text: &str| -> Vec<String> {
                text.lines().filter_map(|line| Some(line.split_once(';')?.1.into())).collect()
            };
            assert_eq!(comments(&new), comments(&old), "{entry:?}");
            upgraded += usize::from(new != old);
        }
    }
    assert!(upgraded >= 14, "{upgraded}");
}
