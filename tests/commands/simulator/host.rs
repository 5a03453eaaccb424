//! What the command needs of the system that it runs on.

/// The results are the same after falling back to the interpreter, so no other test would tell.
#[test]
#[cfg(target_arch = "x86_64")]
fn pacman_runs_as_native_code() {
    use symphony_machine::Engine;
    use symphony_session::{Event, Hardware, Limit, Script, Session};

    let pacman = symphony_host::BuildArgs::default().load("pacman").0.unwrap();
    let mut session =
        Session::start(pacman.into(), &Script::default(), Engine::Native, &Hardware::Ideal)
            .unwrap();
    let limit = Limit::NONE.or_cycles(3_000_000);
    while !matches!(session.run(limit), Event::Limit | Event::Ended(_)) {}
    assert_eq!((session.cycles(), session.machine().engine()), (3_000_000, Engine::Native));
}

/// Only on Linux can the display be taken away, so that the game does not go on for ever.
#[test]
#[cfg(target_os = "linux")]
fn no_arguments_means_playing() {
    let folder = crate::Folder::with(&[]);
    let output = folder.command("").env_clear().env("HOME", folder.0.path()).output().unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(said.starts_with("Playing PacMan") && said.contains("not a terminal"), "{said}");
    assert_eq!(output.status.code(), Some(1));
}
