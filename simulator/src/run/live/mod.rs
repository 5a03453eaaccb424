//! Playing in real time. A [`Player`] has the session and its files; a front end shows it and sends
//! it keys.

mod player;
mod repeats;
pub mod terminal;
mod watch;
#[cfg(feature = "window")]
mod window;

use std::io::{self, IsTerminal};
use std::sync::Arc;

use anyhow::{Result, bail};
use symphony_language::Program;

use crate::run;
use player::Player;
pub use watch::Watch;

/// The options that only playing has.
#[derive(clap::Args)]
#[group(id = "playing")]
#[command(next_help_heading = "Playing")]
pub struct Args {
    /// Play in the terminal, even if there is a display
    #[arg(long)]
    terminal: bool,
    /// Rebuild and restart whenever a source, a picture or the circuit is saved
    #[arg(long)]
    pub watch: bool,
    /// Start with the sound off
    #[arg(long)]
    mute: bool,
    /// Start with empty persistent memory, and do not save it
    #[arg(long, conflicts_with = "persistent")]
    pub no_persistent: bool,
}

/// With `--watch`, the program has been built already.
pub fn run(args: &run::Args, watched: Option<(Arc<Program>, Watch)>) -> Result<()> {
    let (program, watch) = match watched {
        Some((program, watch)) => (program, Some(watch)),
        None => (args.program.load()?, None),
    };
    let mut player = Player::new(args, program, watch)?;
    crate::interrupt::catch()?;
    let played = play(&mut player, args.live.terminal);
    let finished = player.finish();
    played.and(finished)
}

fn play(player: &mut Player, in_terminal: bool) -> Result<()> {
    let obstacle = match in_terminal {
        true => String::new(),
        #[cfg(feature = "window")]
        false => match winit::event_loop::EventLoop::new() {
            Ok(event_loop) => return window::play(player, event_loop),
            // winit starts its messages with a place in its own source.
            Err(error) => {
                let error = error.to_string();
                let cause = error.split_once(": ").map_or(error.as_str(), |(_, cause)| cause);
                format!("no window can be opened ({}) and ", cause.trim_end_matches('.'))
            }
        },
        #[cfg(not(feature = "window"))]
        false => "this build has no window and ".to_owned(),
    };
    if !io::stdout().is_terminal() {
        bail!("{obstacle}stdout is not a terminal; --headless needs neither");
    }
    terminal::play(player)
}
