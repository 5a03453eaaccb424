use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn parse(text: &str) -> Script {
    Script::parse("test.keys", text.as_bytes()).unwrap()
}

#[test]
fn times_become_cycles_across_changes_of_speed() {
    let script = parse("hz 1k\n0.5 reset\n+250ms reset\n1 hz 2k\n2 reset\n@10 reset\n+1 end");
    let cycles: Vec<u64> = script.schedule().iter().map(|&(cycle, _)| cycle).collect();
    assert_eq!(cycles, [10, 500, 750, 1000, 1020, 3000]);
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let clean = "keyboard positional\n1.5 hold left 0.25\n2 tap enter\n";
    let utf16: Vec<u8> =
        format!("\u{FEFF}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let saved: [&[u8]; 4] = [
        b"\xEF\xBB\xBFkeyboard positional\r\n1.5 hold left 0.25\r\n2 tap enter",
        b"KEYBOARD Positional\r\t1.50s\tHOLD  Left 250 ms\r\r2. Tap ENTER \r",
        b"# caf\xE9\nkeyboard positional # why\n1500ms hold left .25\n2 tap enter\n",
        &utf16,
    ];
    for bytes in saved {
        assert_eq!(Script::parse("test.keys", bytes).unwrap(), parse(clean), "{bytes:?}");
    }
}

#[test]
fn a_fault_is_named_with_its_place() {
    let cases = [
        ("1 pres up", "test.keys:1:3", "did you mean `press`?"),
        ("\n1,5 tap up", "test.keys:2:1", "with a point"),
        ("tap up", "test.keys:1:1", "starts with its time"),
        ("1 tap f1", "test.keys:1:7", "no key is called"),
        ("1 tap up down", "test.keys:1:10", "one step"),
        ("1 hold up", "test.keys:1:", "expected a time, found the end of the line"),
        ("symphony-keys 2", "test.keys:1:15", "reads version 1"),
        ("persistent 0 abc", "test.keys:1:14", "two hexadecimal digits"),
        ("99999999999 end", "test.keys:1:1", "at most"),
    ];
    for (text, place, rule) in cases {
        let report = Script::parse("test.keys", text.as_bytes()).unwrap_err().to_string();
        assert!(report.contains(place) && report.contains(rule), "{text}: {report}");
    }
}

#[test]
fn input_is_decimal_hexadecimal_or_negative() {
    let values = parse_input("in", b"7\r\n0xFF -1 # two\n\n4294967295").unwrap();
    assert_eq!(values, [7, 255, u32::MAX, u32::MAX]);
    for bad in ["4294967296", "-2147483649", "1,000", "1.5"] {
        assert!(parse_input("in", bad.as_bytes()).is_err(), "{bad}");
    }
}

fn steps() -> impl Strategy<Value = (When, Action)> {
    let time = || (0..i64::MAX as u64).prop_map(Duration::from_nanos);
    let key = || proptest::sample::select(Key::ALL);
    let when = prop_oneof![
        time().prop_map(When::Time),
        time().prop_map(When::After),
        any::<u64>().prop_map(When::Cycle),
    ];
    let action = prop_oneof![
        (key(), any::<bool>()).prop_map(|(key, pressed)| Action::Key(KeyEvent { key, pressed })),
        (key(), time()).prop_map(|(key, time)| Action::Hold(key, time)),
        (-i64::MAX..).prop_map(Action::Leap),
        (0..200_000_000_000u64).prop_map(|hz| Action::Hz(Hz::clamped(hz))),
        Just(Action::Reset),
        Just(Action::End),
    ];
    (when, action)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn what_is_written_reads_back(
        steps in proptest::collection::vec(steps(), 0..20),
        saved in proptest::collection::vec(any::<u8>(), 0..100),
        input in proptest::collection::vec(any::<u32>(), 0..4),
        clock: Option<u64>,
    ) {
        let mut script = Script { steps, input, clock, program: clock, ..Script::default() };
        script.persistent.write(0x5C03, &saved);
        prop_assert_eq!(script.schedule().len(), script.steps.len());
        prop_assert_eq!(parse(&script.to_string()), script);
    }

    #[test]
    fn no_text_causes_a_panic(text in "(hz|leap|hold|persistent|memory|input|0x|up|ms|[-+@#. \n0-9é\u{A0}]){0,20}") {
        if let Err(report) = Script::parse("test.keys", text.as_bytes()) {
            prop_assert!(report.to_string().contains("test.keys:"));
        }
    }
}
