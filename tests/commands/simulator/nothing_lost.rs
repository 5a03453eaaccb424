//! No run destroys an input or loses what it should have saved.

use std::io::Cursor;

use image::AnimationDecoder;
use image::codecs::gif::GifDecoder;

use crate::Folder;

const MANIFEST: &str = "name = 'a'\nsources = ['a.asm']\n[check]\nkeys = 'own.keys'\n\
                        [[test]]\nname = 't'\nscreenshot = 'want.png'\n";

#[test]
fn no_output_replaces_any_input_or_another_output() {
    let files = [
        ("a.asm", "done:\njmp done"),
        ("rom.toml", MANIFEST),
        ("k.keys", "1 tap up"),
        ("own.keys", "1 tap up"),
        ("in.txt", "1"),
        ("want.png", "a picture"),
        ("script", "screen want.png"),
    ];
    let folder = Folder::with(&files);
    let inputs = [
        "run . --headless --keys k.keys --record k.keys",
        "run . --headless --keys k.keys --persistent ./k.keys",
        "run . --input in.txt --vcd in.txt",
        "run . --headless --screenshot want.png",
        "run . --gif own.keys",
        "profile . --keys k.keys --flame k.keys",
        "debug . -x script",
    ];
    for command in inputs {
        folder.run(command).failure(&["is an input"]);
    }
    for command in ["run . --gif x --record ./x", "run . --headless --record x --persistent x"] {
        folder.run(command).failure(&["two outputs"]);
    }
    folder.run("profile . --flame x --plot x").failure(&["two outputs"]);
    files.iter().for_each(|(name, text)| assert_eq!(folder.read(name), text.as_bytes()));

    folder.write("rom.toml", format!("{MANIFEST}[[test]]\nname = 'u'\nscreenshot = 'want.png'"));
    folder.run("test . --update").failure(&["two outputs"]);
    folder.write("rom.toml", MANIFEST.replace("want.png", "a.asm"));
    folder.run("test . --update").failure(&["is an input"]);
}

#[test]
#[cfg(unix)]
fn an_interrupted_headless_run_saves_its_files() {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};

    let folder =
        Folder::with(&[("a.asm", "mov r1, 7\npstore [zr], r1\nout r1\nspin:\nnop\njmp spin")]);
    let mut command =
        folder.command("run a.asm --headless --seconds 9999999 --record r --persistent p");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    let signal = format!("kill -INT {}", child.id());
    assert!(Command::new("sh").args(["-c", &signal]).status().unwrap().success());
    assert_eq!(child.wait().unwrap().code(), Some(1));
    assert_eq!(folder.read("p"), [0, 0, 0, 7]);
    assert_eq!(folder.run("run a.asm --headless --keys r").success().values(), [7]);
}

#[test]
fn a_gif_that_cannot_be_made_costs_no_other_file() {
    let folder = Folder::with(&[(
        "a.asm",
        "mov r1, 7\npstore [zr], r1\nli r1, 0x1B80010\nout r1\nx:\njmp x",
    )]);
    let command = "run a.asm --gif g.gif --tones --wav w.wav --record r --persistent p";
    folder.run(command).failure(&["never used the screen"]);
    assert_eq!(folder.read("p"), [0, 0, 0, 7]);
    assert!(
        folder.read("r").starts_with(b"symphony-keys") && folder.read("w.wav").starts_with(b"RIFF")
    );
}

/// A moment of text, then 80x60 pixels of which the first is red.
const TWO_SIZES: &str = "
    mov r1, 1
    screen r1, 0x8000
    mov r2, 0xE0
    store_8 [0x8000], r2
    .repeat 4
        wait
    .endrepeat
    screen zr, 2
    mov r1, 2
    screen r1, SIZE
idle:
    wait
    jmp idle";

#[test]
fn a_gif_has_the_size_that_the_screen_had_for_longest() {
    let folder = Folder::with_program(TWO_SIZES);
    folder.run("run a.asm -D SIZE=19 --seconds 1 --gif a.gif").success();
    let frames = GifDecoder::new(Cursor::new(folder.read("a.gif"))).unwrap().into_frames();
    let frames = frames.collect_frames().unwrap();
    let last = frames.last().unwrap().buffer();
    assert_eq!((last.dimensions(), last[(0, 0)].0), ((80, 60), [255, 0, 0, 255]));
    let milliseconds = frames.iter().map(|frame| frame.delay().numer_denom_ms().0).sum::<u32>();
    assert_eq!(milliseconds, 1000);
}

#[test]
fn a_screenshot_is_what_its_name_says() {
    let folder = Folder::with_program(TWO_SIZES);
    let save = |name: &str| {
        folder.run(&format!("run a.asm -D SIZE=19 --headless --seconds 1 --screenshot {name}"))
    };
    let kinds: [(_, &[u8]); 5] = [
        ("x.JPG", b"\xFF\xD8\xFF"),
        ("x.bmp", b"BM"),
        ("x.gif", b"GIF"),
        ("x.ppm", b"P6"),
        ("x", b"\x89PNG"),
    ];
    for (name, start) in kinds {
        save(name).success();
        assert!(folder.read(name).starts_with(start), "{name}");
    }
    assert_eq!(save("x.webp").code, Some(2));
}

#[test]
fn a_tiny_screen_gets_a_hint_of_the_older_resolutions() {
    let folder = Folder::with_program(TWO_SIZES);
    let said = |options: &str| {
        folder
            .run(&format!("run a.asm --headless --seconds 1 --screenshot s.png {options}"))
            .success()
            .stderr
    };
    assert!(
        said("-D SIZE=2").contains("only 12x9 pixels") && said("-D SIZE=2").contains("--older-res")
    );
    assert_eq!(said("-D SIZE=2 --older-resolutions") + &said("-D SIZE=19"), "");
}

#[test]
fn an_output_that_cannot_be_written_is_refused_before_the_work() {
    let files = [("a.asm", "out 7\nend: jmp end"), ("rom.toml", MANIFEST), ("want.png", "old")];
    let folder = Folder::with(&files);
    let path = folder.0.path().join("want.png");
    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(&path, permissions).unwrap();
    let commands = [
        "run a.asm --record",
        "run a.asm --persistent",
        "run a.asm --headless --record",
        "run a.asm --headless --screenshot",
        "run a.asm --headless --persistent",
        "run a.asm --gif",
        "run a.asm --vcd",
        "run a.asm --tones --wav",
        "profile a.asm --flame",
        "profile a.asm --flame-worst",
        "profile a.asm --plot",
        "level a.asm --screenshot",
        "diagnose example -o",
    ];
    for command in commands {
        let outcome = folder.run(&format!("{command} want.png")).failure(&["read-only"]);
        assert_eq!(outcome.stdout, "", "{command}");
    }
    assert_eq!(folder.run("test . --update").failure(&["read-only"]).stdout, "");
    let invalid = if cfg!(windows) { "what?".to_owned() } else { "n".repeat(300) };
    for name in ["a.asm/p", "a.asm/new/p", "new/", &invalid] {
        let outcome = folder.run(&format!("run a.asm --headless --persistent {name}"));
        assert_eq!(outcome.failure(&["cannot"]).stdout, "", "{name}");
    }
    assert_eq!(std::fs::read_dir(folder.0.path()).unwrap().count(), files.len());
}

#[test]
fn a_dash_is_stdout_or_is_refused() {
    let folder = Folder::with_program("out 4321\nidle:\nwait\njmp idle");
    let texts = [
        ("run a.asm --cycles 9 --headless --record", "4321"),
        ("run a.asm --cycles 9 --vcd", "4321"),
        ("profile a.asm --cycles 999 --flame", "cycles"),
        ("diagnose example-mistake -o", ""),
    ];
    for (command, result) in texts {
        let printed = folder.run(&format!("{command} file")).stdout;
        let outcome = folder.run(&format!("{command} -"));
        assert!(outcome.stdout.as_bytes() == folder.read("file"), "{command}");
        assert!(
            printed.contains(result) && outcome.stderr.contains(printed.trim_end()),
            "{command}"
        );
    }
    let refused = [
        "run --record -",
        "run --record - --vcd -",
        "run --headless --persistent -",
        "run --headless --screenshot -",
        "run --gif -",
        "run --wav -",
        "level --screenshot -",
        "profile --flame - --plot -",
    ];
    for command in refused {
        let outcome = folder.run(command);
        assert!(outcome.code == Some(2) && outcome.stderr.contains("stdout"), "{outcome:?}");
    }
    assert!(!folder.0.path().join("-").exists());
}

const SAVES_7: &str = "mov r1, 7\npstore [100], r1\npstore [200], zr\nend: jmp end";

#[test]
fn a_file_of_persistent_memory_keeps_its_length() {
    let folder = Folder::with(&[("a.asm", SAVES_7)]);
    let mut image = vec![0; 32 << 10];
    image[203] = 9;
    folder.write("disk", &image);
    folder.run("run a.asm --headless --persistent disk").success();
    (image[103], image[203]) = (7, 0);
    assert!(folder.read("disk") == image);
}

#[test]
#[cfg(unix)]
fn a_link_to_a_file_that_is_not_there_yet_stays_a_link() {
    let folder = Folder::with(&[("a.asm", SAVES_7)]);
    let path = |name| folder.0.path().join(name);
    std::fs::create_dir(path("links")).unwrap();
    let links = [
        ("p", "links/p"),
        ("links/p", "../disk"),
        ("r", "keys"),
        ("lost", "no/where"),
        ("loop", "loop"),
    ];
    for (link, target) in links {
        std::os::unix::fs::symlink(target, path(link)).unwrap();
    }
    let run = |options: &str| folder.run(&format!("run a.asm --headless {options}"));
    run("--persistent p --record disk").failure(&["two outputs"]);
    run("--persistent lost").failure(&["cannot write `lost`"]);
    run("--record loop").failure(&["cannot write `loop`"]);
    run("--persistent p --record r").success();
    assert!(folder.read("disk")[103] == 7 && folder.read("keys").starts_with(b"symphony-keys"));
    assert!(links.iter().all(|&(link, _)| path(link).is_symlink()));
}
