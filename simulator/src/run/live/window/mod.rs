//! The window: picture, keys and sound.

mod keys;
mod scale;
mod speaker;

use std::fmt::Write;
use std::num::NonZeroU32;
use std::rc::Rc;
use std::time::Instant;

use anyhow::{Result, anyhow};
use symphony_host::{report_error, write_stdout};
use symphony_machine::Picture;
use symphony_session::live::{Notice, Typist};
use winit::application::ApplicationHandler;
use winit::dpi::PhysicalSize;
use winit::event::{KeyEvent, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::keyboard::PhysicalKey;
use winit::window::{Window, WindowId};

use super::player::{HOTKEYS, Player};
use speaker::Speaker;

type Surface = softbuffer::Surface<Rc<Window>, Rc<Window>>;

pub fn play(player: &mut Player, event_loop: EventLoop<()>) -> Result<()> {
    let mut app = App {
        player,
        surface: None,
        speaker: Speaker::default(),
        picture: None,
        title: String::new(),
        typist: Typist::default(),
        is_shifted: false,
        outcome: Ok(()),
    };
    event_loop.run_app(&mut app)?;
    app.outcome.map_err(|error| anyhow!("the window failed: {error}; --terminal plays without one"))
}

struct App<'a, 'b> {
    player: &'a mut Player<'b>,
    surface: Option<Surface>,
    speaker: Speaker,
    picture: Option<Picture>,
    title: String,
    typist: Typist<PhysicalKey>,
    is_shifted: bool,
    outcome: Result<(), Box<dyn std::error::Error>>,
}

impl App<'_, '_> {
    fn open(&mut self, event_loop: &ActiveEventLoop) -> Result<(), Box<dyn std::error::Error>> {
        let monitor = event_loop.primary_monitor().or(event_loop.available_monitors().next());
        let (width, height) = scale::first_size(monitor.map(|monitor| monitor.size().into()));
        let attributes = Window::default_attributes()
            .with_title(self.player.status())
            .with_inner_size(PhysicalSize::new(width, height));
        let window = Rc::new(event_loop.create_window(attributes)?);
        let context = softbuffer::Context::new(Rc::clone(&window))?;
        self.surface = Some(Surface::new(&context, window)?);
        Ok(())
    }

    fn draw(&mut self) -> Result<(), Box<dyn std::error::Error>> {
        let Some(surface) = &mut self.surface else { return Ok(()) };
        let PhysicalSize { width, height } = surface.window().inner_size();
        let (Some(columns), Some(rows)) = (NonZeroU32::new(width), NonZeroU32::new(height)) else {
            return Ok(());
        };
        surface.resize(columns, rows)?;
        let mut buffer = surface.buffer_mut()?;
        buffer.fill(0);
        if let Some(picture) = &self.picture {
            scale::draw(picture, &mut buffer, (width, height));
        }
        Ok(buffer.present()?)
    }

    fn key(&mut self, event: &KeyEvent) {
        if event.repeat {
            return;
        }
        if !event.state.is_pressed() {
            self.player.send(self.typist.release(|&key, _| key == event.physical_key));
        } else if let Some(number) = keys::function_key(event, self.is_shifted) {
            self.player.function_key(number);
        } else if let Some(stroke) = keys::stroke(event, self.player.machine().config().keyboard) {
            self.player.send(self.typist.press(event.physical_key, stroke));
        }
    }

    fn tick(&mut self) {
        let mut outputs = String::new();
        for notice in self.player.tick() {
            match notice {
                Notice::Output(value) => _ = writeln!(outputs, "out: {value} ({value:#x})"),
                Notice::Tone(time, tone) if self.player.is_audible() => {
                    self.speaker.play(time, tone)
                }
                Notice::Tone(..) => {}
                Notice::Report(report) => symphony_host::report(&report),
            }
        }
        // The game matters more than its log.
        let _ = write_stdout(outputs.as_bytes());
        if !self.player.is_audible() {
            self.speaker.hush();
        }
        self.speaker.advance(self.player.live.session().elapsed());

        let Some(window) = self.surface.as_ref().map(Surface::window) else { return };
        let picture = (!self.player.live.is_warming_up()).then(|| self.player.machine().picture());
        if picture != self.picture {
            self.picture = picture;
            window.request_redraw();
        }
        let title = format!("{}   |   {HOTKEYS}", self.player.status());
        if title != self.title {
            window.set_title(&title);
            self.title = title;
        }
    }
}

impl ApplicationHandler for App<'_, '_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.surface.is_none() {
            self.outcome = self.open(event_loop);
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => self.player.quit(),
            WindowEvent::RedrawRequested if self.outcome.is_ok() => self.outcome = self.draw(),
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => self.key(&event),
            WindowEvent::ModifiersChanged(held) => self.is_shifted = held.state().shift_key(),
            WindowEvent::Focused(false) => self.player.send(self.typist.release(|_, _| true)),
            _ => {}
        }
    }

    /// After Cmd+Q on macOS, the process ends as soon as this returns.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        if let Err(error) = self.player.save()
            && cfg!(target_os = "macos")
        {
            report_error(error);
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if self.player.is_over() || self.outcome.is_err() {
            return event_loop.exit();
        }
        if Instant::now() >= self.player.due() {
            self.tick();
        }
        event_loop.set_control_flow(ControlFlow::WaitUntil(self.player.due()));
    }
}
