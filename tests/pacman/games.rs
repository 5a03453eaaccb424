//! Whole games in lockstep with the model.

use std::collections::BTreeSet;

use symphony_tests::pacman::Bot;

use crate::lockstep::Lockstep;
use crate::model::level::Level;
use crate::model::space::Way;
use crate::model::{BLINKY, CLYDE, Event, INKY, Outcome, PINKY, Rules};
use crate::rom::Random;

/// What docs/performance.md gives for long games.
const WORST_FRAME: u64 = 3450;

/// Plays through the levels, with as many lives as that takes, and returns what happened. The
/// player has spells of pressing at random and of pressing nothing.
fn play(rules: Rules, levels: std::ops::RangeInclusive<u32>, seed: u64) -> BTreeSet<Event> {
    let mut game = Lockstep::new(rules, *levels.start());
    let (mut bot, mut random) = (Bot::new(&game.rom, seed), Random(seed));
    let (mut spell, mut is_wild) = (0, false);
    for _ in 0..30_000 * levels.clone().count() {
        if game.model.progress.level.0 > *levels.end() {
            game.rom.assert_smooth(WORST_FRAME);
            return game.model.events;
        }
        if spell == 0 && random.below(1500) == 0 {
            (spell, is_wild) = (random.below(400), random.below(2) == 0);
        }
        let way = match spell {
            0 => bot.choose(&game.rom),
            _ => Some(random.below(40)).filter(|&way| is_wild && way < 4),
        };
        spell = spell.saturating_sub(1);
        if let Some(way) = way.filter(|_| !game.model.food.is_empty()) {
            game.press(Way::ALL[way]);
        }
        if game.frame() == Outcome::Caught {
            game.set_lives(game.model.progress.lives.max(2));
        }
    }
    panic!("the player is stuck at {:?}", game.model.progress);
}

fn assert_seen(seen: &BTreeSet<Event>, wanted: impl IntoIterator<Item = Event>) {
    let missing: Vec<Event> = wanted.into_iter().filter(|event| !seen.contains(event)).collect();
    assert!(missing.is_empty(), "the games never showed {missing:?}");
}

#[test]
fn the_rom_plays_the_arcade_rules() {
    let games = [(1..=22, 1), (1..=2, 2), (1..=2, 3)];
    let seen = games.into_iter().flat_map(|(levels, seed)| play(Rules::Arcade, levels, seed));
    let mut seen: BTreeSet<Event> = seen.collect();
    // A fruit is easily missed, so its level gets more tries.
    for (level, seed) in (1..=13).flat_map(|level| (4..12).map(move |seed| (level, seed))) {
        if !seen.contains(&Event::AteFruit(Level(level).fruit_points())) {
            seen.extend(play(Rules::Arcade, level..=level, seed));
        }
    }
    let mut wanted = vec![
        Event::GlobalCounterRetired,
        Event::LeftHouseReversed,
        Event::Elroy(1),
        Event::Elroy(2),
        Event::ExtraLife,
        Event::FruitWent,
        Event::Cornered,
        Event::PacManWrapped,
        Event::GhostWrapped,
        Event::HitFromNextTile,
    ];
    wanted.extend((2..=22).map(|level| Event::Reached(Level(level))));
    wanted.extend([100, 300, 500, 700, 1000, 2000, 3000, 5000].map(Event::AteFruit));
    // The bot seldom gets a fourth ghost. Worked example 21 has them.
    wanted.extend([200, 400, 800].map(Event::AteGhost));
    wanted.extend([BLINKY, PINKY, INKY, CLYDE].map(Event::Revived));
    wanted.extend([PINKY, INKY, CLYDE].map(Event::ReleasedByOwnCounter));
    wanted.extend([PINKY, INKY].map(Event::ReleasedByGlobalCounter));
    wanted.extend([PINKY, INKY, CLYDE].map(Event::ReleasedByIdleTimer));
    assert_seen(&seen, wanted);
}

#[test]
fn the_rom_plays_snackman() {
    let games = [(1..=6, 1), (20..=21, 2)];
    let seen = games.into_iter().flat_map(|(levels, seed)| play(Rules::SnackMan, levels, seed));
    let seen = seen.collect();
    assert_seen(&seen, [0, 1, 2, 3].map(Event::Revived));
    assert_seen(&seen, [Event::AteGhost(500), Event::PacManWrapped, Event::GhostWrapped]);
}

/// Plays other seeds than those above: `cargo test --test pacman many_seeds -- --ignored`.
#[test]
#[ignore = "takes a minute"]
fn many_seeds() {
    for seed in 100..102 {
        play(Rules::Arcade, 1..=22, seed);
        play(Rules::SnackMan, 1..=6, seed);
    }
}
