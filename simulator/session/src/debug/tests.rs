//! Any commands at all, in any order.

use std::ops::ControlFlow;
use std::sync::Arc;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use symphony_files::Memory;
use symphony_machine::{Engine, Picture};

use super::{Activity, Debugger, Host};
use crate::{Hardware, Script, Session};

const SOURCE: &str = "
top:
    const .y = r5
    in .y
.again:
    keyboard r1
    twice r1
    call count
    time_0 r3
    out r3
    jmp .again
count:
    load_32 r2, [total]
    add r2, r2, r1
    store_32 [total], r2
    ret
.macro twice value
    add value, value, 1
    add value, value, value
.endmacro
.record Pair
    x: U8
    y: S16[2]
.endrecord
.ram
    total: U32
    pairs: Pair[3]
.endram";

const COMMANDS: &str = "step next finish stepi run until frame back back-next backi back-frame \
    back-run last-write goto restart break watch watch-read expand delete trap print show hide memory variables \
    where list outputs screen assert set key input input help";
const WORDS: &str = "0 1 7 300 -1 0xffffffffffffffff r1 sp pc cycle total pairs count .again .x .y \
    a.asm:9 up all code @ if = == + << / & * [ ] ( ) u8[ , : ' ; é \u{1b}";

/// Lets each command run for a little while.
struct Impatient(u32);

impl Host for Impatient {
    fn say(&mut self, line: &str) {
        assert!(!line.contains(char::is_control), "{line:?}");
    }

    fn output(&mut self, _: &str) {}

    fn save(&mut self, _: &str, _: &Picture) -> Result<(), String> {
        Ok(())
    }

    fn poll(&mut self, _: &mut Debugger, _: Activity) -> ControlFlow<()> {
        self.0 += 1;
        if self.0 > 4 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

fn line() -> impl Strategy<Value = String> {
    let one_of = |words: &'static str| prop::sample::select(words.split(' ').collect::<Vec<_>>());
    let arguments = prop_oneof![
        prop::collection::vec(one_of(WORDS), 0..2),
        prop::collection::vec(one_of(WORDS), 0..6)
    ];
    let any = (one_of(COMMANDS), arguments)
        .prop_map(|(name, words)| format!("{name} {}", words.join(" ")));
    let set = (one_of("pc sp total [4]"), one_of(WORDS))
        .prop_map(|(to, value)| format!("set {to} = {value}"));
    prop_oneof![20 => any, 1 => set, 1 => Just("input 1".to_owned())]
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_commands_panic_or_hang_and_the_present_can_be_replayed(lines in prop::collection::vec(line(), 40)) {
        let program = Arc::new(symphony_language::analyze_text(&Memory::default(), "a.asm", SOURCE.as_bytes(), &Default::default()).into_program().unwrap());
        let mut debugger = Debugger::new(Session::start(program, &Script::default(), Engine::Native, &Hardware::Ideal).unwrap());
        for line in lines {
            prop_assert!(line.is_char_boundary(debugger.complete(&line).start));
            _ = debugger.execute(&line, &mut Impatient(0));
        }
        let state = |debugger: &Debugger| {
            let machine = debugger.session.machine();
            (debugger.now(), machine.pc(), *machine.registers(), debugger.variables(), debugger.tracker.depth())
        };
        let present = state(&debugger);
        debugger.go_back_to(debugger.now());
        prop_assert_eq!(state(&debugger), present);
    }
}
