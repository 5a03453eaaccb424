//! Works out the numbers on the size pins of one use of a circuit, before the run.
//!
//! A size pin joins only other size pins, so no size enters or leaves a custom component by a wire.

use rustc_hash::FxHashMap;

use super::expression::evaluate;
use super::plan::Plan;
use crate::{ComponentKind, ComponentPlace, Error, PinInfo, PinWidth, Problem};

/// What an evaluator's result is clamped to, on both sides of 0.
const LARGEST_RESULT: i64 = 2048;

/// The numbers of one use of a circuit.
#[derive(Default)]
pub(super) struct Sizes {
    /// The largest number that is driven onto each of the plan's nets.
    of_nets: FxHashMap<usize, i64>,
    /// The number of each static value and static evaluator, by its index among the components.
    pub of_sources: FxHashMap<usize, i64>,
    /// The evaluators whose text names an input.
    pub with_placeholders: Vec<usize>,
}

impl Sizes {
    /// `set` is the instance's list of static values, each by its permanent id.
    pub fn new(plan: &Plan, set: &[(i64, i64)]) -> Result<Sizes, Error> {
        let set: FxHashMap<i64, i64> = set.iter().copied().collect();
        let place =
            |index| ComponentPlace::new(&plan.circuit.components[index], plan.name.as_deref());
        let mut sizes = Sizes::default();
        for &index in &plan.size_sources {
            let component = &plan.circuit.components[index];
            let number = if component.kind == ComponentKind::STATIC_VALUE {
                let own = component.width.unwrap_or(crate::kind::UNFOLLOWED_WIDTH);
                set.get(&component.id).copied().unwrap_or(own)
            } else {
                let inputs = sizes.inputs(plan, index).map(|size| size.unwrap_or(0));
                let Some(result) = evaluate(&component.text, inputs) else {
                    let problem = Problem::UnreadableExpression(component.text.clone());
                    return Err(Error::new(problem, place(index)));
                };
                sizes.with_placeholders.extend(result.has_placeholder.then_some(index));
                result.value.clamp(-LARGEST_RESULT, LARGEST_RESULT)
            };
            sizes.of_sources.insert(index, number);
            let net = *plan.pins(index).last().expect("its last pin is its size");
            sizes.of_nets.entry(net).and_modify(|it| *it = number.max(*it)).or_insert(number);
        }
        Ok(sizes)
    }

    /// What is on a component's size inputs, of which it has two at most.
    pub fn inputs(&self, plan: &Plan, component: usize) -> [Option<i64>; 2] {
        let pins = plan.circuit.components[component].kind.inputs().iter();
        let is_size = |(pin, _): &(&PinInfo, _)| pin.width == PinWidth::Size;
        let mut nets = pins.zip(plan.pins(component)).filter(is_size);
        [(); 2].map(|()| self.of_nets.get(nets.next()?.1).copied())
    }
}
