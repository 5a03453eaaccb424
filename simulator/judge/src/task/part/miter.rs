//! A circuit and its reference as gates on the same inputs, and the claim that they agree.

use symphony_circuit::bits::{Bit, Logic, Word, bit, cut};
use symphony_circuit::engine::{BitTick, Given, Reading, TooLarge};

use super::bench::Wiring;
use super::port::{Joint, ZRule};
use super::spec::Spec;
use crate::prove::Claim;

pub struct Miter<'a> {
    spec: &'a Spec,
    confiner: Option<Side<'a>>,
    right: Side<'a>,
    found: Side<'a>,
}

/// One tick of both.
pub struct Step {
    /// For each port, before they are confined.
    pub inputs: Vec<Word>,
    pub claim: Claim,
    /// The reference's state after it, and then the circuit's.
    pub next: Word,
}

struct Side<'a> {
    wiring: Wiring<'a>,
    tick: BitTick<'a>,
}

/// One tick of a side.
struct Seen {
    /// For each port; `None` for one that it lacks.
    outputs: Vec<Option<Reading>>,
    shorts: Vec<Bit>,
    next: Word,
}

impl<'a> Side<'a> {
    fn new(wiring: Wiring<'a>) -> Result<Side<'a>, TooLarge> {
        let pins = wiring.reads.iter().map(|&(_, pin)| pin).collect();
        Ok(Side { tick: BitTick::new(wiring.netlist, pins, &[], |_| &[])?, wiring })
    }

    fn step(&self, logic: &mut Logic, state: &[Bit], inputs: &[Word]) -> Result<Seen, TooLarge> {
        let fed = |joint: Joint| {
            let places = joint.lowest..joint.lowest + joint.width;
            places.map(|place| bit(&inputs[joint.port], place.into())).collect()
        };
        let level_inputs = self.wiring.feeds.iter().map(|it| it.map_or(Word::new(), fed)).collect();
        let given = Given { level_inputs, ..Given::default() };
        let outcome = self.tick.apply(logic, state, &given, &mut [])?;
        let mut outputs = vec![None; self.wiring.ports];
        for ((joint, _), pin) in self.wiring.reads.iter().zip(&outcome.readings) {
            let Reading { value, is_driven } = outputs[joint.port].get_or_insert_default();
            let placed = [cut(&[], joint.lowest.into()), cut(&pin.value, joint.width.into())];
            *value = logic.bitwise(value, &placed.concat(), Logic::or);
            *is_driven = logic.or(*is_driven, pin.is_driven);
        }
        // A tick with a short circuit changes nothing.
        let is_shorted = logic.any(outcome.shorts.iter().copied());
        let next = logic.select(is_shorted, state, &outcome.next);
        Ok(Seen { outputs, shorts: outcome.shorts, next })
    }
}

impl<'a> Miter<'a> {
    pub fn new(spec: &'a Spec, circuit: Wiring<'a>) -> Result<Miter<'a>, TooLarge> {
        let confiner = spec.confiner().map(Side::new).transpose()?;
        Ok(Miter { spec, confiner, right: Side::new(spec.wiring())?, found: Side::new(circuit)? })
    }

    /// The state of both after a reset.
    pub fn reset(&self) -> Word {
        cut(&[], self.right.tick.state_bits() + self.found.tick.state_bits())
    }

    /// Adds a tick with new inputs. It is judged as by [`Port::accepts`](super::port::Port::accepts).
    pub fn step(&self, logic: &mut Logic, state: &[Bit]) -> Result<Step, TooLarge> {
        let inputs =
            Vec::from_iter(self.spec.inputs.iter().map(|it| logic.inputs(it.width.into())));
        let mut confined = inputs.clone();
        if let Some(confiner) = &self.confiner {
            let outputs = confiner.step(logic, &[], &inputs)?.outputs;
            confined =
                outputs.into_iter().map(|it| it.map_or(Word::new(), |it| it.value)).collect();
        }
        let states = state.split_at(self.right.tick.state_bits());
        let right = self.right.step(logic, states.0, &confined)?;
        let found = self.found.step(logic, states.1, &confined)?;

        let mut claim = Claim::new(!logic.any(right.shorts));
        claim.never(&found.shorts);
        for (port, outputs) in self.spec.outputs.iter().zip(found.outputs.iter().zip(right.outputs))
        {
            let (Some(found), Some(right)) = outputs else { continue };
            claim.equal(&found.value, &right.value);
            match port.z {
                ZRule::Exact => claim.equal(&[found.is_driven], &[right.is_driven]),
                ZRule::AsZero => claim.never(&[logic.and(found.is_driven, !right.is_driven)]),
                ZRule::Alike => {}
            }
        }
        Ok(Step { inputs, claim, next: [right.next, found.next].concat() })
    }
}
