//! What there is to choose from: the bundled games, and the programs among the dropped files.

use std::path::Path;

use anyhow::{Result, anyhow};
use serde::Serialize;
use symphony_files::{Files, Memory};
use symphony_judge::campaign::{LEVELS, LevelKind};
use symphony_language::assets::{Picture, SINGLE_TILES, TILES};
use symphony_language::{DEFAULT_PROGRAM, MANIFEST_FILE, bundled_games, outline};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::host::{Dropped, Host};
use crate::maze::{Maze, MazeLimit};
use crate::problem::{Answer, Refusal, send};

/// All that is built in.
#[derive(Serialize, Tsify)]
pub struct Catalogue {
    /// The default one first.
    games: Vec<Bundled>,
    /// A maze's tiles, by their values.
    tiles: Vec<Tile>,
    /// In the campaign's order.
    levels: Vec<Level>,
}

/// A level of the campaign.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Level {
    id: &'static str,
    title: &'static str,
    has_check: bool,
    is_programming: bool,
}

/// A game.
#[derive(Serialize, Tsify)]
pub struct Bundled {
    name: &'static str,
    /// The default one first.
    variants: Vec<Variant>,
}

/// One way to build a program.
#[derive(Serialize, Tsify)]
pub struct Variant {
    name: Option<String>,
    about: String,
    settings: Vec<Setting>,
    /// Only for a bundled game that takes a painted maze.
    maze: Option<MazeOffer>,
}

/// A constant that a player may change.
#[derive(Serialize, Tsify)]
pub struct Setting {
    name: String,
    help: String,
    default: f64,
    /// The least and the most.
    range: (f64, f64),
}

/// A variant's own maze, and how large another may be.
#[derive(Serialize, Tsify)]
pub struct MazeOffer {
    map: Maze,
    limit: MazeLimit,
}

/// A kind of tile.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Tile {
    name: &'static str,
    /// In a picture file, as 0xRRGGBB.
    colour: u32,
    /// Whether a maze has at most one.
    is_single: bool,
}

/// All that is built in.
#[wasm_bindgen]
pub fn catalogue() -> Answer<Catalogue> {
    let mut names = bundled_games();
    names.sort_by_key(|&name| name != DEFAULT_PROGRAM);
    let game = |name| Ok(Bundled { name, variants: variants(&Memory::default(), name)? });
    let tile =
        |(value, (colour, name))| Tile { name, colour, is_single: SINGLE_TILES.contains(&value) };
    let games = names.into_iter().map(game).collect::<Result<_>>()?;
    let levels = LEVELS.iter().map(|it| Level {
        id: it.id,
        title: it.title,
        has_check: it.kind != LevelKind::Nothing,
        is_programming: it.kind == LevelKind::Programming,
    });
    let tiles = (0..).zip(TILES).map(tile).collect();
    Ok(send(&Catalogue { games, tiles, levels: levels.collect() }))
}

/// The variants of a dropped program.
#[wasm_bindgen(js_name = variantsOf)]
pub fn variants_of(host: &Host, program: &str) -> Result<Vec<Ts<Variant>>, Refusal> {
    Ok(variants(&Dropped::new(host), program)?.iter().map(send).collect())
}

fn variants(files: &dyn Files, program: &str) -> Result<Vec<Variant>> {
    let setting = |it: symphony_language::Setting| Setting {
        name: it.name,
        help: it.help,
        default: it.default as f64,
        range: (*it.range.start() as f64, *it.range.end() as f64),
    };
    let maze = |it: &symphony_language::Variant| {
        let [columns, rows] = it.map_limit.filter(|_| it.maze)?;
        let map = Picture::map(&Memory::default(), it.map.as_ref()?).ok()?.into();
        Some(MazeOffer { map, limit: MazeLimit(columns, rows) })
    };
    let variant = |it: symphony_language::Variant| Variant {
        maze: maze(&it),
        name: it.name,
        about: it.about.unwrap_or_default(),
        settings: it.settings.into_iter().map(setting).collect(),
    };
    Ok(outline(files, program.as_ref())?.variants.into_iter().map(variant).collect())
}

/// What can be run of the dropped files.
#[derive(Serialize, Tsify)]
pub struct Programs {
    /// The likeliest first.
    programs: Vec<String>,
    /// An instruction set that came with them.
    isa: Option<String>,
}

/// The manifests among the dropped files or, if there is none, the sources.
#[wasm_bindgen(js_name = findPrograms)]
pub fn find_programs(host: &Host) -> Answer<Programs> {
    let paths = Dropped::new(host).paths();
    let name = |path: &str| {
        Path::new(path).file_name().unwrap_or_default().to_string_lossy().to_lowercase()
    };
    let those = |is_wanted: &dyn Fn(&str) -> bool| -> Vec<String> {
        let is_wanted = |name: String| !name.starts_with('.') && is_wanted(&name);
        paths.iter().filter(|path| is_wanted(name(path))).cloned().collect()
    };
    let mut programs = those(&|name| name == MANIFEST_FILE);
    let mut isas = those(&|name| name.ends_with(".isa"));
    if programs.is_empty() {
        programs = those(&|name| name.ends_with(".asm") || name.ends_with(".bin"));
        programs.sort_by_key(|path| name(path) != "main.asm");
    } else {
        // A project names its own.
        isas.retain(|isa| !programs.iter().any(|it| Path::new(isa).starts_with(folder_of(it))));
    }
    if programs.is_empty() {
        Err(anyhow!("there is no program here: no `.asm`, no `.bin` and no `{MANIFEST_FILE}`"))?;
    }
    if let [first, second, ..] = &isas[..] {
        Err(anyhow!(
            "there are several instruction sets here, `{first}` and `{second}`; give one"
        ))?;
    }
    Ok(send(&Programs { programs, isa: isas.pop() }))
}

fn folder_of(file: &str) -> &Path {
    Path::new(file).parent().unwrap_or(Path::new(""))
}
