//! The costs that the ROM declares, against the cycles that it really uses.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use symphony_language::{PlacedStatement, Program};
use symphony_machine::{Engine, Instruction, Key, KeyEvent, Machine, Observer, Width};
use symphony_session::script::Action;
use symphony_session::{Event, Hardware, Limit, Script, Session};
use symphony_tests::pacman::Bot;

use crate::generate::Map;
use crate::rom::{self, Rom, VARIANTS};

const COST_REGISTER: usize = 13;
const FLAGS_REGISTER: usize = 15;
/// The first and last pieces of a job also set it up and leave it, which UPKEEP_CYCLES has room for.
const GLUE: u64 = 150;
/// The instructions by which `spend` is reached, which are part of its own cost.
const CALL: u64 = 3;

/// The address that a `spend` returns to, and the cost that it was given.
type Site = (u32, u64);

/// Times each piece of work, from its `spend` to the next one or to a wait.
struct Auditor {
    spend: u32,
    wait: u32,
    pieces: BTreeMap<Site, Vec<u64>>,
    /// The piece that is running, and its first cycle once `spend` has returned.
    running: Option<(Site, Option<u64>)>,
}

impl Observer for Auditor {
    fn instruction(&mut self, machine: &Machine, _: Instruction) -> ControlFlow<()> {
        let (pc, now) = (machine.pc(), machine.cycles());
        match &mut self.running {
            Some(((back, _), start @ None)) if pc == *back => *start = Some(now),
            Some((site, Some(start))) if pc == self.spend || pc == self.wait => {
                self.pieces.entry(*site).or_default().push(now - *start - CALL);
                self.running = None;
            }
            _ => {}
        }
        if pc == self.spend {
            let registers = machine.registers();
            let site = (registers[FLAGS_REGISTER], registers[COST_REGISTER].into());
            self.running = Some((site, None));
        }
        ControlFlow::Continue(())
    }
}

fn address(program: &Program, name: &str) -> u32 {
    program.value(name).unwrap() as u32
}

/// Runs through attract mode and a game for two, with levels that end early.
fn audit(program: Arc<Program>) -> Auditor {
    let mut auditor = Auditor {
        spend: address(&program, "work_spend"),
        wait: address(&program, "frame_next"),
        pieces: BTreeMap::new(),
        running: None,
    };
    let dots_left = address(&program, "player") + address(&program, "Player.dots_left");
    let mut session =
        Session::start(program, &Script::default(), Engine::Interpreter, &Hardware::Ideal).unwrap();
    for second in 1..30 {
        let limit = Limit::NONE.or_time(Duration::from_secs(second));
        while !matches!(session.run_observed(limit, &mut auditor), Event::Limit) {}
        let mut press = |key| session.apply(Action::Key(KeyEvent { key, pressed: true }));
        match second {
            3 => [Key::L, Key::Digit2].into_iter().for_each(press),
            8 | 9 => press(Key::P),
            10 | 17 => session.machine_mut().memory_mut().store(dots_left, Width::Word, 0),
            _ => {}
        }
    }
    auditor
}

#[test]
fn each_cost_given_to_spend_is_what_its_work_takes() {
    let bare = Map::drawn("####### #.....# #.###.# #o....# #######").build(None).unwrap();
    let counted = rom::build(None, "LIVES=9").unwrap();
    // For each line that spends, the most of its cost that any piece has used, in percent.
    let mut shares: BTreeMap<String, u64> = BTreeMap::new();
    let mut faults = Vec::new();
    for program in VARIANTS.map(rom::program).into_iter().chain([bare, counted]) {
        for ((back, cost), pieces) in audit(program.clone()).pieces {
            let line = program.describe(back - 4).unwrap();
            let (dearest, total) = (*pieces.iter().max().unwrap(), pieces.iter().sum::<u64>());
            let declared = cost * pieces.len() as u64;
            if dearest > cost + GLUE || total > declared + declared / 10 + GLUE {
                let (mean, variant) = (total / pieces.len() as u64, &program.variant);
                faults
                    .push(format!("{line} in {variant:?}: {cost} for {mean}, or up to {dearest}"));
            }
            let share = shares.entry(line).or_default();
            *share = (100 * dearest / cost).max(*share);
        }
        let is_spend =
            |place: &&PlacedStatement| program.line_text(place.line).trim() == "jmp work_spend";
        for place in program.places().iter().filter(is_spend) {
            shares.entry(program.describe(place.address).unwrap()).or_default();
        }
    }
    let wasteful = shares.iter().filter(|&(_, &share)| share < 75);
    faults.extend(wasteful.map(|(line, share)| format!("{line} uses {share}% of its cost")));
    assert!(shares.len() > 20 && faults.is_empty(), "{faults:#?}");
}

#[test]
fn what_a_frame_of_play_is_charged_is_what_it_takes() {
    for variant in VARIANTS {
        let mut game = rom::boot(variant);
        game.start_on_level(5);
        let mut errors = Vec::new();
        game.play_until(&mut Bot::new(&game, 1), |game| {
            if game.is_in("PLAY") && game.get("scene_frames") > 2 && game.get("eaten_pause") == 0 {
                let left = i64::from(game.get("work_left").cast_signed());
                let used = game.frames().last().unwrap().cycles as i64;
                errors.push(used - (game.value("FRAME_BUDGET") - left));
            }
            game.player("level") == 6
        });
        errors.sort();
        let (usual, worst) = (errors[errors.len() / 2], errors[errors.len() * 99 / 100]);
        let tolerance = game.value("FRAME_BUDGET") / 10;
        assert!(worst <= tolerance / 2 && usual >= -tolerance, "{variant:?}: {usual}, {worst}");
    }
}
