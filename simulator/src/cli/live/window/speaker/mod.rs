//! Live sound. Samples are made in emulated time, so tones keep their exact spacing.

#[cfg(any(feature = "cpal", windows, target_os = "macos"))]
#[path = "device.rs"]
mod output;
#[cfg(not(any(feature = "cpal", windows, target_os = "macos")))]
#[path = "pipe.rs"]
mod output;

use std::time::{Duration, Instant};

use symphony_simulator::sound::{Tone, Voice};

use output::Output;

/// Silence is not sent beyond this, which lets any delay in the output drain away.
const LINGER: Duration = Duration::from_secs(1);

/// How often a tone tries to open the sound system again, while that is broken or missing.
const RETRY_EVERY: Duration = Duration::from_secs(3);

/// Plays tones if the host can, and is silent if it cannot.
#[derive(Default)]
pub struct Speaker {
    /// Opened at the first tone, so that a silent program never touches the sound system.
    open: Option<(Output, Voice)>,
    tried: Option<Instant>,
    /// How far samples have been made, and when they can stop.
    time: Duration,
    quiet_from: Duration,
    samples: Vec<i16>,
}

impl Speaker {
    /// Starts a tone at a moment of emulated time.
    pub fn play(&mut self, time: Duration, tone: Tone) {
        self.sample_to(time);
        self.open.take_if(|(output, _)| output.is_broken());
        if self.open.is_none() && self.tried.is_none_or(|tried| tried.elapsed() >= RETRY_EVERY) {
            self.tried = Some(Instant::now());
            self.open = Output::open().map(|output| {
                let voice = Voice::new(output.sample_rate());
                (output, voice)
            });
        }
        if let Some((_, voice)) = &mut self.open {
            voice.play(tone);
            self.quiet_from = time + Duration::from_millis(tone.milliseconds.into()) + LINGER;
        }
    }

    /// Ends the tone that is sounding.
    pub fn hush(&mut self) {
        if let Some((_, voice)) = &mut self.open {
            voice.play(Tone { hertz: 1, milliseconds: 0 });
        }
    }

    /// Sends out all the sound up to a moment of emulated time.
    pub fn advance(&mut self, time: Duration) {
        self.sample_to(time);
        if let Some((output, _)) = &mut self.open
            && !self.samples.is_empty()
        {
            output.send(std::mem::take(&mut self.samples));
        }
    }

    fn sample_to(&mut self, time: Duration) {
        if time < self.time {
            // The program has been rebuilt, and its time starts again.
            self.hush();
            self.quiet_from = Duration::ZERO;
        }
        if let Some((output, voice)) = &mut self.open {
            let index =
                |time: Duration| (time.as_secs_f64() * f64::from(output.sample_rate())) as u64;
            let span = index(self.time)..index(time.min(self.quiet_from));
            self.samples.extend(span.map(|_| voice.sample()));
        }
        self.time = time;
    }
}
