//! What is round the maze, and the banners over it.

use symphony_tests::pacman::Bot;
use symphony_tests::{Game, Key};

use crate::rom::{self, Rom, VARIANTS};
use crate::screen::{Bitmap, assert_maze_is_shown, find, shows};

const YELLOW: u8 = 0xF8;

#[test]
fn in_play_the_panels_offer_only_keys_that_work() {
    let game = rom::playing(None);
    assert!(["ARROWS", "WASD", "PAUSE", "ESC"].iter().all(|words| shows(&game, words)));
    assert!(!["ENTER", "TWO", "TEST"].iter().any(|words| shows(&game, words)));
}

/// Whether the words have a frame of their own colour round them. If not, they hide no wall.
fn is_framed(game: &Game, words: &str) -> bool {
    let (left, top) = find(game, words).unwrap_or_else(|| panic!("{words} does not show"));
    let [glyph, rows, margin] =
        ["GLYPH_WIDTH", "GLYPH_ROWS", "BANNER_MARGIN"].map(|name| game.value(name) as i32);
    let (screen, columns) = (Bitmap::screen(game), left..left + glyph * words.len() as i32);
    let is_line = |y| {
        let colour = screen.get((left, y));
        let is_wall = i64::from(colour) == game.value("WALL_COLOUR");
        colour != 0 && !is_wall && columns.clone().all(|x| screen.get((x, y)) == colour)
    };
    let is_framed = is_line(top - margin + 1) && is_line(top + rows + margin - 2);
    let walls = Bitmap::page(game, game.address("walls_page"));
    let hides_a_wall = (top..top + rows).any(|y| columns.clone().any(|x| walls.get((x, y)) != 0));
    assert!(is_framed || !hides_a_wall, "{words} runs through a wall");
    is_framed
}

#[test]
fn a_banner_lies_in_a_corridor_or_has_a_frame() {
    for variant in VARIANTS {
        let mut game = rom::boot(variant);
        game.tap(Key::Enter);
        game.run_frames(135);
        let name = is_framed(&game, "PLAYER ONE");
        game.await_phase("PLAY");
        game.set_player("lives", 1);
        game.tap(Key::P);
        game.run_frames(20);
        is_framed(&game, "PAUSED");
        game.tap(Key::P);
        game.await_phase("PLAY");
        assert_maze_is_shown(&game);
        game.run_frames_until(30_000, |game| game.is_in("GAME_OVER"));
        game.run_frames(20);
        let over = is_framed(&game, "GAME OVER");
        match variant {
            None | Some("res-2") => assert!(!name && !over),
            Some("snackman") => assert!(name && over),
            _ => {}
        }
        game.assert_within_budget();
    }
}

/// The spare lives that the HUD shows: so many icons, or a digit beside one.
fn spare_lives(game: &Game) -> u32 {
    let [left, top, width, height] =
        ["LEFT", "TOP", "WIDTH", "HEIGHT"].map(|name| game.value(&format!("STATUS_{name}")) as i32);
    let status = Bitmap::screen(game).part((left, top), width.min(64), height);
    let glyph =
        |letter: u8| Bitmap::sprite(game, "font", u32::from(letter - b' '), 64).tinted(YELLOW);
    let icon = match game.value("FULL_HUD") {
        0 => glyph(b'@'),
        _ => Bitmap::sprite(game, "pacman", 8, 12),
    };
    let (all, each) = (status.count(YELLOW), icon.count(YELLOW));
    assert!(status.has(&icon));
    let is_digit = |&digit: &u8| {
        let glyph = glyph(b'0' + digit);
        all == each + glyph.count(YELLOW) && status.has(&glyph)
    };
    match game.value("LIVES") {
        ..=3 => (all / each) as u32,
        _ => (0..10).find(is_digit).unwrap().into(),
    }
}

#[test]
fn the_spare_lives_show_and_so_does_the_extra_one() {
    for variant in [None, Some("res-2"), Some("mini")] {
        for lives in [3, 9] {
            let mut game = rom::boot_set(variant, &format!("LIVES={lives}"));
            game.start_on_level(1);
            assert_eq!(spare_lives(&game), lives - 1, "{variant:?}");
            game.set_player("score", 0x9990);
            game.play_until(&mut Bot::new(&game, 1), |game| game.player("lives") > lives);
            game.run_frames(40);
            for _page in 0..2 {
                game.run_frames(1);
                assert_eq!(spare_lives(&game), lives, "{variant:?}");
            }
        }
    }
}
