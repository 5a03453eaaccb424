//! Playing in the terminal.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::mem::ManuallyDrop;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use anyhow::Result;
use crossterm::event::{
    self, Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, KeyboardEnhancementFlags,
    ModifierKeyCode,
};
use crossterm::execute;
use ratatui::layout::{Constraint, Layout};
use ratatui::style::Stylize;
use ratatui::widgets::{Paragraph, Wrap};
use ratatui::{DefaultTerminal, Frame};
use symphony_files::diagnostic::Diagnostics;
use symphony_host::write_stdout;
use symphony_machine::Key;
use symphony_session::live::{Notice, Stroke, Typist};

use super::player::{HOTKEYS, Player};
use super::repeats::Repeats;
use crate::terminal::ScreenView;

/// How long a key stays down where the terminal does not report releases. It is longer than the
/// gap between a held key's repeats.
const HOLD: Duration = Duration::from_millis(120);
/// The bell rings for a tone that follows this much silence, so that a siren rings it once.
const BELL_AFTER: Duration = Duration::from_millis(150);
/// How many `out` values and reports are kept, to be printed once the terminal is restored.
const KEPT: usize = 1000;

pub fn play(player: &mut Player) -> Result<()> {
    let mut front = Front::default();
    let outcome = Modes::enter().and_then(|mut modes| front.play(player, &mut modes));
    let outputs = front.outputs.iter().map(|value| format!("out: {value} ({value:#x})\n"));
    front.reports.iter().for_each(symphony_host::report);
    outcome?;
    Ok(write_stdout(outputs.collect::<String>().as_bytes())?)
}

/// The terminal in the modes for playing. Dropping it restores them, as does a panic.
struct Modes {
    /// Its own `drop` panics if the terminal has gone, which would lose the player's files.
    terminal: ManuallyDrop<DefaultTerminal>,
    is_enhanced: bool,
}

impl Modes {
    fn enter() -> io::Result<Modes> {
        let terminal = ratatui::try_init().inspect_err(|_| _ = ratatui::try_restore())?;
        let is_enhanced = crossterm::terminal::supports_keyboard_enhancement().unwrap_or(false);
        let modes = Modes { terminal: ManuallyDrop::new(terminal), is_enhanced };
        execute!(io::stdout(), event::EnableFocusChange)?;
        if is_enhanced {
            execute!(
                io::stdout(),
                event::PushKeyboardEnhancementFlags(KeyboardEnhancementFlags::all())
            )?;
        }
        Ok(modes)
    }
}

impl Drop for Modes {
    fn drop(&mut self) {
        if self.is_enhanced {
            let _ = execute!(io::stdout(), event::PopKeyboardEnhancementFlags);
        }
        let _ = execute!(io::stdout(), event::DisableFocusChange, crossterm::cursor::Show);
        let _ = ratatui::try_restore();
    }
}

#[derive(Default)]
struct Front {
    typist: Typist<Key>,
    /// The function key that is down, if the terminal reports releases.
    function_down: Option<u8>,
    repeats: Repeats,
    /// When to release the key that is down, if the terminal will not.
    release_at: Option<Instant>,
    /// The emulated time at which the last tone ends.
    quiet_from: Option<Duration>,
    outputs: VecDeque<u32>,
    reports: Vec<Diagnostics>,
}

impl Front {
    fn play(&mut self, player: &mut Player, modes: &mut Modes) -> io::Result<()> {
        let has_releases = modes.is_enhanced || cfg!(windows);
        let events = read_events();
        while !player.is_over() {
            match events.recv_timeout(player.due().saturating_duration_since(Instant::now())) {
                Ok(Event::Key(event)) => self.key(player, event, has_releases),
                Ok(Event::FocusLost) => self.release_all(player),
                Ok(_) | Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
            if Instant::now() >= player.due() {
                self.tick(player)?;
                modes.terminal.draw(|frame| self.draw(player, frame))?;
            }
        }
        Ok(())
    }

    fn key(&mut self, player: &mut Player, event: KeyEvent, has_releases: bool) {
        let pressed = event.kind != KeyEventKind::Release;
        match (event.code, stroke(event)) {
            (KeyCode::Char('c'), _) if event.modifiers == KeyModifiers::CONTROL => player.quit(),
            (KeyCode::F(_), _) if !pressed => {
                self.function_down = None;
                // Shift may have come up first.
                player.send(self.typist.release(|key, _| matches!(key, Key::F5 | Key::F9)));
            }
            (KeyCode::F(number), None) => {
                let acts = match has_releases {
                    true => self.function_down.replace(number) != Some(number),
                    false => self.repeats.came(number, Instant::now()),
                };
                if acts {
                    player.function_key(number);
                }
            }
            (_, Some(stroke)) if pressed => {
                if !has_releases {
                    // A repeat cannot be told from a second press, so none is dropped.
                    self.release_all(player);
                    self.release_at = Some(Instant::now() + HOLD);
                }
                player.send(self.typist.press(stroke.key, stroke));
            }
            (_, Some(stroke)) if self.typist.is_down(&stroke.key) => {
                player.send(self.typist.release(|&key, _| key == stroke.key));
            }
            // Shift came up first, and on this layout the key now has another character.
            (KeyCode::Char(_), _) if !pressed => {
                player.send(self.typist.release(|_, stroke| stroke.shift.is_some()));
            }
            _ => {}
        }
    }

    fn release_all(&mut self, player: &mut Player) {
        self.function_down = None;
        player.send(self.typist.release(|_, _| true));
    }

    fn tick(&mut self, player: &mut Player) -> io::Result<()> {
        if self.release_at.take_if(|time| Instant::now() >= *time).is_some() {
            self.release_all(player);
        }
        if let Some(number) = self.repeats.settled(Instant::now()) {
            player.function_key(number);
        }
        let mut rings = false;
        for notice in player.tick() {
            match notice {
                Notice::Output(value) => self.outputs.push_back(value),
                Notice::Tone(time, tone) if tone.milliseconds > 0 => {
                    let end = time + Duration::from_millis(tone.milliseconds.into());
                    rings |=
                        self.quiet_from.replace(end).is_none_or(|from| time >= from + BELL_AFTER);
                }
                Notice::Tone(time, _) => self.quiet_from = self.quiet_from.min(Some(time)),
                // A failed build is on the screen for as long as it matters.
                Notice::Report(_) if player.build_errors().is_some() => {}
                Notice::Report(report) => self.reports.push(report),
            }
        }
        self.outputs.drain(..self.outputs.len().saturating_sub(KEPT));
        self.reports.truncate(KEPT);
        if rings && player.is_audible() {
            io::stdout().write_all(b"\x07")?;
        }
        Ok(())
    }

    fn draw(&self, player: &Player, frame: &mut Frame) {
        let [screen, bar] =
            Layout::vertical([Constraint::Fill(1), Constraint::Length(1)]).areas(frame.area());
        let mut status = vec![player.status()];
        if let Some(errors) = player.build_errors() {
            let text = Paragraph::new(errors.to_string()).wrap(Wrap { trim: false });
            frame.render_widget(text, screen);
        } else if !player.live.is_warming_up() {
            let view = ScreenView::new(player.machine(), screen);
            frame.render_widget(&view, screen);
            let hint = |(columns, rows)| format!("the text needs {columns}x{}", rows + 1);
            status.extend(view.needs.map(hint));
        }
        if !self.reports.is_empty() {
            status.push("messages wait for F10".to_owned());
        }
        status.push(HOTKEYS.to_owned());
        status.extend(self.outputs.back().map(|value| format!("out: {value}")));
        frame.render_widget(Paragraph::new(status.join(" | ")).reversed(), bar);
    }
}

/// Reads on a thread of its own, since a read from a terminal that has gone may never return.
fn read_events() -> Receiver<Event> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(
        move || while event::read().is_ok_and(|event| sender.send(event).is_ok()) {},
    );
    receiver
}

/// The machine's key for one of the terminal's.
pub fn stroke(event: KeyEvent) -> Option<Stroke> {
    Some(Stroke::plain(match event.code {
        // Some terminals send 0x08 for Backspace, which is also Ctrl+H.
        KeyCode::Char('h') if event.modifiers == KeyModifiers::CONTROL => Key::Backspace,
        KeyCode::Char(character) => return Stroke::typing(character),
        KeyCode::Up => Key::Up,
        KeyCode::Right => Key::Right,
        KeyCode::Down => Key::Down,
        KeyCode::Left => Key::Left,
        KeyCode::Enter => Key::Enter,
        KeyCode::Backspace => Key::Backspace,
        KeyCode::Esc => Key::Escape,
        KeyCode::Tab => Key::Tab,
        KeyCode::Delete => Key::Delete,
        KeyCode::Modifier(ModifierKeyCode::LeftShift) => Key::LeftShift,
        KeyCode::Modifier(ModifierKeyCode::RightShift) => Key::RightShift,
        KeyCode::Modifier(ModifierKeyCode::LeftControl) => Key::Ctrl,
        KeyCode::Modifier(ModifierKeyCode::RightControl) => Key::RightCtrl,
        KeyCode::CapsLock => Key::CapsLock,
        KeyCode::Home => Key::Home,
        KeyCode::End => Key::End,
        KeyCode::F(5) if event.modifiers.contains(KeyModifiers::SHIFT) => Key::F5,
        KeyCode::F(9) if event.modifiers.contains(KeyModifiers::SHIFT) => Key::F9,
        _ => return None,
    }))
}
