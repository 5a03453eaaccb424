//! Overture's stages: right solutions, and mistakes seeded into them.

pub mod solution;

use fastrand::Rng;
use symphony_circuit::{
    Circuit, ComponentKind, Devices, Evaluator, Foundry, Netlist, Op, State, Stop,
};
use symphony_files::Memory;
use symphony_isa::Isa;
use symphony_judge::{Attempt, Diagnosis, Goal, Outcome, Verdict};
use symphony_session::front::Saved;

use self::solution::{level, solution};
use crate::seeded::mistakes::{AMONG_THE_REPAIRS, OTHERS, Slip};
use crate::seeded::save::Save;

fn saved(circuit: &Circuit) -> Saved {
    Saved { circuit: circuit.clone(), ..Saved::built_in("example").unwrap() }
}

fn verdict(circuit: &Circuit, stage: u8) -> Verdict {
    verdict_on(saved(circuit), stage)
}

fn verdict_on(saved: Saved, stage: u8) -> Verdict {
    let attempt = Attempt {
        level: level(stage),
        files: &Memory::default(),
        saved: Some(saved),
        fault: None,
        wire: Default::default(),
        build: &|_, _| unreachable!("a stage takes no program"),
        game_folder: None,
        options: Default::default(),
    };
    symphony_judge::verdict(attempt, &mut drop).unwrap()
}

fn diagnose(circuit: &Circuit, stage: u8) -> Diagnosis {
    let goal = Goal::Level(level(stage));
    symphony_judge::diagnose_saved(
        &symphony_files::Memory::default(),
        saved(circuit),
        goal,
        Isa::symphony(),
        &mut drop,
    )
    .unwrap()
}

/// Random instructions and inputs for each tick.
struct Noise {
    bytes: Vec<u8>,
    inputs: Vec<u8>,
    sent: Vec<u64>,
}

impl Devices for Noise {
    fn input(&self, tick: u64) -> Option<u64> {
        Some(self.inputs[tick as usize].into())
    }

    fn output(&mut self, _: u64, value: u64) {
        self.sent.push(value);
    }

    fn level_input(&self, tick: u64, _: usize) -> u64 {
        self.bytes[tick as usize].into()
    }
}

/// What the level's components show on random bytes, found with neither the ideal Overture nor the
/// judge's programs. `None` if the circuit cannot run them.
fn behaviour(circuit: &Circuit, stage: u8) -> Option<Vec<Vec<u64>>> {
    let netlist = Netlist::new(circuit, &Foundry::new()).ok()?;
    let word = |id| {
        let part = netlist.parts().iter().find(|it| netlist.component(it.origin).id == id)?;
        let (Op::Register(word) | Op::Counter(word)) = part.op else { return None };
        Some(word as usize)
    };
    let words: Vec<_> = level(stage).locked().iter().filter_map(|it| word(it.id)).collect();
    let (mut random, mut shown) = (Rng::with_seed(7), Vec::new());
    for _ in 0..24 {
        let mut byte = || match random.u8(..[2, 3, 4, 4, 5][usize::from(stage) - 1]) {
            0 => 0x80 | random.u8(..4) << 3 | 6,
            1 => 0x80 | random.u8(..7) << 3 | random.u8(..7),
            2 => 0x40 | random.u8(..6),
            3 => random.u8(..64),
            _ => 0xC0 | random.u8(..8),
        };
        let bytes = (0..256).map(|_| byte() & if stage == 1 { 0x3F } else { 0xFF }).collect();
        let inputs = (0..256).map(|_| random.u8(..) >> [0, 0, 4, 7][random.usize(..4)]).collect();
        let (mut noise, mut rams) =
            (Noise { bytes, inputs, sent: Vec::new() }, netlist.empty_rams());
        rams.iter_mut().for_each(|ram| ram.iter_mut().zip(&noise.bytes).for_each(|(a, b)| *a = *b));
        let (mut state, mut evaluator) = (State::new(&netlist), Evaluator::new());
        while state.tick < 255 {
            if let Some(Stop::ShortCircuit(_)) =
                evaluator.step(&netlist, &mut state, &mut rams, &mut noise)
            {
                return None;
            }
            shown.push(
                words.iter().map(|&it| state.words[it]).chain(noise.sent.drain(..)).collect(),
            );
        }
    }
    Some(shown)
}

#[derive(Debug, Default)]
struct Score {
    trials: usize,
    /// The others are missed by the game's own inputs, and are won with a note.
    lost: usize,
    first: usize,
}

/// `FIRST_SEED` and `MISTAKES` turn the sample into a measurement.
fn score(slips: &[Slip], quick: usize) -> Score {
    let number = |name| std::env::var(name).ok().map(|it| it.parse::<usize>().unwrap());
    let mut score = Score::default();
    for stage in 1..=5 {
        let right = Save::new((solution(stage), Foundry::new()));
        let expected = behaviour(right.main(), stage).unwrap();
        let seeds = (number("FIRST_SEED").unwrap_or(100) as u64..).zip(slips.iter().cycle());
        let mistaken = seeds.filter_map(|(seed, slip)| {
            let mut save = right.clone();
            let mistake =
                slip.make(&mut save, &mut Rng::with_seed(seed << 8 | u64::from(stage)))?;
            // A player can move a locked component, but not change it.
            let pairs = right.main().components.iter().zip(&save.main().components);
            let mut locked = pairs.filter(|(old, _)| old.locked);
            let is_possible = locked.all(|(old, new)| {
                (old.kind, old.width, &old.settings) == (new.kind, new.width, &new.settings)
            });
            let shows = || behaviour(save.main(), stage).as_ref() != Some(&expected);
            (is_possible && shows()).then_some((save, mistake))
        });
        for (save, mistake) in mistaken.take(number("MISTAKES").unwrap_or(quick)) {
            let (verdict, diagnosis) = (verdict(save.main(), stage), diagnose(save.main(), stage));
            let about = format!("stage {stage}: {}\n{verdict}{diagnosis}", mistake.about);
            let is_noted = stage <= 3 && verdict.notes.iter().any(|it| it.contains("misses"));
            assert!(
                !diagnosis.passes() && (verdict.outcome == Outcome::Lost || is_noted),
                "{about}"
            );
            let is_first = diagnosis.suspects().first().is_some_and(|it| mistake.is_at(&it.place));
            if !is_first {
                println!("{about}");
            }
            score.trials += 1;
            score.lost += usize::from(verdict.outcome == Outcome::Lost);
            score.first += usize::from(is_first);
        }
    }
    println!("{score:?}");
    score
}

#[test]
fn a_right_solution_wins_its_stage_and_not_the_next() {
    for (stage, ticks) in (1..).zip([64, 111, 116, 255, 256]) {
        let verdict = verdict(&solution(stage), stage);
        assert_eq!((verdict.outcome, &verdict.facts["ticks"]), (Outcome::Won, &ticks.into()));
        assert!(diagnose(&solution(stage), stage).passes(), "stage {stage}");
    }
    for (stage, outcome) in
        (1..).zip([Outcome::Lost, Outcome::Lost, Outcome::NotJudged, Outcome::Lost])
    {
        assert_eq!(verdict(&solution(stage), stage + 1).outcome, outcome, "stage {stage}");
    }
}

#[test]
fn seeded_mistakes_lose_and_are_named() {
    let score = score(&AMONG_THE_REPAIRS, 8);
    assert!(100 * score.first >= 95 * score.trials, "{score:?}");
}

#[test]
fn mistakes_that_no_repair_undoes_lose_too() {
    score(&OTHERS, 1);
}

#[test]
fn an_older_builds_codes_are_no_mistake() {
    // Those builds had the source above the destination.
    let mut circuit = solution(1);
    let indexers = circuit.components.iter_mut().filter(|it| it.kind == ComponentKind::INDEXER);
    indexers.for_each(|it| it.settings[0] ^= 3);
    let judge = |circuit: &Circuit, format| verdict_on(Saved { format, ..saved(circuit) }, 1);
    assert_eq!(judge(&circuit, Some(16)).outcome, Outcome::Lost);
    let older = judge(&circuit, Some(14));
    assert_eq!(older.outcome, Outcome::NotJudged);
    assert!(older.notes[0].contains("`mov r1, in` was 00110001 and is now 00001110"), "{older}");

    let switch = circuit.components.iter_mut().find(|it| it.kind == ComponentKind::SWITCH);
    switch.unwrap().width = Some(4);
    let mistaken = judge(&circuit, Some(14));
    assert!(mistaken.outcome == Outcome::Lost && mistaken.summary.contains(", r0`"), "{mistaken}");
}
