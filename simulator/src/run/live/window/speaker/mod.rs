//! Live sound, on whatever the host has to play it.

#[cfg(any(feature = "cpal", windows, target_os = "macos"))]
#[path = "device.rs"]
mod output;
#[cfg(not(any(feature = "cpal", windows, target_os = "macos")))]
#[path = "pipe.rs"]
mod output;

use std::time::{Duration, Instant};

use symphony_session::sound::{Sampler, Tone};

use output::Output;

/// How often a tone tries to open the sound system again, while that is broken or missing.
const RETRY_EVERY: Duration = Duration::from_secs(3);

/// Plays tones if the host can, and is silent if it cannot.
#[derive(Default)]
pub struct Speaker {
    /// Opened at the first tone, so that a silent program never touches the sound system.
    open: Option<(Output, Sampler)>,
    tried: Option<Instant>,
}

impl Speaker {
    /// Starts a tone at a moment of emulated time.
    pub fn play(&mut self, time: Duration, tone: Tone) {
        self.open.take_if(|(output, _)| output.is_broken());
        if self.open.is_none() && self.tried.is_none_or(|tried| tried.elapsed() >= RETRY_EVERY) {
            self.tried = Some(Instant::now());
            self.open = Output::open().map(|output| {
                let sampler = Sampler::new(output.sample_rate());
                (output, sampler)
            });
        }
        if let Some((_, sampler)) = &mut self.open {
            sampler.play(time, tone);
        }
    }

    /// Ends the tone that is sounding.
    pub fn hush(&mut self) {
        if let Some((_, sampler)) = &mut self.open {
            sampler.hush();
        }
    }

    /// Sends out all the sound up to a moment of emulated time.
    pub fn advance(&mut self, time: Duration) {
        let Some((output, sampler)) = &mut self.open else { return };
        let samples = sampler.take(time);
        if !samples.is_empty() {
            output.send(samples);
        }
    }
}
