//! Folds the tick for what is known now, and for as many ticks on as the fetch address is known.
//!
//! Values are copied from the tick's graph only as effects ask for them, so the parts of a CPU
//! that an instruction does not use are not even looked at.

use super::block::{BETWEEN_BLOCKS, Block, Exit, Reason};
use super::graph::Graph;
use super::keys::{Keys, cell_at};
use super::node::{Access, Act, Cell, Id, Node, Operator};
use super::tick::{Action, Tick, Write, fits};
use super::world::World;
use crate::mask;

const MOST_TICKS: u8 = 48;
/// A block with this many nodes takes no further tick.
const MANY_NODES: usize = 3000;
/// How many cells of the RAMs are kept in mind.
const MOST_CELLS: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Purpose {
    /// Any one tick.
    General,
    /// Any one tick that changes nothing, while the circuit waits for a device.
    Waiting,
    /// One tick from the keys as they are.
    Step,
    /// Ticks from the keys as they are, and then the next block.
    Run,
}

pub(super) struct Request<'a> {
    pub tick: &'a Tick,
    pub keys: &'a Keys,
    pub purpose: Purpose,
    /// The fetch address, if a tick that leaves it alone is to take an exit.
    pub watched: Option<Id>,
}

/// Makes a block, and adds its exits to the list.
pub(super) fn fold(request: &Request, world: &World, exits: &mut Vec<Exit>) -> Block {
    let first_exit = exits.len();
    let mut folder = Folder {
        request,
        world,
        exits,
        graph: Graph::with_capacity(256),
        ticks: 0,
        copies: vec![(0, Id::ZERO); request.tick.graph.nodes().len()],
        pending: Vec::new(),
        words: vec![None; world.state.words.len()],
        unwritten: Vec::new(),
        cells: Vec::new(),
        last_check: None,
    };
    folder.block();
    let Folder { graph, ticks, .. } = folder;
    for exit in &mut exits[first_exit..] {
        exit.unspent = ticks - exit.unspent;
    }
    Block::new(graph, ticks)
}

struct Folder<'a, 'world, 'ram> {
    request: &'a Request<'a>,
    world: &'a World<'world, 'ram>,
    exits: &'a mut Vec<Exit>,
    graph: Graph,
    /// The ticks done so far.
    ticks: u8,
    /// For each node of the tick, the last tick to copy it, counted from 1, and the copy.
    copies: Vec<(u8, Id)>,
    /// The nodes that are being copied, each waiting for the next.
    pending: Vec<Id>,
    /// The words of the state that have been read or set.
    words: Vec<Option<Id>>,
    /// Keys whose new, constant values are left to the exits to write.
    unwritten: Vec<(u32, u64)>,
    /// Bytes of the RAMs whose value is at hand.
    cells: Vec<(Access, u32, Id)>,
    /// The last check of an instruction's bytes, unless a store may have changed those after it.
    last_check: Option<Id>,
}

/// The effects of one tick that may be enabled.
struct Effects {
    /// Each word that may change, its value and its next value.
    words: Vec<(u32, Id, Id)>,
    stores: Vec<Write>,
    acts: Vec<Action>,
}

impl Folder<'_, '_, '_> {
    fn is_keyed(&self) -> bool {
        matches!(self.request.purpose, Purpose::Step | Purpose::Run)
    }

    fn block(&mut self) {
        let Request { keys, purpose, .. } = *self.request;
        if self.is_keyed() {
            keys.list.iter().for_each(|key| _ = self.assume(key.cell));
        }
        loop {
            if self.tick().is_none() {
                return;
            }
            let has_room = self.ticks < MOST_TICKS && self.graph.nodes().len() < MANY_NODES;
            let address = keys.address.filter(|_| purpose == Purpose::Run && has_room);
            let address = address.map(|address| self.copy(address));
            if address.is_none_or(|address| self.graph.as_constant(address).is_none()) {
                break;
            }
        }
        for (word, value) in std::mem::take(&mut self.unwritten) {
            let value = self.graph.constant(value);
            self.graph.push(Node::SetWord { word, value }, 0);
        }
        let mut last = Node::Leave { condition: Id::ONE, exit: BETWEEN_BLOCKS };
        if purpose == Purpose::Run {
            let mut hash = Id::ZERO;
            for key in &keys.list {
                let value = self.copy(key.id);
                let weighed = self.graph.with_constant(Operator::Multiply, 64, value, key.factor);
                hash = self.graph.binary(Operator::Add, 64, hash, weighed);
            }
            last = Node::Chain { hash };
        }
        self.graph.push(last, 0);
    }

    /// Adds a tick. Gives `None` if the block always leaves in it.
    fn tick(&mut self) -> Option<()> {
        let Request { tick, purpose, watched, .. } = *self.request;
        let before = watched.map(|address| self.copy(address));
        let mut rare = self.copy(tick.rare);
        let effects = self.effects();
        for doubt in &tick.doubts {
            if self.copied(doubt.result).is_ok()
                && !self.world.state.reported.contains(&doubt.choice)
            {
                let met = self.copy(doubt.met);
                rare = self.graph.or(rare, met);
            }
        }
        let unexpected = match purpose {
            Purpose::Waiting => self.may_change(&effects),
            _ => self.may_rest(&effects),
        };
        let rare = self.graph.or(rare, unexpected);
        self.leave(rare, Reason::Rare)?;

        let mut output = Id::ZERO;
        effects.words.into_iter().for_each(|(word, _, next)| self.set_word(word, next));
        effects.stores.into_iter().for_each(|store| self.store(store));
        for Action { act, enable, a, b } in effects.acts {
            self.graph.push(Node::Act { act, tick: self.ticks, enable, a, b }, 0);
            if act == Act::Output {
                output = self.graph.or(output, enable);
            }
        }
        self.ticks += 1;
        self.leave(output, Reason::Output)?;
        if let Some((address, before)) = watched.zip(before) {
            let after = self.copy(address);
            let same = self.graph.equal(before, after);
            self.leave(same, Reason::SelfJump)?;
        }
        Some(())
    }

    fn effects(&mut self) -> Effects {
        let tick = self.request.tick;
        let mut effects = Effects { words: Vec::new(), stores: Vec::new(), acts: Vec::new() };
        for store in &tick.stores {
            if let Some([enable, address, value]) =
                self.if_enabled([store.enable, store.address, store.value])
            {
                effects.stores.push(Write { enable, address, value, ..*store });
            }
        }
        for action in &tick.acts {
            if let Some([enable, a, b]) = self.if_enabled([action.enable, action.a, action.b]) {
                effects.acts.push(Action { enable, a, b, ..*action });
            }
        }
        for update in &tick.updates {
            if let Some([enable, value, current]) =
                self.if_enabled([update.enable, update.value, update.current])
            {
                let next = self.graph.select(enable, value, current);
                if next != current {
                    effects.words.push((update.word, current, next));
                }
            }
        }
        effects
    }

    fn if_enabled(&mut self, enable_first: [Id; 3]) -> Option<[Id; 3]> {
        (self.copy(enable_first[0]) != Id::ZERO).then(|| enable_first.map(|id| self.copy(id)))
    }

    fn words_rest(&mut self, effects: &Effects) -> Id {
        let graph = &mut self.graph;
        let moves = |&(_, current, next): &(u32, Id, Id)| graph.equal(current, next) == Id::ZERO;
        if effects.words.iter().any(moves) {
            return Id::ZERO;
        }
        let mut changes = Id::ZERO;
        for &(_, current, next) in &effects.words {
            let change = graph.xor(current, next);
            changes = graph.or(changes, change);
        }
        graph.equal(changes, Id::ZERO)
    }

    /// Whether a store is enabled, and its value is not what a load there gives now.
    fn differs(&mut self, store: &Write) -> Id {
        let old = self.load(store.access, store.address, false);
        let same = self.graph.equal(old, store.value);
        let differs = self.graph.not(same);
        self.graph.and(store.enable, differs)
    }

    /// Holds in every tick that changes nothing, and seldom in others.
    fn may_rest(&mut self, effects: &Effects) -> Id {
        let mut rests = self.words_rest(effects);
        // A program counter in a register moves in nearly every tick that stores, so the general
        // code, which has every port to look at, goes by the registers alone.
        let counter = self.request.tick.fetch.and(self.request.keys.list.first());
        let has_counter = counter.is_some_and(|key| matches!(key.cell, Cell::Word(_)));
        if rests == Id::ZERO || has_counter && !self.is_keyed() {
            return rests;
        }
        // Only a RAM's last store is sure to last.
        let mut later = vec![Id::ZERO; self.world.rams.len()];
        for store in effects.stores.iter().rev() {
            let ram = store.access.ram as usize;
            let info = &self.world.netlist.rams[ram];
            let differs = self.differs(store);
            let graph = &mut self.graph;
            let start = graph.field(store.address, 0, info.address_mask());
            let inside = fits(graph, info, store.access, start);
            let lands = graph.and(inside, differs);
            let lasts = graph.select(later[ram], Id::ZERO, lands);
            rests = graph.select(lasts, Id::ZERO, rests);
            later[ram] = graph.or(later[ram], store.enable);
        }
        rests
    }

    /// Holds in every tick that changes something.
    fn may_change(&mut self, effects: &Effects) -> Id {
        let rests = self.words_rest(effects);
        let mut changes = self.graph.not(rests);
        for store in &effects.stores {
            let differs = self.differs(store);
            changes = self.graph.or(changes, differs);
        }
        changes
    }

    fn exit(&mut self, reason: Reason) -> u32 {
        // Until the block's length is known, `unspent` counts the ticks that were done.
        self.exits.push(Exit { reason, unspent: self.ticks, words: self.unwritten[..].into() });
        self.exits.len() as u32 - 1
    }

    /// Gives `None` if the condition always holds.
    fn leave(&mut self, condition: Id, reason: Reason) -> Option<()> {
        if condition != Id::ZERO {
            let exit = self.exit(reason);
            self.graph.push(Node::Leave { condition, exit }, 0);
        }
        (condition != Id::ONE).then_some(())
    }

    /// Takes a cell to hold what it holds now, and adds the check.
    fn assume(&mut self, cell: Cell) -> Id {
        let value = self.world.read(cell);
        let id = self.graph.constant(value);
        let Cell::Bytes(access, address) = cell else {
            let exit = self.exit(Reason::Onward);
            self.graph.push(Node::Expect { cell, value, exit }, 0);
            if let Cell::Word(word) = cell {
                self.words[word as usize] = Some(id);
            }
            return id;
        };
        self.remember(access, address, id);
        let raw = |bytes: u8, address: u32| {
            Cell::Bytes(Access { bytes, little_endian: true, ..access }, address)
        };
        // One check serves for neighbours, as far as a word holds them.
        if let Some(last) = self.last_check
            && let Node::Expect { cell: Cell::Bytes(first, start), exit, .. } =
                self.graph.node(last)
            && first.ram == access.ram
            && u64::from(start) + u64::from(first.bytes) == address.into()
            && first.bytes + access.bytes <= 8
        {
            let cell = raw(first.bytes + access.bytes, start);
            self.graph.replace(last, Node::Expect { cell, value: self.world.read(cell), exit });
        } else {
            let (cell, exit) = (raw(access.bytes, address), self.exit(Reason::Onward));
            let check = Node::Expect { cell, value: self.world.read(cell), exit };
            self.last_check = Some(self.graph.push(check, 0));
        }
        id
    }

    fn remember(&mut self, access: Access, address: u32, value: Id) {
        if self.cells.len() == MOST_CELLS {
            self.cells.remove(0);
        }
        self.cells.push((access, address, value));
    }

    fn cell(&self, access: Access, address: Id) -> Option<u32> {
        match cell_at(self.world.netlist, access, self.graph.as_constant(address)?)? {
            Cell::Bytes(_, address) => Some(address),
            Cell::Word(_) => None,
        }
    }

    fn load(&mut self, access: Access, address: Id, is_code: bool) -> Id {
        let Some(start) = self.cell(access, address) else {
            return self.graph.push(Node::Load { access, address }, mask(access.width()));
        };
        let known = self.cells.iter().find(|known| (known.0, known.1) == (access, start));
        if let Some(&(.., value)) = known {
            return value;
        } else if is_code {
            return self.assume(Cell::Bytes(access, start));
        }
        let value = self.graph.push(Node::Load { access, address }, mask(access.width()));
        self.remember(access, start, value);
        value
    }

    fn store(&mut self, Write { access, part, enable, address, value }: Write) {
        self.graph.push(Node::Store { access, part, enable, address, value }, 0);
        let start = self.cell(access, address);
        self.cells.retain(|&(other, at, _)| {
            let is_apart = |start: u32| match at.checked_sub(start) {
                Some(gap) => gap >= access.bytes.into(),
                None => start - at >= other.bytes.into(),
            };
            other.ram != access.ram || start.is_some_and(is_apart)
        });
        if let Some(start) = start.filter(|_| enable == Id::ONE) {
            self.remember(access, start, value);
        }
        self.last_check.take_if(|&mut last| {
            matches!(self.graph.node(last), Node::Expect { cell: Cell::Bytes(checked, _), .. }
                if checked.ram == access.ram)
        });
    }

    fn set_word(&mut self, word: u32, value: Id) {
        self.words[word as usize] = Some(value);
        self.unwritten.retain(|&(other, _)| other != word);
        let is_key = || self.request.keys.list.iter().any(|key| key.cell == Cell::Word(word));
        match self.graph.as_constant(value) {
            Some(constant) if is_key() => self.unwritten.push((word, constant)),
            _ => _ = self.graph.push(Node::SetWord { word, value }, 0),
        }
    }

    /// The value that a node of the tick has in the current tick of the block.
    fn copy(&mut self, root: Id) -> Id {
        if let Ok(copy) = self.copied(root) {
            return copy;
        }
        let mut id = root;
        loop {
            match self.try_copy(id) {
                Ok(copy) => {
                    self.copies[id.index()] = (self.ticks + 1, copy);
                    let Some(user) = self.pending.pop() else { return copy };
                    id = user;
                }
                Err(operand) => self.pending.push(std::mem::replace(&mut id, operand)),
            }
        }
    }

    #[inline]
    fn copied(&self, id: Id) -> Result<Id, Id> {
        let (tick, copy) = self.copies[id.index()];
        if tick == self.ticks + 1 { Ok(copy) } else { Err(id) }
    }

    /// The copy, or an operand that has to be copied first.
    #[inline]
    fn try_copy(&mut self, id: Id) -> Result<Id, Id> {
        let source = &self.request.tick.graph;
        Ok(match source.node(id) {
            Node::Constant(value) => self.graph.constant(value),
            Node::Opaque(value) => self.copied(value)?,
            Node::Field { of, rotation, mask } => {
                self.graph.field(self.copied(of)?, rotation, mask)
            }
            Node::Binary { operator: Operator::And, a, b, .. }
                if self.copied(b) == Ok(Id::ZERO) || self.copied(a)? == Id::ZERO =>
            {
                Id::ZERO
            }
            Node::Binary { operator, width, a, b } => {
                self.graph.binary(operator, width, self.copied(a)?, self.copied(b)?)
            }
            Node::Select { condition, yes, no } => match self.copied(condition)? {
                Id::ONE => self.copied(yes)?,
                Id::ZERO => self.copied(no)?,
                condition => match (self.copied(yes)?, self.copied(no)?) {
                    (yes, Id::ZERO) if self.graph.ones(yes) == 1 => self.graph.and(condition, yes),
                    (yes, no) => self.graph.select(condition, yes, no),
                },
            },
            node @ Node::Word(word) => *self.words[word as usize]
                .get_or_insert_with(|| self.graph.push(node, source.ones(id))),
            Node::Load { access, address } => {
                let is_code = self.is_keyed() && self.request.keys.is_code[id.index()];
                self.load(access, self.copied(address)?, is_code)
            }
            Node::Sense { sense, enable, .. } => match self.copied(enable)? {
                Id::ZERO => Id::ZERO,
                enable => self
                    .graph
                    .push(Node::Sense { sense, tick: self.ticks, enable }, source.ones(id)),
            },
            effect => unreachable!("a tick's graph holds no {effect:?}"),
        })
    }
}
