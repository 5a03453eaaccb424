//! Finds most equal gates without the solver, by the truth tables of the few gates before them.

use symphony_circuit::bits::{Bit, Logic};

/// The most bits that a window reads, and the most gates in it.
const LEAVES: usize = 8;
const GATES: usize = 24;
/// It may come to read fewer again, but hardly once it reads so many.
const TOO_MANY_LEAVES: usize = LEAVES + 4;
const WORDS: usize = (1 << LEAVES) / 64;

/// A gate in a window, or one that it reads.
#[derive(Clone, Copy)]
struct Member {
    gate: usize,
    /// A bit for each of the two that it leads to.
    sides: u8,
    is_leaf: bool,
}

const BOTH: u8 = 3;

/// Whether two bits are the same function of a few earlier gates. If not, they may still be equal.
pub fn are_equal(logic: &Logic, bits: [Bit; 2]) -> bool {
    let window = window(logic, bits);
    let place = |gate: usize| window.binary_search_by_key(&gate, |it| it.gate).ok();
    let (mut tables, mut leaves) = (Vec::with_capacity(window.len()), 0);
    for member in &window {
        let operand = |gate| &tables[place(gate).expect("its operands are in the window")];
        tables.push(match member.is_leaf {
            true => leaf_table(leaves),
            false => logic.gates()[member.gate].apply(operand),
        });
        leaves += usize::from(member.is_leaf);
    }
    let table = |bit: Bit| Some(tables[place(bit.gate())?].map(|word| bit.given(word)));
    table(bits[0]).is_some_and(|it| Some(it) == table(bits[1]))
}

fn leaf_table(number: usize) -> [u64; WORDS] {
    std::array::from_fn(|word| match number {
        ..6 => u64::MAX / ((1 << (1 << number)) + 1),
        _ => (word as u64 >> (number - 6) & 1).wrapping_neg(),
    })
}

/// The largest that is found, in the order of the gates. It takes in the latest gate that only one
/// side reads. Of those that both read it takes the earliest, which is likely to be a control line.
fn window(logic: &Logic, bits: [Bit; 2]) -> Vec<Member> {
    let (mut window, mut largest) = (Vec::<Member>::with_capacity(3 * GATES), Vec::new());
    let add = |window: &mut Vec<Member>, gate: usize, sides: u8| {
        match window.binary_search_by_key(&gate, |it| it.gate) {
            Ok(place) => window[place].sides |= sides,
            Err(place) => window.insert(place, Member { gate, sides, is_leaf: gate != 0 }),
        };
    };
    bits.into_iter().zip([1, 2]).for_each(|(bit, side)| add(&mut window, bit.gate(), side));
    for _ in 0..GATES {
        let can_go_in = |it: &Member| it.is_leaf && !logic.gates()[it.gate].operands().is_empty();
        let own = window.iter().rposition(|it| it.sides != BOTH && can_go_in(it));
        let Some(place) = own.or_else(|| window.iter().position(can_go_in)) else { break };
        window[place].is_leaf = false;
        let Member { gate, sides, .. } = window[place];
        logic.gates()[gate].operands().iter().for_each(|it| add(&mut window, it.gate(), sides));
        match window.iter().filter(|it| it.is_leaf).count() {
            ..=LEAVES => largest.clone_from(&window),
            TOO_MANY_LEAVES.. => break,
            _ => {}
        }
    }
    largest
}
