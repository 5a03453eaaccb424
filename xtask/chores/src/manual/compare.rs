//! `cargo xtask compare`

use anyhow::ensure;
use image::{RgbImage, imageops};
use std::path::PathBuf;
use std::sync::Arc;
use symphony_host::{Disk, write_stdout};
use symphony_language::{BuildOptions, Program, bundled_games, variants};
use symphony_machine::{Engine, Picture};
use symphony_session::check::{self, Check, Report};
use symphony_session::{Hardware, Session};
use symphony_tests::{Game, Key, load};

use super::pictures::{self, BACKDROP};

const HEADINGS: [&str; 9] = [
    "Game",
    "Screen",
    "Text, KB",
    "Instructions",
    "Memory, KiB",
    "Budget",
    "Mean cycles",
    "Worst cycles",
    "Smooth from, kHz",
];

const COLUMNS: u32 = 4;
const SCREEN_SIZE: (u32, u32) = (768, 576);
const GAP: u32 = 24;
const CAPTION_SCALE: u32 = 3;
const CAPTION_HEIGHT: u32 = 40;

/// A game or a variant that has been played.
struct Entry {
    name: String,
    program: Arc<Program>,
    report: Report,
    /// In pixels or characters.
    screen_size: (u32, u32),
    screenshot: Picture,
}

pub fn run(output: Option<PathBuf>) -> anyhow::Result<()> {
    let mut entries = Vec::new();
    for game in bundled_games() {
        for variant in
            [None].into_iter().chain(variants(&Disk, &folder(game))?.into_iter().map(Some))
        {
            entries.push(play(game, variant)?);
        }
    }
    write_stdout(table(&entries).as_bytes())?;
    let output = output.unwrap_or_else(|| pictures::folder().join("compare.png"));
    pictures::save(&output, &pictures::png(&side_by_side(&entries)?)?)?;
    for Entry { report, .. } in &entries {
        ensure!(report.smooth, "{report}");
    }
    Ok(())
}

fn folder(game: &str) -> PathBuf {
    crate::root().join("asm").join(game)
}

/// Plays what `simulator check` plays.
fn play(game: &str, variant: Option<String>) -> anyhow::Result<Entry> {
    let name = variant.as_ref().map_or(game.to_owned(), |variant| format!("{game} {variant}"));
    let program =
        Arc::new(load(folder(game), &BuildOptions { variant, ..BuildOptions::default() })?);
    let script = check::script(&Disk, &program, None, None)?;
    let mut session =
        Session::start(program.clone(), &script, Engine::Interpreter, &Hardware::Ideal)?;
    let check = Check::new(&session, program.settings.check.budget);
    let report = check.play(&mut session, check::limit(&program, &script));
    let screen_size = session.machine().screen().size();
    let screenshot = screenshot(program.clone());
    Ok(Entry { name, program, report, screen_size, screenshot })
}

/// The screen early in a game, which any arrow starts.
fn screenshot(program: Arc<Program>) -> Picture {
    // PacMan and Breakout have long openings, and a snake that nobody steers soon crashes.
    let seconds = match program.name.as_str() {
        "pacman" => 7.24,
        "breakout" => 3.0,
        _ => 0.9,
    };
    let mut game = Game::boot_with(program, "");
    game.run_seconds(1.5);
    game.tap(Key::Right);
    game.run_seconds(seconds);
    game.run_frames(1);
    game.picture()
}

/// Markdown, lined up so that it reads in a terminal too.
fn table(entries: &[Entry]) -> String {
    let row = |Entry { name, program, report, screen_size: (width, height), .. }: &Entry| {
        [
            name.clone(),
            format!("{width}x{height}"),
            program.text.len().div_ceil(1000).to_string(),
            program.instruction_count().to_string(),
            program.memory_used.div_ceil(1024).to_string(),
            report.budget.to_string(),
            report.mean_cycles.to_string(),
            report.worst_cycles.to_string(),
            report.slowest_smooth_hz.div_ceil(1000).to_string(),
        ]
    };
    let mut rows: Vec<_> =
        [HEADINGS.map(String::from)].into_iter().chain(entries.iter().map(row)).collect();
    let widths: [usize; HEADINGS.len()] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].len()).max().unwrap_or(0));
    let mut rule = widths.map(|width| format!("{:->width$}", ":"));
    rule[0] = "-".repeat(widths[0]);
    rows.insert(1, rule);
    let line = |[name, figures @ ..]: &[String; HEADINGS.len()]| {
        let figures =
            figures.iter().zip(&widths[1..]).map(|(cell, width)| format!(" {cell:>width$} |"));
        format!("| {name:0$} |{1}\n", widths[0], figures.collect::<String>())
    };
    rows.iter().map(line).collect()
}

fn side_by_side(entries: &[Entry]) -> anyhow::Result<RgbImage> {
    // The self-test's variants all look the same.
    let is_shown =
        |entry: &&Entry| entry.program.name != "selftest" || entry.program.variant.is_none();
    let entries: Vec<&Entry> = entries.iter().filter(is_shown).collect();
    let font = pictures::enlarged(&pictures::sprite("font")?, CAPTION_SCALE);
    let (width, height) = (SCREEN_SIZE.0 + GAP, CAPTION_HEIGHT + SCREEN_SIZE.1 + GAP);
    let rows = (entries.len() as u32).div_ceil(COLUMNS);
    let mut sheet = RgbImage::from_pixel(GAP + COLUMNS * width, GAP + rows * height, BACKDROP);
    for (index, entry) in (0..).zip(entries) {
        let (left, top) = (GAP + index % COLUMNS * width, GAP + index / COLUMNS * height);
        pictures::write(&mut sheet, &font, &entry.name, left, top);
        let screen = fitted(&pictures::image(&entry.screenshot));
        let x = left + (SCREEN_SIZE.0 - screen.width()) / 2;
        let y = top + CAPTION_HEIGHT + (SCREEN_SIZE.1 - screen.height()) / 2;
        imageops::replace(&mut sheet, &screen, x.into(), y.into());
    }
    Ok(sheet)
}

/// A screen at the largest whole scale that fits [`SCREEN_SIZE`], or shrunk if none does.
fn fitted(screen: &RgbImage) -> RgbImage {
    let (width, height) = SCREEN_SIZE;
    match (width / screen.width()).min(height / screen.height()) {
        0 => image::DynamicImage::from(screen.clone()).thumbnail(width, height).into_rgb8(),
        scale => pictures::enlarged(screen, scale),
    }
}
