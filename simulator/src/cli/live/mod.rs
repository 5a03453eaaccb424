//! Playing in real time. A [`Player`] runs the session; a front end shows it and sends it keys.

mod pacer;
mod player;
mod terminal;
mod watch;
#[cfg(feature = "window")]
mod window;

use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Result, bail};
use symphony_machine::Key;

use crate::run;
use player::Player;

/// Set by Ctrl+C or a request to terminate, so that the run ends in good order.
static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// The options that only playing has.
#[derive(clap::Args)]
#[group(id = "playing")]
#[command(next_help_heading = "Playing")]
pub struct Args {
    /// Play in the terminal, even if there is a display
    #[arg(long)]
    terminal: bool,
    /// Rebuild and restart whenever a source or a picture is saved
    #[arg(long)]
    watch: bool,
    /// Start with the sound off
    #[arg(long)]
    mute: bool,
    /// Start with empty persistent memory, and do not save it
    #[arg(long, conflicts_with = "persistent")]
    no_persistent: bool,
}

pub fn run(args: &run::Args) -> Result<()> {
    let mut player = Player::new(args)?;
    ctrlc::set_handler(|| INTERRUPTED.store(true, Ordering::Relaxed))?;
    let played = play(&mut player, args.live.terminal);
    let finished = player.finish();
    played.and(finished)
}

/// The keys that type a character. `*` and `#` have no known codes, so wherever the host's
/// keyboard has them, they are Shift and a digit, as on a US one.
fn keys_typing(character: char) -> Vec<Key> {
    match character {
        '*' => vec![Key::LeftShift, Key::Digit8],
        '#' => vec![Key::LeftShift, Key::Digit3],
        _ => Key::from_char(character).into_iter().collect(),
    }
}

fn play(player: &mut Player, in_terminal: bool) -> Result<()> {
    #[cfg(feature = "window")]
    if !in_terminal && let Ok(event_loop) = winit::event_loop::EventLoop::new() {
        return window::play(player, event_loop);
    }
    if !io::stdout().is_terminal() {
        let display = if in_terminal { "" } else { "no window can be opened and " };
        bail!("{display}stdout is not a terminal; --headless runs without either");
    }
    terminal::play(player)
}
