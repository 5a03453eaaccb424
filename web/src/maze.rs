//! A painted maze: its faults, its file and its link.

use anyhow::{Context, anyhow};
use serde::{Deserialize, Serialize};
use symphony_language::assets::{self, Picture};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::host::{Dropped, Host};
use crate::packing::{pack, unpack};
use crate::problem::{Answer, Refusal, receive, send};

/// A link has this byte, the width, and the tiles.
const LINK_VERSION: u8 = 1;

/// A map.
#[derive(Clone, Serialize, Deserialize, Tsify)]
pub struct Maze {
    width: usize,
    /// Row by row.
    tiles: Vec<u8>,
}

/// The most columns and rows.
#[derive(Clone, Copy, Serialize, Deserialize, Tsify)]
pub struct MazeLimit(pub usize, pub usize);

/// Why a maze cannot be played.
#[derive(Serialize, Tsify)]
pub struct MazeFault {
    /// The indices of the tiles to mark.
    tiles: Vec<usize>,
    reason: String,
}

impl Maze {
    pub fn picture(&self) -> anyhow::Result<Picture> {
        Picture::of_tiles(self.width, self.tiles.clone()).context("this is no maze")
    }

    /// `picture`, unless it is too large to be painted on.
    fn within(picture: Picture, MazeLimit(columns, rows): MazeLimit) -> Answer<Maze> {
        let Picture { width, height, .. } = picture;
        if width > columns || height > rows {
            Err(anyhow!(
                "this maze has {width} x {height} tiles, and at most {columns} x {rows} fit\n\
                 In a picture of a maze, each pixel is one tile."
            ))?;
        }
        Ok(send(&Maze::from(picture)))
    }
}

impl From<Picture> for Maze {
    fn from(picture: Picture) -> Maze {
        Maze { width: picture.width, tiles: picture.values }
    }
}

/// All that a build would refuse a maze for.
#[wasm_bindgen(js_name = mazeFaults)]
pub fn maze_faults(maze: &Ts<Maze>, limit: &Ts<MazeLimit>) -> Result<Vec<Ts<MazeFault>>, Refusal> {
    let MazeLimit(columns, rows) = receive(limit)?;
    let faults = assets::maze_faults(&receive(maze)?.picture()?, Some([columns, rows]));
    Ok(faults
        .into_iter()
        .map(|it| send(&MazeFault { tiles: it.tiles, reason: it.reason }))
        .collect())
}

/// A maze as a PPM file.
#[wasm_bindgen(js_name = mazePpm)]
pub fn maze_ppm(maze: &Ts<Maze>) -> Result<String, Refusal> {
    Ok(receive(maze)?.picture()?.map_as_ppm())
}

/// The maze in the first dropped file.
#[wasm_bindgen(js_name = readMaze)]
pub fn read_maze(host: &Host, limit: &Ts<MazeLimit>) -> Answer<Maze> {
    let files = Dropped::new(host);
    let path = files.paths().into_iter().next().context("there is no picture")?;
    Maze::within(Picture::map(&files, &path.as_str().into())?, receive(limit)?)
}

/// A maze as a text for a link.
#[wasm_bindgen(js_name = packMaze)]
pub fn pack_maze(maze: &Ts<Maze>) -> Result<String, Refusal> {
    let Maze { width, tiles } = receive(maze)?;
    Ok(pack(&[&[LINK_VERSION, width.try_into()?][..], &tiles].concat()))
}

/// The maze in a link's text.
#[wasm_bindgen(js_name = unpackMaze)]
pub fn unpack_maze(text: &str, limit: &Ts<MazeLimit>) -> Answer<Maze> {
    let picture = match unpack(text, usize::from(u16::MAX)).as_deref() {
        Some([LINK_VERSION, width, tiles @ ..]) => Picture::of_tiles((*width).into(), tiles.into()),
        _ => None,
    };
    let damaged = "the maze in this link is damaged\nPerhaps only a part of the link was copied.";
    Maze::within(picture.context(damaged)?, receive(limit)?)
}
