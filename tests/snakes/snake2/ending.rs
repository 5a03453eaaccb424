//! From the crash to the menu, and how it sounds.

use std::io::Cursor;

use symphony_session::sound::Recorder;
use symphony_tests::Game;
use symphony_tests::Key::*;

use super::lcd::Lcd;
use super::{crash, feed, is_on, press, start};
use crate::board::{Board, assert_near};

/// A game that has just ended with a score of 9, and the time of its death.
fn ended(top_score: u32) -> (Game, f64) {
    let mut game = start(9, 0, true);
    game.set("top_score", top_score);
    feed(&mut game);
    let died = crash(&mut game);
    (game, died)
}

fn look_at(game: &mut Game, ms: f64) -> Lcd {
    game.run_seconds((ms - game.now_ms()) / 1000.0);
    Lcd::read(game)
}

#[test]
fn the_snake_blinks_off_first_248_ms_a_phase() {
    let (mut game, died) = ended(9);
    for phase in 0..8 {
        for into in [20.0, 245.0] {
            let lcd = look_at(&mut game, died + f64::from(phase) * 248.0 + into);
            assert_eq!(lcd.occupied().len(), if phase % 2 == 0 { 1 } else { 9 }, "phase {phase}");
        }
    }
}

#[test]
fn an_equal_score_is_an_ordinary_game_over() {
    let (mut game, died) = ended(9);
    assert!(!look_at(&mut game, died + 2095.0).says("Game over!"));
    for time in [2160.0, 5195.0] {
        let lcd = look_at(&mut game, died + time);
        assert!(lcd.says("Game over!") && lcd.says("9") && !lcd.says("TOP SCORE:"));
    }
    assert!(look_at(&mut game, died + 5260.0).highlights("New game"));
    assert_eq!(game.sounds(), [(2637, 7), (440, 16), (440, 16), (440, 16)]);
}

#[test]
fn a_higher_score_has_fireworks() {
    let (mut game, died) = ended(8);
    assert_eq!(look_at(&mut game, died + 2195.0).score(), Some(9));
    let sky = [2260.0, 3000.0, 5095.0].map(|time| look_at(&mut game, died + time));
    assert!(sky.iter().all(|lcd| lcd.score().is_none() && !lcd.says("Game over!")));
    assert!(sky[0] != sky[1] && sky[1] != sky[2]);
    for time in [5160.0, 8195.0] {
        let lcd = look_at(&mut game, died + time);
        assert!(lcd.says("Game over!") && lcd.says("TOP SCORE:") && lcd.says("9"));
    }
    assert!(look_at(&mut game, died + 8260.0).highlights("New game"));
    assert_eq!(game.get("top_score"), 9);
    game.assert_smooth(8_000);
}

#[test]
fn menu_or_c_cuts_the_fireworks_and_the_text_short() {
    for key in [Enter, Backspace] {
        let (mut game, _) = ended(0);
        game.run_seconds(2.5);
        press(&mut game, &[Up]);
        assert!(is_on(&game, "fireworks_screen"));
        press(&mut game, &[key]);
        assert!(Lcd::read(&game).says("TOP SCORE:"));
        press(&mut game, &[key]);
        assert!(Lcd::read(&game).highlights("New game"));
    }
}

#[test]
fn a_pause_in_the_blink_continues_to_game_over() {
    let (mut game, _) = ended(9);
    press(&mut game, &[Backspace]);
    assert!(Lcd::read(&game).highlights("Continue"));
    press(&mut game, &[Enter]);
    assert!(Lcd::read(&game).says("Game over!"));
    press(&mut game, &[Enter]);
    assert!(!Lcd::read(&game).says("Continue") && Lcd::read(&game).highlights("New game"));
}

/// The start and length in milliseconds, and the pitch in hertz, of each sound in a WAV.
fn measure(wav: &[u8]) -> Vec<(f64, f64, f64)> {
    let reader = hound::WavReader::new(Cursor::new(wav)).unwrap();
    let per_ms = f64::from(reader.spec().sample_rate) / 1000.0;
    let samples = reader.into_samples::<i16>().map(Result::unwrap);
    let heard: Vec<(f64, i16)> =
        (0..).map(|n| f64::from(n) / per_ms).zip(samples).filter(|&(_, s)| s != 0).collect();
    let sound = |samples: &[(f64, i16)]| {
        let rises = samples.windows(2).filter(|pair| pair[0].1 < 0 && pair[1].1 > 0);
        let rises: Vec<f64> = rises.map(|pair| pair[1].0).collect();
        let hertz = 1000.0 * (rises.len() - 1) as f64 / (rises[rises.len() - 1] - rises[0]);
        (samples[0].0, samples[samples.len() - 1].0 - samples[0].0, hertz)
    };
    heard.chunk_by(|a, b| b.0 - a.0 < 2.0).map(sound).collect()
}

#[test]
fn the_wav_has_the_phones_pitches_and_lengths() {
    let (mut game, died) = ended(0);
    game.run_seconds(7.0);
    let mut wav = std::io::Cursor::new(Vec::new());
    let mut recorder = Recorder::new(&mut wav).unwrap();
    game.take_tones().into_iter().for_each(|(start, tone)| recorder.play(start, tone).unwrap());
    recorder.finish(game.elapsed()).unwrap();
    let sounds = measure(wav.get_ref());

    // From the death. The food was eaten three steps and the grace before it.
    let mut expected = vec![(-3 * 88 - 98, 7, 2637), (0, 16, 440), (31, 16, 440), (63, 16, 440)];
    let jingle = [
        (0, 142, 587),
        (287, 119, 587),
        (430, 120, 587),
        (574, 416, 880),
        (1014, 120, 587),
        (1158, 448, 880),
    ];
    for from in [2100, 5100] {
        expected.extend(jingle.map(|(start, length, hertz)| (from + start, length, hertz)));
    }
    assert_eq!(sounds.len(), expected.len());
    for ((start, length, hertz), expected) in sounds.into_iter().zip(expected) {
        assert_near(start - died, f64::from(expected.0), 3.0);
        assert_near(length, f64::from(expected.1), 0.5);
        assert_near(hertz, f64::from(expected.2), f64::from(expected.2) / 200.0);
    }
}
