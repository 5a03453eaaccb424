//! `assembler lsp`: the language server.
//!
//! `inbox` reads the messages and `server` answers them, one at a time. `workspace` holds the open
//! texts and says what each is part of, and `built` is the analysis of that. A request sees both
//! through a `view`, and has a file of its own. `client` says what form an answer may take.

mod built;
mod client;
mod colours;
mod complete;
mod hover;
mod inbox;
mod library;
mod navigate;
mod problems;
mod protocol;
mod rename;
mod server;
mod signature;
mod symbols;
mod text;
mod uri;
mod view;
mod watch;
mod workspace;

use anyhow::ensure;

const EXAMPLES: &str = "\
Examples:
  assembler lsp    What an editor runs; docs/editors.md has the lines for each";

/// Serve an editor with errors, definitions, completion and more, on stdin and stdout
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Some editors add this; it changes nothing
    #[arg(long, hide = true)]
    stdio: bool,
}

pub fn run(_: Args) -> anyhow::Result<()> {
    let was_shut_down = server::Server::default().run(&mut inbox::Inbox::of_stdin())?;
    ensure!(was_shut_down, "the editor left without asking the server to shut down");
    Ok(())
}
