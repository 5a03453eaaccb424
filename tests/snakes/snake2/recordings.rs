//! Games recorded on the phone's firmware, replayed step for step.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use symphony_tests::{Game, Key};

use super::lcd::Lcd;
use super::{is_on, settle, start};
use crate::board::{Board, Cell};

type Row = BTreeMap<String, String>;

fn table(path: &Path) -> Vec<Row> {
    let text = std::fs::read_to_string(path).unwrap_or_else(|e| panic!("{}: {e}", path.display()));
    let mut lines = text.lines().map(|line| line.split('\t').map(str::to_owned));
    let columns = lines.next().unwrap();
    lines.map(|values| columns.clone().zip(values).collect()).collect()
}

fn numbers(row: &Row, column: &str) -> Vec<u32> {
    row[column]
        .split(',')
        .filter(|&value| value != "-")
        .map(|value| value.parse().unwrap())
        .collect()
}

fn number(row: &Row, column: &str) -> Option<u32> {
    numbers(row, column).pop()
}

fn cell(row: &Row, thing: &str) -> Option<Cell> {
    number(row, &format!("{thing}_x")).zip(number(row, &format!("{thing}_y")))
}

fn keys(row: &Row, column: &str) -> Vec<Key> {
    let key = |letter| match letter {
        'U' => Key::Up,
        'D' => Key::Down,
        'L' => Key::Left,
        'R' => Key::Right,
        _ => panic!("{letter} is not a key"),
    };
    row[column].chars().filter(char::is_ascii_alphabetic).map(key).collect()
}

/// Compares the game's state, and what its screen shows, with a row.
fn compare(game: &mut Game, row: &Row, place: &str) {
    let has = |event: &str| row["events"].split(',').any(|each| each == event);
    let bonus = game.cell("bonus");
    assert_eq!(Some(game.head()), cell(row, "head"), "{place}");
    assert_eq!(Some(game.get("snake_length")), number(row, "length"), "{place}");
    assert_eq!((game.cell("food"), bonus), (cell(row, "food"), cell(row, "bonus")), "{place}");
    assert_eq!(Some(game.get("phone_random")), number(row, "rng"), "{place}");
    assert_eq!(is_on(game, "blink_screen"), has("dead"), "{place}");

    settle(game);
    let lcd = Lcd::read(game);
    assert_eq!(lcd.score(), number(row, "score").map(|score| score.min(9999)), "{place}");
    assert_eq!(lcd.number(&[76, 80]), number(row, "bonus_left"), "{place}");
    let mut things = BTreeSet::from_iter(game.cells_of("WALL"));
    things.extend(game.cell("food"));
    things.extend(bonus.into_iter().flat_map(|(x, y)| [(x, y), (x + 1, y)]));
    things.extend(game.snake().into_iter().filter(|_| !has("dead")));
    assert_eq!(lcd.occupied(), things, "{place}");
}

fn replay(folder: &Path, run: &Row) {
    let mut game = start(number(run, "level").unwrap(), number(run, "maze").unwrap(), false);
    game.skip_waiting(true);
    let seed = number(run, "rng_start").unwrap();
    if seed != 1 {
        // Not the first game after power-on: pause, and choose New game.
        game.set("phone_random", seed);
        super::press(&mut game, &[Key::Enter, Key::Down, Key::Enter]);
    }
    let (mut clicks, mut crashes) = (Vec::new(), Vec::new());
    let rows = table(&folder.join(&run["file"]));
    for (step, row) in (0..).zip(&rows) {
        let place = format!("{}, step {step}", run["file"]);
        if step > 0 {
            game.step_after(&keys(row, "keys"));
            let is_blocked = game.get("in_grace") == 1;
            assert_eq!(is_blocked, row["events"].contains("blocked"), "{place}");
            if is_blocked {
                game.step_after(&keys(row, "grace_keys"));
            }
        }
        compare(&mut game, row, &place);
        let sounds = game.sounds();
        clicks.extend(sounds.contains(&(2637, 7)).then_some(step));
        crashes.extend(sounds.contains(&(440, 16)).then_some(step));
    }
    assert_eq!(Some(rows.len() as u32 - 1), number(run, "last_step"), "{}", run["file"]);
    assert_eq!(Some(game.get("score")), number(run, "final_score"), "{}", run["file"]);
    assert_eq!(clicks, numbers(run, "recorded_eat_steps"), "{}", run["file"]);
    assert_eq!(crashes, numbers(run, "recorded_death_step"), "{}", run["file"]);
    game.assert_smooth(8_000);
}

#[test]
#[ignore = "needs SYMPHONY_SHARED"]
fn every_recorded_game_is_reproduced() {
    let shared = std::env::var_os("SYMPHONY_SHARED").expect("SYMPHONY_SHARED is not set");
    let folder = Path::new(&shared).join("conformance/snake2");
    let runs = table(&folder.join("runs.tsv"));
    assert!(!runs.is_empty());
    runs.iter().for_each(|run| replay(&folder, run));
}
