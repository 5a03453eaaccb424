//! Numbers the chains of calls that a run goes through.

use rustc_hash::FxHashMap;

/// Calls in new chains beyond this many are booked to their caller.
const MAX_CONTEXTS: usize = 100_000;

/// A chain of calls. The default is that of no calls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Context(u32);

/// The last call of a chain.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Link {
    pub caller: Context,
    /// The address of the jump.
    pub site: u32,
    pub target: u32,
}

#[derive(Debug, Default)]
pub struct Chains {
    /// Context n is the chain that ends in link n - 1.
    links: Vec<Link>,
    known: FxHashMap<Link, Context>,
}

impl Chains {
    /// The calls of a chain, innermost first.
    pub fn chain(&self, context: Context) -> impl Iterator<Item = (Context, Link)> {
        let last =
            |context: Context| Some((context, self.links[context.0.checked_sub(1)? as usize]));
        std::iter::successors(last(context), move |(_, link)| last(link.caller))
    }

    /// The chain that a call leads to.
    pub fn enter(&mut self, link: Link) -> Context {
        if let Some(&context) = self.known.get(&link) {
            return context;
        }
        if self.known.len() >= MAX_CONTEXTS {
            return link.caller;
        }
        // Recursion folds into the outermost call, or chains would multiply without end.
        let outer = self.chain(link.caller).find(|(_, outer)| outer.target == link.target);
        let context = outer.map(|(context, _)| context).unwrap_or_else(|| {
            self.links.push(link);
            Context(self.links.len() as u32)
        });
        self.known.insert(link, context);
        context
    }
}
