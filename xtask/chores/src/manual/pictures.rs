//! `cargo xtask pictures`

use anyhow::ensure;
use image::{ImageFormat, RgbImage, imageops};
use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use symphony_files::printable_path;
use symphony_host::write_atomically;
use symphony_language::{BuildOptions, Program};
use symphony_machine::Picture;
use symphony_session::capture::Animation;
use symphony_tests::pacman::Bot;
use symphony_tests::{Game, Key, load};

pub const BACKDROP: image::Rgb<u8> = image::Rgb([40, 40, 48]);

const SCALE: u32 = 2;
const FRAMES_PER_SECOND: u64 = 60;
/// The game is shown from late in its "ready", for this long.
const SECONDS: u64 = 24;
const SKIPPED_FRAMES: u64 = 200;
const STILL_FRAME: u64 = 6 * FRAMES_PER_SECOND;
/// The best of this many games is shown.
const SEEDS: u64 = 16;
const MAX_GIF_BYTES: usize = 1_500_000;

pub fn run(output: Option<PathBuf>) -> anyhow::Result<()> {
    let folder = output.unwrap_or_else(folder);
    save(&folder.join("pacman-sheets.png"), &png(&super::sheets::chart()?)?)?;
    let program = Arc::new(load(crate::root().join("asm/pacman"), &BuildOptions::default())?);
    let seed = (0..SEEDS).max_by_key(|&seed| rehearse(program.clone(), seed)).unwrap_or(0);
    let (mut game, mut bot) = start(program, seed);
    let mut animation = Animation::default();
    let mut shown_until = game.elapsed();
    for frame in 0..SECONDS * FRAMES_PER_SECOND {
        bot.play(&mut game);
        let screen = enlarged(&image(&game.picture()), SCALE);
        if frame == STILL_FRAME {
            save(&folder.join("pacman.png"), &png(&screen)?)?;
        }
        // A GIF cannot show 60 pictures a second, so some frames are left out.
        if shown_until <= game.elapsed() {
            shown_until += Animation::STEP;
            let pixels = screen.pixels().map(|pixel| pixel.0).collect();
            animation.push(Picture { width: screen.width(), height: screen.height(), pixels })?;
        }
    }
    let gif = animation.finish()?;
    ensure!(gif.len() <= MAX_GIF_BYTES, "the animation has {} bytes: shorten it", gif.len());
    save(&folder.join("pacman.gif"), &gif)
}

fn start(program: Arc<Program>, seed: u64) -> (Game, Bot) {
    let mut game = Game::boot_with(program, "");
    game.run_seconds(1.0);
    game.tap(Key::Enter);
    game.run_frames(SKIPPED_FRAMES);
    let bot = Bot::new(&game, seed);
    (game, bot)
}

/// The score that a seed gets in the animation's time.
fn rehearse(program: Arc<Program>, seed: u64) -> u32 {
    let (mut game, mut bot) = start(program, seed);
    (0..SECONDS * FRAMES_PER_SECOND).for_each(|_| bot.play(&mut game));
    game.get_field("player", 0, "Player.score")
}

/// Where the manual's pictures are.
pub fn folder() -> PathBuf {
    crate::root().join("docs").join("images")
}

pub fn image(picture: &Picture) -> RgbImage {
    RgbImage::from_fn(picture.width, picture.height, |x, y| picture.pixel(x, y).into())
}

pub fn enlarged(image: &RgbImage, scale: u32) -> RgbImage {
    let (width, height) = (image.width() * scale, image.height() * scale);
    RgbImage::from_fn(width, height, |x, y| *image.get_pixel(x / scale, y / scale))
}

/// One of PacMan's pictures.
pub fn sprite(name: &str) -> anyhow::Result<RgbImage> {
    Ok(image::open(crate::root().join(format!("assets/sprites/{name}.ppm")))?.into_rgb8())
}

/// Writes in capitals, with a font that is a column of square glyphs from the space on.
pub fn write(sheet: &mut RgbImage, font: &RgbImage, text: &str, left: u32, top: u32) {
    let size = font.width();
    for (index, letter) in (0..).zip(text.to_ascii_uppercase().bytes()) {
        let glyph = imageops::crop_imm(font, 0, u32::from(letter - b' ') * size, size, size);
        for (x, y, &pixel) in
            glyph.to_image().enumerate_pixels().filter(|(.., pixel)| pixel.0 != [0; 3])
        {
            sheet.put_pixel(left + index * size + x, top + y, pixel);
        }
    }
}

pub fn png(image: &RgbImage) -> anyhow::Result<Vec<u8>> {
    let mut file = Cursor::new(Vec::new());
    image.write_to(&mut file, ImageFormat::Png)?;
    Ok(file.into_inner())
}

pub fn save(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    write_atomically(path, bytes)?;
    eprintln!("Wrote {} ({} KB)", printable_path(path), bytes.len().div_ceil(1000));
    Ok(())
}
