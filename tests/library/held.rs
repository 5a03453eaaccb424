use std::collections::BTreeSet;

use symphony_tests::{Key, KeyboardMode};

use crate::bench::{Bench, Dice};

const SOURCE: &str = "
.use held
by_macros:
    mov r1, 0
    jump_unless_held KEY_SPACE, .other
    add r1, r1, 1
.other:
    jump_if_held 'q', .done
    add r1, r1, 2
.done:
    ret";
const KEYS: [Key; 12] = {
    use Key::*;
    [Left, Right, Up, Down, A, D, W, S, Space, Q, Enter, Z]
};

fn bench(mode: &str) -> Bench {
    let routines = ["held_update", "held_arrows", "by_macros"];
    Bench::on_machine(&format!("keyboard {mode}"), SOURCE, &routines, &[])
}

fn code(key: Key) -> i32 {
    key.code(KeyboardMode::Localized).unwrap().into()
}

fn held(bench: &Bench) -> BTreeSet<i32> {
    (0..).zip(bench.game.bytes("held_keys")).filter(|it| it.1 != 0).map(|it| it.0).collect()
}

#[test]
fn any_presses_and_releases_are_followed_in_both_modes() {
    for mode in ["localized", "positional"] {
        let (mut bench, mut dice, mut down) = (bench(mode), Dice::new(), BTreeSet::new());
        bench.game.tap(Key::Enter);
        assert_eq!([(); 2].map(|()| bench.call("held_update", &[])[1]), [10, 0]);
        for _ in 0..1500 {
            let (key, is_press) = (KEYS[dice.roll(0..KEYS.len())], dice.roll(0..2) == 0);
            let is_new = if is_press {
                bench.game.press(key);
                down.insert(code(key))
            } else {
                bench.game.release(key);
                down.remove(&code(key));
                false
            };
            assert_eq!(bench.call("held_update", &[])[1], if is_new { code(key) } else { 0 });
            bench.assert_took_at_most(12 + 45, key);
            assert_eq!(held(&bench), down, "{mode}");

            let any = |keys: &[Key]| i32::from(keys.iter().any(|&it| down.contains(&code(it))));
            let across = any(&[Key::Right, Key::D]) - any(&[Key::Left, Key::A]);
            let along = any(&[Key::Down, Key::S]) - any(&[Key::Up, Key::W]);
            assert_eq!(bench.call("held_arrows", &[])[1..3], [across, along]);
            assert_eq!(bench.cycles, 17);
            assert_eq!(
                bench.call("by_macros", &[])[1],
                any(&[Key::Space]) + 2 - 2 * any(&[Key::Q])
            );
        }
    }
}

#[test]
fn each_tap_is_held_for_a_frame_and_escape_does_not_stick() {
    for mode in ["localized", "positional"] {
        let mut bench = bench(mode);
        let keys = [Key::Left, Key::Left, Key::Escape, Key::Escape, Key::Space];
        keys.into_iter().for_each(|key| bench.game.tap(key));
        let mut given = Vec::new();
        for _ in 0..10 {
            let key = bench.call("held_update", &[])[1];
            assert_eq!(held(&bench), BTreeSet::from_iter((key != 0).then_some(key)), "{mode}");
            given.extend((key != 0).then_some(key));
        }
        assert_eq!(given, keys.map(code), "{mode}");
    }
}

#[test]
fn a_key_that_was_pressed_before_the_mode_was_known_comes_up() {
    let mut bench = bench("positional");
    bench.game.press(Key::A);
    bench.game.tap(Key::Up);
    bench.game.release(Key::A);
    let given = [(); 3].map(|()| bench.call("held_update", &[])[1]);
    assert_eq!((given, held(&bench)), (['1' as i32, code(Key::Up), 0], BTreeSet::new()));
}

#[test]
fn a_flood_of_events_takes_a_bounded_time() {
    let mut bench = bench("localized");
    bench.call("held_update", &[]);
    assert_eq!(bench.cycles, 11);
    (0..100).for_each(|_| bench.game.release(Key::Z));
    bench.call("held_update", &[]);
    bench.assert_took_at_most(12 + 8 * 16, "releases");
}
