//! The debugger in a terminal: its keys, and keeping the display alive while the program runs.

use std::collections::VecDeque;
use std::io;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use ratatui::DefaultTerminal;
use symphony_host::Guard;
use symphony_language::Line;
use symphony_machine::{Key, Picture};
use symphony_session::debug::{Activity, Debugger, Host};
use symphony_session::script::Action;

use super::view::{Focus, View};
use crate::run::live::terminal::stroke;

const REDRAW: Duration = Duration::from_millis(40);
/// A terminal does not report releases, so a key is held for this long.
const HOLD: Duration = Duration::from_millis(120);
/// A program that has fallen this far behind the wall clock does not try to catch up.
const MAX_LAG: Duration = Duration::from_millis(200);
const PAGE: isize = 10;

const KEY_HELP: [&str; 6] = [
    "F5 run, F6 frame, F7 step, F8 next; with Shift, the same backward. F3 finish.",
    "Tab completes a word; on an empty line it chooses what the arrows scroll.",
    "F9 sets a breakpoint on the chosen line of the source, and F4 runs to it.",
    "While the program runs it gets the keys, and Esc pauses.",
    "Enter alone repeats a move. F2 enlarges the screen. Ctrl-C leaves.",
    "",
];

pub fn run(
    debugger: &mut Debugger,
    guard: Guard,
    log: VecDeque<String>,
    is_paced: bool,
) -> io::Result<()> {
    let terminal = ratatui::try_init().inspect_err(|_| _ = ratatui::try_restore())?;
    // Ctrl-C is a key here, so this is for being told to terminate. Without it all else works.
    _ = ctrlc::set_handler(|| {
        _ = ratatui::try_restore();
        _ = crossterm::execute!(io::stdout(), crossterm::cursor::Show);
        std::process::exit(1);
    });
    let mut console = Console {
        terminal,
        guard,
        view: View::new(log),
        last_move: None,
        is_paced,
        pace: (Instant::now(), Duration::ZERO),
        drawn_at: Instant::now(),
        typed_ahead: VecDeque::new(),
        failure: None,
    };
    let outcome = console.converse(debugger);
    outcome.and(ratatui::try_restore())
}

struct Console {
    terminal: DefaultTerminal,
    guard: Guard,
    view: View,
    last_move: Option<String>,
    is_paced: bool,
    /// A moment of wall time, and the emulated time that belongs to it.
    pace: (Instant, Duration),
    drawn_at: Instant,
    /// Keys pressed during a command that was not playing the program.
    typed_ahead: VecDeque<KeyEvent>,
    /// What went wrong with the terminal during a command.
    failure: Option<io::Error>,
}

fn is_control(key: KeyEvent, letter: char) -> bool {
    key.code == KeyCode::Char(letter) && key.modifiers == KeyModifiers::CONTROL
}

/// Waits for an event, and returns it if it is a key going down.
fn read_key() -> io::Result<Option<KeyEvent>> {
    Ok(match event::read()? {
        Event::Key(key) if key.kind != KeyEventKind::Release => Some(key),
        _ => None,
    })
}

impl Console {
    fn converse(&mut self, debugger: &mut Debugger) -> io::Result<()> {
        self.say("Type a command, or press F1 for help.");
        self.say(&debugger.position());
        self.view.follow(debugger);
        loop {
            self.draw(debugger)?;
            let key = match self.typed_ahead.pop_front() {
                None => read_key()?,
                key => key,
            };
            if let Some(line) = key.and_then(|key| self.key(debugger, key))
                && self.execute(debugger, &line).is_break()
            {
                return Ok(());
            }
            self.failure.take().map_or(Ok(()), Err)?;
        }
    }

    fn draw(&mut self, debugger: &Debugger) -> io::Result<()> {
        self.terminal.draw(|frame| self.view.draw(debugger, frame))?;
        self.drawn_at = Instant::now();
        Ok(())
    }

    /// Handles a key, and returns the command that it gives, if any.
    fn key(&mut self, debugger: &Debugger, key: KeyEvent) -> Option<String> {
        let (view, shift) = (&mut self.view, key.modifiers.contains(KeyModifiers::SHIFT));
        let either =
            |forward: &str, back: &str| Some(if shift { back } else { forward }.to_owned());
        view.offered.clear();
        match key.code {
            _ if is_control(key, 'c') || is_control(key, 'd') => {
                return (!view.prompt.clear()).then(|| "quit".to_owned());
            }
            _ if is_control(key, 'u') => _ = view.prompt.clear(),
            KeyCode::F(1) => return Some("help".to_owned()),
            KeyCode::F(2) => {
                view.enlarged = (view.enlarged != Some(Focus::Screen)).then_some(Focus::Screen)
            }
            KeyCode::F(3) => return Some("finish".to_owned()),
            KeyCode::F(4) => return Some(format!("until {}", view.cursor_place(debugger))),
            KeyCode::F(5) => return either("run", "back-run"),
            KeyCode::F(6) => return either("frame", "back-frame"),
            KeyCode::F(7 | 11) => return either("step", "back"),
            KeyCode::F(8 | 10) => return either("next", "back-next"),
            KeyCode::F(9) => {
                return Some(
                    match debugger.breakpoints().find(|&(_, line)| Some(line) == view.cursor) {
                        Some((number, _)) => format!("delete {number}"),
                        None => format!("break {}", view.cursor_place(debugger)),
                    },
                );
            }
            KeyCode::Enter => {
                let line = view.prompt.submit();
                return if line.is_empty() { self.last_move.clone() } else { Some(line) };
            }
            KeyCode::Esc => {
                view.prompt.clear();
                (view.focus, view.enlarged) = (Focus::Log, None);
            }
            KeyCode::Tab => view.tab(debugger),
            KeyCode::BackTab => view.move_focus(-1),
            KeyCode::PageUp => view.scroll(debugger, -PAGE),
            KeyCode::PageDown => view.scroll(debugger, PAGE),
            KeyCode::Up if view.focus != Focus::Log => view.scroll(debugger, -1),
            KeyCode::Down if view.focus != Focus::Log => view.scroll(debugger, 1),
            // AltGr, which types brackets on many keyboards, arrives as Ctrl and Alt together.
            _ if key.modifiers - KeyModifiers::SHIFT == KeyModifiers::CONTROL => {}
            code => view.prompt.edit(code),
        }
        None
    }

    fn execute(&mut self, debugger: &mut Debugger, line: &str) -> ControlFlow<()> {
        let is_move = Debugger::is_move(line);
        self.last_move = is_move.then(|| line.to_owned());
        self.view.begin_command(debugger, line);
        self.pace = (Instant::now(), debugger.session().elapsed());
        self.drawn_at = Instant::now();
        let (line_before, memory_before) = (debugger.line(), debugger.memory_address());
        if line.eq_ignore_ascii_case("help") {
            KEY_HELP.iter().for_each(|line| self.say(line));
        }
        let outcome = debugger.execute(line, self);
        if is_move || debugger.line() != line_before {
            self.view.follow(debugger);
        }
        self.view.end_command(is_move, debugger.memory_address() != memory_before);
        outcome.unwrap_or_else(|error| {
            self.say(&format!("Error: {error}"));
            ControlFlow::Continue(())
        })
    }

    /// How far the program is ahead of the wall clock.
    fn lead(&mut self, debugger: &Debugger) -> Duration {
        let elapsed = debugger.session().elapsed();
        let (due, now) = (self.pace.0 + elapsed.saturating_sub(self.pace.1), Instant::now());
        if now > due + MAX_LAG {
            self.pace = (now, elapsed);
        }
        due.saturating_duration_since(now)
    }

    fn attend(
        &mut self,
        debugger: &mut Debugger,
        activity: Activity,
    ) -> io::Result<ControlFlow<()>> {
        let is_paced = self.is_paced && activity == Activity::Playing;
        let is_due = self.drawn_at.elapsed() >= REDRAW;
        if is_due && activity == Activity::Searching {
            self.drawn_at = Instant::now();
        } else if is_due {
            self.view.is_running = true;
            self.draw(debugger)?;
        } else if !is_paced {
            return Ok(ControlFlow::Continue(()));
        }
        while event::poll(if is_paced { self.lead(debugger) } else { Duration::ZERO })? {
            let Some(key) = read_key()? else { continue };
            match (key.code, stroke(key).filter(|_| activity == Activity::Playing)) {
                (KeyCode::Esc, _) | (KeyCode::F(5), None) => return Ok(ControlFlow::Break(())),
                _ if is_control(key, 'c') => return Ok(ControlFlow::Break(())),
                (KeyCode::F(2), _) => _ = self.key(debugger, key),
                (_, Some(stroke)) => {
                    let shift = stroke.shift.filter(|&is_down| is_down).map(|_| Key::LeftShift);
                    let keys = shift.into_iter().chain([stroke.key]);
                    keys.for_each(|key| debugger.apply(Action::Hold(key, HOLD)));
                }
                _ if activity != Activity::Playing => self.typed_ahead.push_back(key),
                _ => {}
            }
        }
        Ok(ControlFlow::Continue(()))
    }
}

impl Host for Console {
    fn say(&mut self, line: &str) {
        self.view.log(line);
    }

    /// The values have a pane of their own.
    fn output(&mut self, _: &str) {}

    fn show_source(&mut self, line: Line) -> bool {
        (self.view.cursor, self.view.focus) = (Some(line), Focus::Source);
        true
    }

    fn save(&mut self, path: &str, picture: &Picture) -> Result<(), String> {
        super::save_picture(&self.guard, path, picture)
    }

    fn poll(&mut self, debugger: &mut Debugger, activity: Activity) -> ControlFlow<()> {
        let flow = self.attend(debugger, activity).unwrap_or_else(|error| {
            self.failure = Some(error);
            ControlFlow::Break(())
        });
        if flow.is_break() {
            self.typed_ahead.clear();
        }
        flow
    }
}
