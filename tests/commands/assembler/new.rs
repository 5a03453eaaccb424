use crate::folder::Folder;
use symphony_host::{BuildArgs, Disk};
use symphony_language::{bundled_games, outline};

#[test]
fn a_new_project_builds_whatever_its_name() {
    let folder = Folder::with(&[]);
    folder.run(["new", "games/Spiel für 'dich'"]).success().stdout("");
    let built = folder.run(["build", "games/Spiel für 'dich'"]).success().stderr("");
    assert!(built.get_output().stdout.starts_with(b"; Spiel f?r 'dich', for Turing Complete."));
}

#[test]
fn only_an_empty_folder_is_filled() {
    let folder = Folder::with(&[("used/main.asm", "mine"), ("cloned/.git/HEAD", "")]);
    folder.refuses("new used", 1, "exists already");
    folder.refuses("new used/main.asm", 1, "exists already");
    folder.refuses("new missing/../used", 1, "exists already");
    assert_eq!(folder.read("used/main.asm"), "mine");
    folder.output("new cloned");
    assert!(folder.read("cloned/rom.toml").starts_with("name = \"cloned\"\n"));
}

#[test]
fn a_copy_of_any_game_builds_the_same_bytes() {
    for game in bundled_games() {
        for variant in outline(&Disk, game.as_ref()).unwrap().variants {
            let folder = Folder::with(&[]);
            let choice = variant.name.iter().flat_map(|name| ["--variant", name]);
            folder.run(["new", "mine", "--from", game].into_iter().chain(choice)).success();
            let options = BuildArgs { variant: variant.name.clone(), ..BuildArgs::default() };
            let original = options.load(game).0.unwrap();
            let copy = BuildArgs::default().load(folder.path("mine")).0.unwrap();
            let which = format!("{game} {:?}", variant.name);
            assert!(copy.bytes == original.bytes, "{which}");
            assert!(copy.warnings.is_empty(), "{which}: {}", copy.warnings);
            assert!(copy.settings.files().all(|file| file.is_file()), "{which}");
            let running = |it: &symphony_language::Settings| {
                (it.tones, it.memory, it.check.budget, it.check.seconds, it.tests.len())
            };
            assert_eq!(running(&copy.settings), running(&original.settings), "{which}");
            let own = outline(&Disk, &folder.path("mine")).unwrap();
            assert_eq!((&*own.name, own.variants.len()), ("mine", 1), "{which}");
            assert_eq!(own.variants[0].settings, variant.settings, "{which}");
            assert_eq!(own.variants[0].map_limit, variant.map_limit, "{which}");
            assert!(!folder.read("mine/rom.toml").contains("../"), "{which}");
        }
    }
}

#[test]
fn a_copy_keeps_the_comments_and_the_sources_that_a_constant_brings_in() {
    let folder = Folder::with(&[]);
    folder.output("new mine --from PacMan --variant mini");
    let manifest = folder.read("mine/rom.toml");
    let tile = manifest.lines().find(|line| line.starts_with("TILE = 5 "));
    assert!(tile.is_some_and(|line| line.contains('#')), "{manifest}");
    assert!(folder.path("mine/sprites/blinky.png").is_file());
    let [copy, original] = ["mine", "pacman --variant mini"]
        .map(|program| folder.output(&format!("build {program} -D SNACKMAN=1 --format bin")));
    assert!(copy == original);
}

#[test]
fn a_refused_copy_makes_nothing() {
    let folder = Folder::with(&[]);
    folder.refuses("new mine --from pakman", 1, "did you mean `pacman`?");
    folder.refuses("new mine --from pacman --variant tiny", 1, "its variants are");
    folder.refuses("new mine --variant mini", 2, "--from");
    assert!(!folder.path("mine").exists());
}

#[test]
#[cfg(unix)]
fn a_project_that_cannot_be_written_whole_leaves_nothing() {
    let folder = Folder::with(&[("cloned/.git/HEAD", "")]);
    for arguments in ["new games/mine --from pacman", "new cloned --from pacman", "new mine"] {
        // No file may grow beyond one block, as on a disk that is almost full.
        let script = format!("trap '' XFSZ; ulimit -f 1; exec \"$0\" {arguments}");
        let mut shell = assert_cmd::Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_assembler")]).current_dir(folder.path(""));
        shell.assert().code(1);
        let left = walkdir::WalkDir::new(folder.path("")).min_depth(1).into_iter();
        let left: Vec<_> = left.map(|it| it.unwrap().file_name().to_owned()).collect();
        assert_eq!(left, ["cloned", ".git", "HEAD"], "{arguments}");
    }
}
