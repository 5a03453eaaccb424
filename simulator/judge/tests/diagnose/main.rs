//! Diagnoses of right CPUs, of CPUs with known mistakes, and of seeded ones.

mod cut;
mod editing;
mod learners;
mod mistaken;
mod overture;
mod parts;
mod pipelined;
mod proof;
mod right;
mod sample;
mod seeded;
mod stages;
