//! What PacMan sends to `out`.

use std::collections::BTreeSet;

use symphony_tests::pacman::Bot;
use symphony_tests::{Game, Key};

use crate::rom::{self, Rom, VARIANTS};

fn pitches(game: &mut Game) -> BTreeSet<u16> {
    game.take_tones().into_iter().map(|(_, tone)| tone.hertz).collect()
}

#[test]
fn each_event_has_a_sound_of_its_own() {
    let mut game = rom::boot(None);
    game.tap(Key::Enter);
    game.await_phase("PLAY");
    let mut sounds = vec![pitches(&mut game)];
    let mut bot = Bot::new(&game, 1);
    let events: [fn(&Game) -> bool; 5] = [
        |game| game.get("eaten_pause") > 0,
        |game| game.get("fruit_value_frames") > 0,
        |game| game.is_in("LEVEL_CLEAR") && game.get("scene_frames") == 125,
        |game| game.is_in("INTERLUDE"),
        |game| game.is_in("DEATH") && game.get("scene_frames") == 95,
    ];
    for event in events {
        game.play_until(&mut bot, event);
        game.take_tones();
        game.run_frames(30);
        sounds.push(pitches(&mut game));
    }
    assert!(sounds.iter().all(|sound| sound.len() >= 2), "{sounds:?}");
    assert_eq!(sounds.iter().collect::<BTreeSet<_>>().len(), sounds.len());
}

#[test]
fn snackman_has_a_tune_of_its_own() {
    let [arcade, snackman] = [None, Some("snackman")].map(|variant| {
        let mut game = rom::boot(variant);
        game.take_tones();
        game.tap(Key::Enter);
        game.await_ready();
        game.run_frames(100);
        let notes: Vec<u16> = game.take_tones().into_iter().map(|(_, tone)| tone.hertz).collect();
        assert!(notes.len() > 15);
        notes
    });
    assert!(arcade.windows(4).all(|bar| snackman.windows(4).all(|other| bar != other)));
}

#[test]
fn the_siren_rises_at_four_counts_of_dots() {
    let mut game = rom::playing(None);
    game.run_frames(60);
    let mut lowest = |dots_eaten: u32| {
        game.set_player("dots_left", 244 - dots_eaten);
        game.take_tones();
        game.run_frames(32);
        pitches(&mut game).pop_first().unwrap()
    };
    let heard = [115, 116, 179, 180, 211, 212, 227, 228].map(&mut lowest);
    let rises: Vec<bool> = heard.windows(2).map(|pair| pair[0] < pair[1]).collect();
    assert_eq!(rises, [true, false, true, false, true, false, true], "{heard:?}");
    assert!(heard.is_sorted());
}

#[test]
fn there_is_the_self_tests_pass_and_otherwise_only_audible_tones() {
    for variant in VARIANTS {
        let mut game = rom::playing(variant);
        game.play_until(&mut Bot::new(&game, 1), |game| game.player("level") == 2);
        let (verdicts, tones): (Vec<u32>, Vec<u32>) =
            game.outputs().iter().partition(|&&value| value >> 16 == 0);
        assert_eq!(verdicts, vec![0xC0DE; game.address("SELFTEST") as usize]);
        assert!(tones.len() > 100);
        for value in tones {
            let (hertz, milliseconds) = (value >> 16, value & 0xFFFF);
            assert!((50..=5000).contains(&hertz) && (10..=1000).contains(&milliseconds));
        }
    }
}
