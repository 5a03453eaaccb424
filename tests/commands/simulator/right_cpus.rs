//! The ROMs blame no right CPU, however it is built.

use std::path::Path;

use crate::Folder;

const PASSED: u32 = 0xC0DE;

/// What a ROM sends to `out` on the CPU of a sample save, or else on the ideal one.
fn outputs(arguments: &str, save: Option<&Path>) -> Vec<u32> {
    let folder = Folder::with(&[("keys", "3 tap enter")]);
    let mut command = folder.command(&format!("run {arguments} --headless"));
    if let Some(save) = save {
        command.arg("--circuit").arg(save.join("schematics/architecture/CPU"));
    }
    let output = command.output().unwrap();
    assert!(output.status.success(), "{save:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().lines().map(|it| it.parse().unwrap()).collect()
}

/// Each passes the self-test alone, and in PacMan, which then plays its opening tune.
fn assert_right(samples: &Path, names: &[&str]) {
    const GAME: &str = "pacman --keys keys --seconds 5";
    let expected = outputs(GAME, None);
    assert!(expected[0] == PASSED && expected.len() > 10, "{expected:?}");
    for name in names {
        let save = samples.join(name);
        // A failure that `out` itself shows would follow the pass, in place of the beep.
        assert_eq!(outputs("selftest --seconds 0.5", Some(&save)), expected[..2], "{name}");
        assert_eq!(outputs(GAME, Some(&save))[..10], expected[..10], "{name}");
    }
}

#[test]
fn unusual_cpus_pass_the_self_test_and_play_pacman() {
    let names = [
        "unusual/two-stages",
        "unusual/two-ticks",
        "unusual/control-rom",
        "unusual/register-components",
        "unusual/zr-masked-on-read",
        "speed/counter-in-bits",
        "speed/counter-in-bytes",
    ];
    assert_right(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/samples"), &names);
}

#[test]
#[ignore = "needs SYMPHONY_SHARED"]
fn so_do_cpus_made_of_nand_gates() {
    let shared = std::env::var("SYMPHONY_SHARED").expect("SYMPHONY_SHARED names the shared folder");
    assert_right(&Path::new(&shared).join("samples"), &["speed/nand-alu", "speed/all-nand"]);
}

#[test]
fn a_second_memory_for_the_program_still_fails_check_8() {
    assert_eq!(outputs("selftest --seconds 0.5 --fault program-separate", None), [0xE008]);
}
