//! Playing in real time, through a pseudo-terminal.

use std::io::{Read, Write};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};
use symphony_circuit::{Circuit, ComponentKind};

use crate::Folder;

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);
const F5: &str = "\x1b[15~";
const F8: &str = "\x1b[19~";
const F10: &str = "\x1b[21~";
const LEAVE_ALTERNATE_SCREEN: &str = "\x1b[?1049l";

/// Sends each key event and its time to `out`, counts events in persistent memory, and after a
/// release shows that count as a Greek letter: α for 2, then ß, Γ, π.
const ECHO: &str = "
    mov r1, 1
    screen r1, 0x1000
    mov r1, 0xEC                ; ∞
    store_8 [0x1000], r1
poll:
    time_0 r2
    keyboard r1
    cmp r1, 0
    je poll
    out r1
    out r2
    pload r3, [zr]
    add r3, r3, 1
    pstore [zr], r3
    lsr r3, r3, 1
    add r3, r3, 0xDF
    cmp r1, 0x100
    jae poll
    store_8 [0x1000], r3
    jmp poll";

struct Terminal {
    master: Box<dyn MasterPty + Send>,
    child: Box<dyn Child + Send + Sync>,
    keyboard: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
    unread: Vec<u8>,
    first_modes: String,
}

impl Terminal {
    fn run(folder: &Folder, arguments: &str) -> Terminal {
        let pair = native_pty_system().openpty(PtySize::default()).unwrap();
        let first_modes = format!("{:?}", pair.master.get_termios());
        let mut command = CommandBuilder::new(env!("CARGO_BIN_EXE_simulator"));
        command.args(format!("run --terminal {arguments}").split(' '));
        command.cwd(folder.0.path());
        // The default file of persistent memory must not be the developer's own.
        command.env("HOME", folder.0.path());
        command.env_remove("XDG_DATA_HOME");
        let child = pair.slave.spawn_command(command).unwrap();
        let mut reader = pair.master.try_clone_reader().unwrap();
        let (sender, output) = mpsc::channel();
        std::thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(length @ 1..) = reader.read(&mut buffer) {
                let _ = sender.send(buffer[..length].to_vec());
            }
        });
        let keyboard = pair.master.take_writer().unwrap();
        let mut terminal = Terminal {
            master: pair.master,
            child,
            keyboard,
            output,
            unread: Vec::new(),
            first_modes,
        };
        // Asked what it is, it answers as a terminal that reports no key releases.
        terminal.expect("\x1b[c");
        terminal.send("\x1b[?62c");
        terminal
    }

    fn send(&mut self, keys: &str) {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
    }

    /// Reads up to `text`, and returns what came before it.
    #[track_caller]
    fn expect(&mut self, text: &str) -> String {
        let deadline = std::time::Instant::now() + PATIENCE;
        loop {
            if let Some(at) = self.unread.windows(text.len()).position(|w| w == text.as_bytes()) {
                let before: Vec<u8> = self.unread.drain(..at + text.len()).take(at).collect();
                return String::from_utf8_lossy(&before).into_owned();
            }
            let left = deadline.checked_duration_since(std::time::Instant::now());
            match left.map(|left| self.output.recv_timeout(left)) {
                Some(Ok(bytes)) => self.unread.extend(bytes),
                _ => panic!("no {text:?} in {:?}", String::from_utf8_lossy(&self.unread)),
            }
        }
    }

    /// Checks that the command ends with `code` and the terminal restored. Returns what it printed.
    #[track_caller]
    fn finish(mut self, code: u32) -> String {
        self.expect(LEAVE_ALTERNATE_SCREEN);
        assert_eq!(self.child.wait().unwrap().exit_code(), code);
        assert_eq!(format!("{:?}", self.master.get_termios()), self.first_modes);
        self.unread.extend(self.output.iter().flatten());
        String::from_utf8_lossy(&self.unread).into_owned()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            let _ = self.child.kill();
        }
    }
}

#[test]
fn capitals_and_symbols_come_with_shift_and_0x08_is_backspace() {
    let folder = Folder::with_program(ECHO);
    let mut terminal = Terminal::run(&folder, "a.asm --record r");
    terminal.expect("∞");
    // The letters count pairs of events.
    for (keys, letter) in [("A", "ß"), ("!", "π"), (".", "Σ"), ("\x08", "σ")] {
        terminal.send(keys);
        terminal.expect(letter);
    }
    terminal.send(F10);
    terminal.finish(0);
    assert_eq!(presses(&folder), ["shift", "a", "shift", "1", ".", "backspace"]);
}

/// The keys that went down in the recording `r`.
fn presses(folder: &Folder) -> Vec<String> {
    let recording = String::from_utf8(folder.read("r")).unwrap();
    recording.lines().filter_map(|line| Some(line.split_once(" press ")?.1.to_owned())).collect()
}

#[test]
fn home_end_and_shifted_function_keys_reach_a_positional_keyboard() {
    let folder = Folder::with_program(ECHO);
    let keys = [("\x1b[H", "α"), ("\x1b[F", "ß"), ("\x1b[15;2~", "Γ"), ("\x1b[20;2~", "π")];
    let mut terminal = Terminal::run(&folder, "a.asm --record r --keyboard positional");
    terminal.expect("∞");
    for (keys, letter) in keys {
        terminal.send(keys);
        terminal.expect(letter);
    }
    terminal.send(F10);
    terminal.finish(0);
    assert_eq!(presses(&folder), ["home", "end", "f5", "f9"]);

    let mut terminal = Terminal::run(&folder, "a.asm --record r --no-persistent");
    terminal.send("\x1b[H\x1b[Hx");
    terminal.expect("α");
    terminal.send(F10);
    assert_eq!(terminal.finish(0).matches("`home` has a known code only").count(), 1);
    assert_eq!(presses(&folder), ["x"]);
}

#[test]
fn a_played_game_replays_exactly() {
    let folder = Folder::with_program(ECHO);
    let mut terminal = Terminal::run(&folder, "a.asm --record r");
    terminal.expect("∞");
    for (keys, letter) in
        [("\x1b[A".to_owned(), "α"), (format!("{F8}a"), "ß"), (format!("{F5}\r"), "Γ")]
    {
        terminal.send(&keys);
        terminal.expect(letter);
    }
    terminal.send(F10);
    let printed = terminal.finish(0);
    let value = |line: &str| line.split("out: ").nth(1)?.split(' ').next()?.parse().ok();
    let played: Vec<u32> = printed.lines().filter_map(value).collect();
    let events: Vec<u32> = played.iter().copied().step_by(2).collect();
    assert_eq!(events, [0x101, 1, 0x161, 0x61, 0x10A, 10]);
    assert_eq!(folder.run("run a.asm --headless --keys r").success().values(), played);
}

#[test]
fn persistent_memory_lasts_through_ctrl_c_and_termination() {
    let folder = Folder::with_program(ECHO);
    for (option, letter) in [("", "α"), ("", "ß"), (" --no-persistent", "α"), ("", "Γ")] {
        let mut terminal = Terminal::run(&folder, &format!("a.asm{option}"));
        terminal.expect("∞");
        terminal.send("x");
        terminal.expect(letter);
        if letter == "α" {
            terminal.send("\x03");
        } else {
            // This sends SIGHUP.
            terminal.child.clone_killer().kill().unwrap();
        }
        terminal.finish(0);
    }
}

#[test]
fn a_faulty_cpu_keeps_nothing_and_each_circuit_has_its_own_copy() {
    let folder = Folder::with_save("A");
    folder.write("a.asm", ECHO);
    let circuit = folder.read("save/schematics/architecture/A/circuit.data");
    folder.write_below("save/schematics/architecture/B/circuit.data", circuit);
    let runs = [
        ("--hz 10k", "α"),
        ("--fault asr-as-lsr", "α"),
        ("--fault asr-as-lsr", "α"),
        ("--circuit save/schematics/architecture/A", "ß"),
        ("--circuit A --save-folder save", "Γ"),
        ("--circuit B --save-folder save", "ß"),
        ("--circuit example", "ß"),
        ("--hz 10k", "ß"),
        ("--circuit save/schematics/architecture/A/circuit.data", "π"),
    ];
    for (options, letter) in runs {
        let mut terminal = Terminal::run(&folder, &format!("a.asm {options}"));
        terminal.expect("∞");
        terminal.send("x");
        terminal.expect(letter);
        terminal.send(F10);
        terminal.finish(0);
    }
}

#[test]
fn a_tone_rings_the_bell_unless_muted() {
    let source = "li r1, 440 << 16 | 50\nout r1\nmov r1, 0xEC\nstore_8 [0x100], r1\nend: jmp end";
    let folder = Folder::with_program(source);
    for (options, rings) in [("--tones", true), ("--tones --mute", false), ("--hz 1M", false)] {
        let mut terminal = Terminal::run(&folder, &format!("a.asm {options}"));
        assert_eq!(terminal.expect("∞").contains('\x07'), rings, "{options}");
        terminal.send(F10);
        terminal.finish(0);
    }
}

#[test]
fn a_failure_is_reported_after_the_terminal_is_restored() {
    let folder = Folder::with_program("jmp 0x4000");
    let printed = Terminal::run(&folder, "a.asm --seconds 1").finish(1);
    assert!(printed.contains("empty memory at 0x4000"), "{printed}");
}

#[test]
fn watching_shows_errors_and_then_the_mended_program() {
    let folder = Folder::with_program(ECHO);
    let mut terminal = Terminal::run(&folder, "a.asm --watch");
    terminal.expect("∞");
    folder.write("a.asm", "jmp nowhere");
    terminal.expect("nowhere");
    folder.write("a.asm", ECHO.replace("0xEC", "0xEA"));
    terminal.expect("Ω");
    terminal.send(F10);
    terminal.finish(0);
}

/// Shows δ, or Ω if the adder has only 16 bits.
const CARRY: &str = "
    mov r1, 1
    screen r1, 0x1000
    mov r2, 0xFFFF
    add r2, r2, 1
    lsr r2, r2, 16
    add r2, r2, 0xEA
    store_8 [0x1000], r2
end:
    jmp end";

#[test]
fn watching_follows_a_circuit_its_components_and_its_isa() {
    let folder = Folder::with_save("A");
    folder.write("a.asm", CARRY);
    let [cpu, isa, alu] =
        ["architecture/A/circuit.data", "architecture/A/spec.isa", "foundry/cpu/ALU/circuit.data"]
            .map(|file| format!("save/schematics/{file}"));
    let (whole, right) = (folder.read(&cpu), folder.read(&alu));
    let mut narrow = Circuit::from_bytes(&right).unwrap();
    narrow.components.iter_mut().find(|it| it.kind == ComponentKind::ADD).unwrap().width = Some(16);

    let options = "a.asm --watch --circuit A --save-folder save --hz 10k";
    let mut terminal = Terminal::run(&folder, options);
    terminal.expect("δ");
    folder.write(&alu, narrow.to_bytes());
    terminal.expect("Ω");
    folder.write(&cpu, &whole[..whole.len() / 2]);
    terminal.expect("Error");
    folder.write(&cpu, whole);
    terminal.expect("Ω");
    std::fs::remove_file(folder.0.path().join(alu)).unwrap();
    terminal.expect("--foundry");
    folder.write_below("save/schematics/foundry/new/ALU/circuit.data", right);
    terminal.expect("δ");
    folder.write(&isa, "[nonsense");
    terminal.expect("[nonsense");
    folder.write(&isa, include_str!("../../../asm/isa/symphony.isa"));
    terminal.expect("δ");
    terminal.send(F10);
    terminal.finish(0);
}
