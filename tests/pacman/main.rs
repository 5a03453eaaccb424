//! PacMan, played from its built text.

mod any_map;
mod attract;
mod controls;
mod costs;
mod examples;
mod fresh_faults;
mod games;
mod generate;
mod high_score;
mod hud;
mod level;
mod lockstep;
mod mazes;
mod model;
mod picture;
mod promises;
mod rare;
mod rom;
mod screen;
mod sequence;
mod settings;
mod staging;
mod tones;
mod waits;
