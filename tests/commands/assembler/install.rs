//! `assembler install`, on made-up save folders.

use crate::folder::{Folder, HOME};
use std::fs;
use symphony_bundle::{IO_LEVEL_ISA, SYMPHONY_ISA};
use symphony_isa::{Isa, assemble};

const WINDOWS: &str = "AppData/Roaming/Turing Complete";
const LINUX: &str = ".local/share/Turing Complete";
#[cfg(target_os = "linux")]
const PROTON: &str =
    "steamapps/compatdata/1444480/pfx/drive_c/users/steamuser/AppData/Roaming/Turing Complete";
const ARCHITECTURE: &str = "Мой CPU 交响";
const SOURCE: &str = "top: li r1, 0x12345\ncall top\n";

/// A player with a program, `game.asm`.
struct Player {
    folder: Folder,
    /// The save folder's `schematics`, from `folder`.
    schematics: String,
}

impl Player {
    fn with_saves_in(saves: &str) -> Self {
        let player = Self {
            folder: Folder::with(&[("game.asm", SOURCE)]),
            schematics: format!("{HOME}/{saves}/schematics"),
        };
        player.add_architecture(ARCHITECTURE, SYMPHONY_ISA);
        player
    }

    fn new() -> Self {
        Self::with_saves_in(WINDOWS)
    }

    fn add_architecture(&self, name: &str, isa: &str) {
        self.folder.write(&format!("{}/architecture/{name}/spec.isa", self.schematics), isa);
    }

    fn sandbox(&self, file: &str) -> String {
        format!("{}/architecture/{ARCHITECTURE}/sandbox/{file}", self.schematics)
    }

    /// Gives stdout and stderr.
    #[track_caller]
    fn install(&self, arguments: &[&str]) -> (String, String) {
        let outcome = self.folder.run(["install"].iter().chain(arguments).copied()).success();
        let output = outcome.get_output();
        (
            String::from_utf8_lossy(&output.stdout).into(),
            String::from_utf8_lossy(&output.stderr).into(),
        )
    }

    /// What the game would make of an installed file.
    fn loaded(&self, file: &str, isa: &str) -> Vec<u8> {
        let isa = Isa::parse("spec.isa", isa.as_bytes()).unwrap();
        assemble(&isa, file, self.folder.read(file).as_bytes()).unwrap().bytes
    }

    fn built(&self) -> Vec<u8> {
        self.folder.output("build game.asm --format bin")
    }

    fn has_nothing_installed(&self) -> bool {
        !self.folder.path(&self.sandbox("")).exists()
    }
}

#[test]
fn it_finds_the_saves_of_each_system() {
    let places = [
        WINDOWS,
        LINUX,
        "Library/Application Support/Turing Complete",
        #[cfg(target_os = "linux")]
        &format!(".steam/steam/{PROTON}"),
        #[cfg(target_os = "linux")]
        &format!(".var/app/com.valvesoftware.Steam/.local/share/Steam/{PROTON}"),
    ];
    for saves in places {
        let player = Player::with_saves_in(saves);
        let (said, warned) = player.install(&["game.asm"]);
        assert_eq!(
            player.loaded(&player.sandbox("game.asm"), SYMPHONY_ISA),
            player.built(),
            "{saves}"
        );
        assert!(
            said.contains(ARCHITECTURE) && said.contains("RAM") && warned.is_empty(),
            "{said}{warned}"
        );
    }
}

#[test]
#[cfg(target_os = "linux")]
fn it_finds_a_steam_library_on_another_drive() {
    let player = Player::with_saves_in(&format!("Игры D/{PROTON}"));
    player.folder.add_steam_library(&format!("{HOME}/Игры D"));
    player.install(&["game.asm"]);
    assert!(!player.has_nothing_installed());
}

#[test]
fn old_saves_are_used_only_if_there_are_no_others() {
    let old = Player::with_saves_in("AppData/Roaming/Godot/app_userdata/Turing Complete");
    assert!(old.install(&["game.asm", "--dry-run"]).1.contains("before version 2.1"));
    old.folder
        .write(&format!("{HOME}/{WINDOWS}/schematics/architecture/New/spec.isa"), SYMPHONY_ISA);
    assert!(old.install(&["game.asm"]).0.contains("\"New\""));
    assert!(old.has_nothing_installed());
}

#[test]
fn it_asks_for_the_folder_if_there_is_none_or_several() {
    let hidden = Player::with_saves_in("elsewhere");
    hidden.folder.refuses("install game.asm", 1, "--save-folder");
    hidden.folder.refuses("install game.asm --save-folder .", 1, "no `schematics`");
    hidden.install(&["game.asm", "--save-folder", &format!("{HOME}/elsewhere")]);
    assert!(
        hidden
            .install(&["game.asm", "--save-folder", &hidden.sandbox("")])
            .0
            .contains("up to date")
    );

    let two = Player::new();
    two.folder.write(&format!("{HOME}/{LINUX}/schematics/file"), "");
    two.folder.refuses("install game.asm", 1, "several save folders");
}

#[test]
fn several_architectures_are_listed() {
    let player = Player::new();
    player.add_architecture("Old/Overture", "[instructions]\nadd\n01000100\n");
    let list = format!(
        "\"Old/Overture\"  (the program does not build for it)\n  --architecture \"{ARCHITECTURE}\"\n"
    );
    player.folder.refuses("install game.asm", 1, &list);
    player.folder.refuses("install game.asm --architecture LEG", 1, "no architecture `LEG`");
    player.folder.refuses("install game.asm --architecture Old/Overture", 1, "game.asm:1:");
    assert!(player.has_nothing_installed());
    player.install(&["game.asm", "--architecture", &ARCHITECTURE.to_uppercase()]);
    assert!(!player.has_nothing_installed());
}

#[test]
fn the_players_own_isa_decides() {
    let player = Player::new();
    player.folder.write("mul.asm", "mul r1, r2, r3");
    player.folder.refuses("install mul.asm", 1, "nothing was installed");
    let mul = "mul %a(register), %b(register), %c(register)\n00101100 aaaabbbb 0000cccc 00000000";
    let extended = format!("{SYMPHONY_ISA}\n{mul}\n");
    player.add_architecture(ARCHITECTURE, &extended);
    player.install(&["mul.asm"]);
    assert_eq!(player.loaded(&player.sandbox("mul.asm"), &extended), [0x2C, 0x12, 3, 0]);

    player.add_architecture(ARCHITECTURE, "[instructions]\nnop\n0000\n");
    player.folder.refuses("install game.asm", 1, "spec.isa:3:1");
}

#[test]
fn a_players_own_li_is_the_one_that_their_source_gets() {
    let player = Player::new();
    let isa =
        format!("{SYMPHONY_ISA}\nli %a(register), %v:U32(immediate)\n#xFF aaaaaaaa %v[47:0]\n");
    player.add_architecture(ARCHITECTURE, &isa);
    player.install(&["game.asm"]);
    let bytes = player.loaded(&player.sandbox("game.asm"), &isa);
    assert_eq!(bytes[..8], [0xFF, 0x11, 0, 0, 0, 0x01, 0x23, 0x45]);
}

#[test]
fn with_no_program_it_installs_pacman() {
    let player = Player::new();
    assert_eq!(player.install(&[]).1, "");
    let installed = player.loaded(&player.sandbox("pacman.asm"), SYMPHONY_ISA);
    assert!(installed == player.folder.output("build --format bin"));
}

#[test]
fn the_packed_form_has_the_players_opcodes() {
    // Every form with an immediate has the top bit set as well.
    let isa = IO_LEVEL_ISA.replace("\n0011", "\n1011").replace("\n0101", "\n1101");
    let player = Player::new();
    player.add_architecture(ARCHITECTURE, &isa);
    player.install(&["game.asm"]);
    player.install(&["game.asm", "--format", "packed", "--name", "packed"]);
    let bytes = player.loaded(&player.sandbox("game.asm"), &isa);
    assert_eq!(player.loaded(&player.sandbox("packed.asm"), &isa), bytes);
    assert_eq!(bytes[0], player.built()[0] | 0x80);
}

#[test]
fn it_installs_what_build_gives_for_the_players_symphony() {
    let isa = IO_LEVEL_ISA.replace("\n0011", "\n1011").replace("r1 0001", "r1 0010");
    let isa = isa.replace("r2 0010", "r2 0001");
    let player = Player::new();
    player.add_architecture(ARCHITECTURE, &isa);
    player.folder.write("spec.isa", &isa);
    player.folder.output("new mine");
    for game in ["pacman", "mine"] {
        player.install(&[game]);
        let text = player.folder.read(&player.sandbox(&format!("{game}.asm")));
        assert!(text.as_bytes() == player.folder.output(&format!("build {game} --isa spec.isa")));
    }
    player.add_architecture(ARCHITECTURE, "[instructions]\nnop\n00000000\n");
    player.folder.refuses("install pacman", 1, "pacman needs a Symphony");
    player.folder.refuses("install mine", 1, "the library needs a Symphony");
    player.folder.refuses("install mine", 1, "this instruction set is no Symphony: ");
}

#[test]
fn bytes_need_no_isa() {
    let player = Player::new();
    let bytes = format!("abcdefghij{}k", "\0".repeat(200));
    player.folder.write("rom.bin", &bytes);
    player.add_architecture(ARCHITECTURE, &SYMPHONY_ISA.replace(":U16", ""));
    player.folder.refuses("install game.asm", 1, "2.1.269");
    for format in ["asm", "packed"] {
        player.install(&["rom.bin", "--format", format]);
        for order in ["big", "little"] {
            let isa =
                format!("[settings]\nendianness = {order}\n\n[instructions]\nnop\n00000000\n");
            assert_eq!(player.loaded(&player.sandbox("rom.asm"), &isa), bytes.as_bytes());
        }
    }
}

#[test]
fn every_replaced_file_is_kept() {
    let player = Player::new();
    let versions = ["mine", &"a longer one ".repeat(1000)];
    for text in versions {
        player.folder.write(&player.sandbox("game.asm"), text);
        assert!(player.install(&["game.asm"]).0.contains(".bak"));
    }
    assert!(player.install(&["game.asm"]).0.contains("up to date"));
    let copies =
        ["game.asm.1.bak", "game.asm.2.bak"].map(|copy| player.folder.read(&player.sandbox(copy)));
    assert_eq!(copies, versions);
    assert_eq!(fs::read_dir(player.folder.path(&player.sandbox(""))).unwrap().count(), 3);
}

#[test]
fn a_source_in_the_save_folder_is_not_replaced_by_its_own_build() {
    let player = Player::new();
    let source = player.sandbox("mine.asm");
    player.folder.write(&source, SOURCE);
    player.folder.run(["install", &source]).code(1);
    assert_eq!(player.folder.read(&source), SOURCE);
}

#[test]
fn a_dry_run_writes_nothing() {
    let player = Player::new();
    assert!(player.install(&["game.asm", "--dry-run"]).0.starts_with("Would write"));
    assert!(player.has_nothing_installed());
    player.folder.write(&player.sandbox("game.asm"), "mine");
    assert!(player.install(&["game.asm", "--dry-run"]).0.contains("game.asm.1.bak"));
    assert_eq!(player.folder.read(&player.sandbox("game.asm")), "mine");
    assert!(!player.folder.path(&player.sandbox("game.asm.1.bak")).exists());
}

#[test]
fn a_name_cannot_leave_the_folder() {
    let player = Player::new();
    player.folder.refuses("install game.asm --name ../spec", 2, "without a folder");
    player.folder.write("rom.toml", "name = \"../up\"\nsources = [\"game.asm\"]");
    player.install(&["rom.toml"]);
    assert!(player.folder.path(&player.sandbox(".._up.asm")).is_file());
}

#[test]
fn a_text_that_would_stall_the_game_needs_a_choice() {
    let player = Player::new();
    player.folder.write("huge.asm", &"nop\n".repeat(20_001));
    player.folder.refuses("install huge.asm", 1, "--format packed");
    assert!(player.has_nothing_installed());
    assert_eq!(player.install(&["huge.asm", "--format", "packed"]).1, "");
    assert_eq!(player.loaded(&player.sandbox("huge.asm"), SYMPHONY_ISA), [0; 80_004]);
    assert!(player.install(&["huge.asm", "--format", "asm"]).1.contains("may stall"));

    player.folder.write("large.asm", &"nop\n".repeat(8_001));
    assert!(player.install(&["large.asm"]).1.contains("--format packed"));
}

#[test]
fn constants_and_quirks_are_as_for_build() {
    let player = Player::new();
    player.folder.write("game.asm", "U8 N");
    player.install(&["game.asm", "-D", "N=257", "--quirks"]);
    let text = player.folder.read(&player.sandbox("game.asm"));
    assert_eq!(assemble(Isa::symphony(), "", text.as_bytes()).unwrap().bytes, [1]);
}

#[test]
fn an_install_that_fails_leaves_no_copy() {
    let player = Player::new();
    let path = player.folder.path(&player.sandbox("game.asm"));
    player.folder.write(&player.sandbox("game.asm"), "mine");
    let mut permissions = fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    player.folder.refuses("install game.asm", 1, "read-only");
    assert_eq!(fs::read_dir(path.parent().unwrap()).unwrap().count(), 1);
    assert_eq!(player.folder.read(&player.sandbox("game.asm")), "mine");
}

#[test]
#[cfg(windows)]
fn a_file_that_the_game_holds_open_is_named_as_such() {
    use std::os::windows::fs::OpenOptionsExt;

    let player = Player::new();
    let path = player.folder.path(&player.sandbox("game.asm"));
    player.folder.write(&player.sandbox("game.asm"), "mine");
    // Shared with nobody, and with readers.
    for sharing in [0, 1] {
        let _held = fs::File::options().read(true).share_mode(sharing).open(&path).unwrap();
        player.folder.refuses("install game.asm", 1, "another program has it open");
        assert_eq!(fs::read_dir(path.parent().unwrap()).unwrap().count(), 1);
    }
}
