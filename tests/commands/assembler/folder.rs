//! A scratch folder to run the command in.

use assert_cmd::Command;
use assert_cmd::assert::Assert;
use std::fs;
use std::path::PathBuf;

/// The home folder inside it.
pub const HOME: &str = "Игрок 玩家";

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Lists a folder as a library of the user's Steam.
    #[cfg(target_os = "linux")]
    pub fn add_steam_library(&self, name: &str) {
        let path = self.path(name).display().to_string();
        let list = format!(
            "\"libraryfolders\"\n{{\n\t\"1\"\n\t{{\n\t\t\"path\"\t\t\"{path}\"\n\t}}\n}}\n"
        );
        self.write(&format!("{HOME}/.local/share/Steam/steamapps/libraryfolders.vdf"), &list);
    }

    /// The command, with this folder as the user's home too, so that it never sees real saves.
    pub fn command<'a>(&self, arguments: impl IntoIterator<Item = &'a str>) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_assembler"));
        command.args(arguments).current_dir(&self.0).env_remove("XDG_DATA_HOME");
        command.env_remove("SNAP_USER_DATA");
        let home = self.path(HOME);
        command
            .env("HOME", &home)
            .env("USERPROFILE", &home)
            .env("APPDATA", home.join("AppData/Roaming"));
        command
    }

    pub fn run<'a>(&self, arguments: impl IntoIterator<Item = &'a str>) -> Assert {
        self.command(arguments).assert()
    }

    /// The stdout of a command that must succeed.
    #[track_caller]
    pub fn output(&self, arguments: &str) -> Vec<u8> {
        self.run(arguments.split(' ')).success().get_output().stdout.clone()
    }

    /// Checks that a command exits with `code`, with nothing on stdout and `phrase` on stderr.
    #[track_caller]
    pub fn refuses(&self, arguments: &str, code: i32, phrase: &str) {
        let outcome = self.run(arguments.split(' ')).code(code).stdout("");
        let said = String::from_utf8_lossy(&outcome.get_output().stderr);
        assert!(said.contains(phrase), "no `{phrase}` in:\n{said}");
    }
}
