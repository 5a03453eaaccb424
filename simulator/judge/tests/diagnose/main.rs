//! Diagnoses of right CPUs, of CPUs with known mistakes, and of seeded ones.

mod editing;
mod mistaken;
mod parts;
mod right;
mod sample;
mod seeded;
