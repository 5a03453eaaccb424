//! The nets that something missing could be built from.

use super::term::Term;
use crate::locate::needed::Sample;
use crate::locate::site::{Flat, Site};

/// The most bits and words that are looked at.
const BITS: usize = 96;
const WORDS: usize = 40;

#[derive(Clone)]
pub struct Source {
    pub term: Term,
    pub width: u8,
    /// How many parts read it.
    pub readers: usize,
}

pub struct Sources<'a> {
    flat: &'a Flat<'a>,
    present: usize,
    /// Both with the likeliest first.
    pub bits: Vec<Source>,
    pub words: Vec<Source>,
    /// Those that follow from the site within a tick, so that only a memory may read them.
    pub later: Vec<Source>,
}

impl<'a> Sources<'a> {
    /// Among the nets whose numbers are below `net_count`.
    pub fn new(flat: &'a Flat<'a>, site: &Site, net_count: usize) -> Self {
        let (mut bits, mut words, mut later) = (Vec::new(), Vec::new(), Vec::new());
        let downstream = flat.downstream(site);
        for net in flat.nets_near(site).into_iter().filter(|&net| net < net_count) {
            let mut copies = site.uses.iter().map(|it| flat.nets[it.instance][net]);
            let width = copies.clone().map(|it| flat.subject.netlist.nets()[it].width).max();
            let readers = flat.subject.netlist.readers(flat.nets[site.uses[0].instance][net]).len();
            let term = if net == site.net { Term::Present } else { Term::Net(net) };
            let (list, most) = match width {
                None | Some(0) => continue,
                _ if net != site.net && copies.any(|it| downstream[it]) => (&mut later, WORDS),
                Some(1) => (&mut bits, BITS),
                _ => (&mut words, WORDS),
            };
            list.extend(width.filter(|_| list.len() < most).map(|width| Source {
                term,
                width,
                readers,
            }));
        }
        Sources { flat, present: site.net, bits, words, later }
    }

    pub fn all(&self) -> impl Iterator<Item = &Source> + Clone {
        self.words.iter().chain(&self.bits).chain(&self.later)
    }

    /// What a term of these gives where a sample was taken.
    pub fn value(&self, term: &Term, sample: &Sample) -> u64 {
        let nets = &self.flat.nets[sample.instance];
        term.value(sample.tick, &|leaf, tick| {
            let net = if let Term::Net(net) = *leaf { net } else { self.present };
            sample.nets[tick][nets[net]].unwrap_or(0)
        })
    }
}
