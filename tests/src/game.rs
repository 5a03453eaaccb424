//! A ROM under test.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use symphony_language::{Program, Symbol};
use symphony_machine::{Engine, Key, KeyEvent, Machine, Picture, Width};
use symphony_session::script::Action;
use symphony_session::sound::Tone;
use symphony_session::{Event, Frame, Hardware, Limit, Script, Session, capture, locate};

use crate::coverage;
use crate::watcher::Watcher;

/// How long, in emulated time, a frame or a label may take to come.
const PATIENCE: Duration = Duration::from_secs(120);
/// What [`Game::skip_waiting`] adds to the clock each time round a waiting loop.
const SKIP: Duration = Duration::from_millis(1);

/// A running ROM, with its frames and its `out` values so far.
pub struct Game {
    session: Session,
    watcher: Watcher,
    outputs: Vec<(Duration, u32)>,
    skips_waiting: bool,
    /// The cycle at which the first second ends, which skipped waiting brings nearer.
    first_second: u64,
}

impl Game {
    /// A bundled game at 1 MHz, run through its self-test, if it has one, to the label `main`.
    pub fn boot(name: &str, variant: Option<&str>) -> Game {
        Game::boot_with(crate::rom(name, variant), "")
    }

    /// Like [`boot`](Self::boot), for any program. `keys` is the text of a key file, so it can set
    /// the machine up: `"hz 20M\nkeyboard positional"`.
    pub fn boot_with(program: Arc<Program>, keys: &str) -> Game {
        let script = Script::parse("keys", keys.as_bytes()).unwrap_or_else(|e| panic!("{e}"));
        let mut game = Game::power_on(program, &script);
        if game.program().value("main").is_some_and(|address| address != 0) {
            game.run_to("main");
        }
        game
    }

    /// A machine that has run nothing yet. [`Script::random_keys`] makes a script.
    pub fn power_on(program: Arc<Program>, script: &Script) -> Game {
        let session =
            Session::start(program, script, Engine::Interpreter, &Hardware::Ideal).unwrap();
        let [beat_address, glance_address] = ["clock_beat", "clock_glance"]
            .map(|name| session.program().value(name).map(|address| address as u32));
        let ran = coverage::blank(session.program());
        let watcher = Watcher { beat_address, glance_address, ran, ..Watcher::default() };
        let first_second = session.hz().get();
        Game { session, watcher, outputs: Vec::new(), skips_waiting: false, first_second }
    }

    /// Starts the program again, keeping persistent memory. Frames and outputs so far are kept.
    pub fn reset(&mut self) {
        self.session.apply(Action::Reset);
        self.watcher.meter = Default::default();
    }

    /// Makes runs by frames or to a label several times as quick, by moving the clock on while
    /// the program waits. Frames cost the same, but [`elapsed`](Self::elapsed) falls behind.
    pub fn skip_waiting(&mut self, skip: bool) {
        self.skips_waiting = skip;
    }

    /// Runs for `count` frames, and stops at the clock read after the last. A wait of
    /// `asm/lib/frame.asm` counts even if the program then has nothing to do, and a read at the
    /// label `clock_glance` never counts.
    pub fn run_frames(&mut self, count: u64) {
        for _ in 0..count {
            let beat = self.watcher.beats + 1;
            self.watcher.stop_at_beat = Some(beat);
            self.run_until("end a frame", |game| game.watcher.beats == beat);
        }
        self.watcher.stop_at_beat = None;
    }

    /// Runs at least one instruction, and then until the next one is at `label`.
    pub fn run_to(&mut self, label: &str) {
        self.watcher.stop_at_address = Some((self.address(label), self.machine().cycles() + 1));
        self.run_until(label, |game| game.watcher.is_at_address(game.machine()));
        self.watcher.stop_at_address = None;
    }

    /// Runs frame by frame until `done`, and returns how many it took: at most `most`.
    pub fn run_frames_until(&mut self, most: u64, mut done: impl FnMut(&Game) -> bool) -> u64 {
        for count in 0..=most {
            if done(self) {
                return count;
            }
            self.run_frames(1);
        }
        panic!("the condition still did not hold after {most} frames");
    }

    /// Runs for exactly this much emulated time, so it may stop in the middle of a frame.
    pub fn run_seconds(&mut self, seconds: f64) {
        let limit = Limit::NONE.or_time(self.elapsed() + Duration::from_secs_f64(seconds));
        self.watcher.stop_when_waiting = false;
        while self.advance(limit) {}
    }

    fn run_until(&mut self, goal: &str, done: impl Fn(&Game) -> bool) {
        let limit = Limit::NONE.or_time(self.elapsed() + PATIENCE);
        self.watcher.stop_when_waiting = self.skips_waiting;
        let mut skipped = Duration::ZERO;
        loop {
            let is_in_time = self.advance(limit) && skipped < PATIENCE;
            if done(self) {
                return;
            }
            assert!(is_in_time, "the program did not get to {goal}; it is at {}", self.place());
            if self.watcher.must_stop {
                self.skip();
                skipped += SKIP;
            }
        }
    }

    fn skip(&mut self) {
        let time = self.machine().time().wrapping_add(SKIP.as_nanos() as u64);
        self.machine_mut().set_time(time);
        let cycles_left = self.first_second.saturating_sub(self.session.cycles());
        self.first_second -= cycles_left.min(self.session.hz().cycles_in(SKIP));
    }

    /// Runs to the next event, and says whether that came before the limit.
    fn advance(&mut self, limit: Limit) -> bool {
        self.watcher.must_stop = false;
        match self.session.run_observed(limit, &mut self.watcher) {
            Event::Limit => return false,
            Event::Output(value) => self.outputs.push((self.elapsed(), value)),
            Event::Warning(warning) => panic!("{}", warning.report(&self.session)),
            Event::Ended(ending) => panic!("{}", ending.report(&self.session)),
            Event::Reset => self.watcher.meter = Default::default(),
            Event::Interrupted => {}
        }
        true
    }

    fn place(&self) -> String {
        locate(self.program(), self.machine().pc())
    }

    /// Queues a key press, coded for the keyboard's mode.
    pub fn press(&mut self, key: Key) {
        self.session.apply(Action::Key(KeyEvent { key, pressed: true }));
    }

    /// Queues a key release.
    pub fn release(&mut self, key: Key) {
        self.session.apply(Action::Key(KeyEvent { key, pressed: false }));
    }

    /// Queues a press and its release. Nothing runs in between.
    pub fn tap(&mut self, key: Key) {
        self.press(key);
        self.release(key);
    }

    /// Makes the clock leap, forwards or back.
    pub fn leap(&mut self, seconds: f64) {
        self.session.apply(Action::Leap((seconds * 1e9) as i64));
    }

    /// The value of a constant, label or variable's name: `"TILE"`, `"Actor.x"`, `"routine.local"`.
    pub fn value(&self, name: &str) -> i64 {
        self.symbol(name).value
    }

    /// The same, as an address.
    pub fn address(&self, name: &str) -> u32 {
        self.value(name) as u32
    }

    /// Reads a variable in its declared width. A signed one is extended to 32 bits.
    pub fn get(&self, variable: &str) -> u32 {
        self.get_at(variable, 0)
    }

    /// Reads one element of an array.
    pub fn get_at(&self, array: &str, index: u32) -> u32 {
        self.load(0, array, index)
    }

    /// Reads a field of one record in an array: `get_field("ghosts", 2, "Actor.x")`.
    pub fn get_field(&self, array: &str, index: u32, field: &str) -> u32 {
        self.load(self.element(0, array, index), field, 0)
    }

    /// Writes a variable in its declared width.
    pub fn set(&mut self, variable: &str, value: u32) {
        self.set_at(variable, 0, value);
    }

    /// Writes one element of an array.
    pub fn set_at(&mut self, array: &str, index: u32, value: u32) {
        self.store(0, array, index, value);
    }

    /// Writes a field of one record in an array.
    pub fn set_field(&mut self, array: &str, index: u32, field: &str, value: u32) {
        self.store(self.element(0, array, index), field, 0, value);
    }

    /// All the bytes of a variable, or from a label to the next.
    pub fn bytes(&self, name: &str) -> Vec<u8> {
        self.machine().memory().read(self.address(name), self.symbol(name).size as usize)
    }

    fn symbol(&self, name: &str) -> &Symbol {
        self.program().symbol(name).unwrap_or_else(|| panic!("the program has no `{name}`"))
    }

    fn element(&self, base: u32, name: &str, index: u32) -> u32 {
        let symbol = self.symbol(name);
        let offset = u64::from(index) * symbol.element;
        assert!(offset < symbol.size, "`{name}` has no element {index}");
        base + symbol.value as u32 + offset as u32
    }

    fn width(&self, name: &str) -> Width {
        let bytes = self.symbol(name).element;
        let widths = [Width::Byte, Width::Half, Width::Word];
        let width = widths.into_iter().find(|width| u64::from(width.bytes()) == bytes);
        width.unwrap_or_else(|| panic!("`{name}` is not made of 8, 16 or 32-bit numbers"))
    }

    fn load(&self, base: u32, name: &str, index: u32) -> u32 {
        let width = self.width(name);
        let value = self.machine().memory().load(self.element(base, name, index), width);
        let spare = if self.symbol(name).signed { 32 - 8 * width.bytes() } else { 0 };
        ((value << spare).cast_signed() >> spare).cast_unsigned()
    }

    fn store(&mut self, base: u32, name: &str, index: u32, value: u32) {
        let (address, width) = (self.element(base, name, index), self.width(name));
        self.machine_mut().memory_mut().store(address, width, value);
    }

    /// What the screen shows.
    pub fn picture(&self) -> Picture {
        self.machine().picture()
    }

    /// What a text screen shows, as lines.
    pub fn text(&self) -> String {
        self.machine().screen().text(self.machine().memory()).expect("the screen shows pixels")
    }

    /// Saves the screen as a PNG, to look at.
    pub fn save_picture(&self, path: impl AsRef<Path>) {
        std::fs::write(path, capture::png(&self.picture()).unwrap()).unwrap();
    }

    /// Every `out` value so far.
    pub fn outputs(&self) -> Vec<u32> {
        self.outputs.iter().map(|&(_, value)| value).collect()
    }

    /// Takes the `out` values so far, and returns the tones among them with their times.
    pub fn take_tones(&mut self) -> Vec<(Duration, Tone)> {
        let tone = |(time, value)| Some((time, Tone::from_out(value)?));
        self.outputs.drain(..).filter_map(tone).collect()
    }

    /// The frames so far, as `simulator check` counts them.
    pub fn frames(&self) -> &[Frame] {
        &self.watcher.frames
    }

    /// Takes the frames so far, so that later ones can be judged alone.
    pub fn take_frames(&mut self) -> Vec<Frame> {
        std::mem::take(&mut self.watcher.frames)
    }

    /// The costliest of the [`frames`](Self::frames), the first second apart.
    pub fn worst_frame(&self) -> u64 {
        self.frames().iter().map(|frame| frame.cycles_after(self.first_second)).max().unwrap_or(0)
    }

    /// Asserts that no frame flickered, and none after the first second cost more than `budget`.
    pub fn assert_smooth(&self, budget: u64) {
        for frame in self.frames() {
            if let Some(flicker) = frame.flicker {
                panic!("{frame:?} flickers at {}", locate(self.program(), flicker.instruction));
            }
        }
        let worst = self.worst_frame();
        assert!(worst > 0, "there were no frames to judge");
        assert!(worst <= budget, "a frame took {worst} cycles, over the budget of {budget}");
    }

    /// Emulated time since power-on, without leaps.
    pub fn elapsed(&self) -> Duration {
        self.session.elapsed()
    }

    /// The program.
    pub fn program(&self) -> &Program {
        self.session.program()
    }

    /// The machine: registers, memory, persistent memory, clock.
    pub fn machine(&self) -> &Machine {
        self.session.machine()
    }

    /// The machine, for writing.
    pub fn machine_mut(&mut self) -> &mut Machine {
        self.session.machine_mut()
    }
}

impl Drop for Game {
    fn drop(&mut self) {
        coverage::add(self.session.program(), &self.watcher.ran);
    }
}
