//! The fast engines against the plain evaluator. Native code takes part with the feature `native`.

mod counters;
mod cpus;
mod ends;
mod lockstep;
mod pipeline;
mod programs;
mod random;
mod soup;
