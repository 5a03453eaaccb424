use crate::folder::Folder;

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
    assert_eq!(folder.read("used/main.asm"), "mine");
    folder.output("new cloned");
    assert!(folder.read("cloned/rom.toml").starts_with("name = \"cloned\"\n"));
}
