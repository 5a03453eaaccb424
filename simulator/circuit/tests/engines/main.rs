//! The fast engines against the plain evaluator. Native code takes part with the feature `native`.

mod bit_cpu;
mod counters;
mod cpus;
mod ends;
mod kit;
mod lockstep;
mod pipeline;
mod programs;
mod random;
mod soup;
mod words;
