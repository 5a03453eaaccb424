//! Finds most equal gates without the solver, by the truth tables of the few gates before them.

use symphony_circuit::bits::{Bit, Logic};

/// The most bits that a window reads, and the most gates in it.
const LEAVES: usize = 8;
const GATES: usize = 24;
const WORDS: usize = (1 << LEAVES) / 64;

/// The truth table of the leaf with this number.
fn leaf(place: usize) -> [u64; WORDS] {
    std::array::from_fn(|word| match place {
        ..6 => u64::MAX / ((1 << (1 << place)) + 1),
        _ => (word as u64 >> (place - 6) & 1).wrapping_neg(),
    })
}

/// Whether two bits are the same function of a few earlier gates. If not, they may still be equal.
pub fn are_equal(logic: &Logic, bits: [Bit; 2]) -> bool {
    // The latest gates come first. Each is replaced by its operands in turn.
    let mut window = Vec::with_capacity(3 * GATES + 2);
    let add = |window: &mut Vec<usize>, bit: &Bit| {
        if let Err(place) = window.binary_search_by(|it| bit.gate().cmp(it)) {
            window.insert(place, bit.gate());
        }
    };
    bits.iter().filter(|it| it.gate() != Bit::FALSE.gate()).for_each(|it| add(&mut window, it));
    let (mut inner, mut widest) = (0, Vec::new());
    let mut inputs = 0;
    for next in 0..GATES {
        let Some(&gate) = window.get(next) else { break };
        let operands = logic.gates()[gate].operands();
        inputs += usize::from(operands.is_empty());
        operands.iter().for_each(|it| add(&mut window, it));
        if window.len() - (next + 1) + inputs <= LEAVES {
            inner = next + 1;
            widest.clone_from(&window);
        }
    }
    let place = |gate: usize| widest.binary_search_by(|it| gate.cmp(it));
    let (mut tables, mut leaves) = (vec![[0; WORDS]; widest.len()], 0..);
    for (index, &gate) in widest.iter().enumerate().rev() {
        let gate = logic.gates()[gate];
        tables[index] = match index < inner && !gate.operands().is_empty() {
            true => gate.apply(|it| &tables[place(it).expect("operands are in the window")]),
            false => leaf(leaves.next().expect("numbers do not end")),
        };
    }
    let [a, b] = bits.map(|bit| {
        place(bit.gate()).map_or([0; WORDS], |it| tables[it]).map(|word| bit.given(word))
    });
    a == b
}
