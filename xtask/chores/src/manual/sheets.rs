//! A chart of PacMan's sheets, with what each frame is for.

use anyhow::ensure;
use image::{RgbImage, imageops};

use super::pictures::{self, BACKDROP};

const WAYS: [&str; 4] = ["right", "down", "left", "up"];
const SCALE: u32 = 3;
const MARGIN: u32 = 20;
const GAP: u32 = 3;
const HEADING_HEIGHT: u32 = 36;
const SIZE: (u32, u32) = (1020, 860);

/// Each of `first` with each of `second`.
fn pairs(first: &[&str], second: &[&str]) -> Vec<String> {
    first.iter().flat_map(|a| second.iter().map(move |b| format!("{a} {b}"))).collect()
}

fn list(names: &str) -> Vec<String> {
    names.split(", ").map(String::from).collect()
}

/// A frame for each set of neighbouring walls, and then the inner corners.
fn walls() -> Vec<String> {
    let joins = (1..16).map(|set| {
        let ways = (0..4).filter(|way| set >> way & 1 == 1).map(|way| &WAYS[way][..1]);
        format!("joins {}", ways.collect::<String>())
    });
    let corners = pairs(&["corner"], &["rd", "dl", "lu", "ur"]);
    ["alone".into()].into_iter().chain(joins).chain(corners).collect()
}

/// The sheets' names and their frames' labels, in the chart's columns.
fn columns() -> [Vec<(&'static str, Vec<String>)>; 5] {
    let fruits = "cherries, strawberry, peach, apple, grapes, flagship, bell, key";
    let values = format!("ghost 1, ghost 2, ghost 3, ghost 4, {fruits}");
    [
        vec![("pacman", pairs(&WAYS, &["shut", "half", "open"])), ("eyes", list(&WAYS.join(", ")))],
        vec![
            ("death", (1..=11).map(|pose| format!("pose {pose}")).collect()),
            ("frightened", pairs(&["blue", "white"], &["1", "2"])),
        ],
        vec![("blinky", pairs(&WAYS, &["1", "2"])), ("fruit", list(fruits))],
        vec![("points", list(&values)), ("dots", list("dot, energizer, door"))],
        vec![("walls", walls())],
    ]
}

pub fn chart() -> anyhow::Result<RgbImage> {
    let font = pictures::sprite("font")?;
    let large_font = pictures::enlarged(&font, 2);
    let mut chart = RgbImage::from_pixel(SIZE.0, SIZE.1, BACKDROP);
    let columns = columns();
    let pitch = (SIZE.0 - MARGIN) / columns.len() as u32;
    for (index, column) in (0..).zip(columns) {
        let (left, mut top) = (MARGIN + index * pitch, MARGIN);
        for (name, labels) in column {
            let sheet = pictures::enlarged(&pictures::sprite(name)?, SCALE);
            let (width, height) = (sheet.width(), sheet.height() / labels.len() as u32);
            ensure!(height * labels.len() as u32 == sheet.height(), "`{name}` has other frames");
            pictures::write(&mut chart, &large_font, name, left, top);
            top += HEADING_HEIGHT;
            for (frame, label) in (0..).zip(labels) {
                let picture = imageops::crop_imm(&sheet, 0, frame * height, width, height);
                imageops::replace(&mut chart, &*picture, left.into(), top.into());
                let middle = top + (height - font.width()) / 2;
                pictures::write(&mut chart, &font, &label, left + width + 3 * GAP, middle);
                top += height + GAP;
            }
            top += MARGIN;
        }
    }
    Ok(chart)
}
