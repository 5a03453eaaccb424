//! Tones sent on `out`, and the one voice that plays them.

use std::fmt;
use std::io::{Seek, Write};
use std::time::Duration;

/// A note. On `out` it is hertz in the high half and milliseconds in the low.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tone {
    /// The pitch.
    pub hertz: u16,
    /// The length. 0 silences the voice.
    pub milliseconds: u16,
}

impl Tone {
    /// The tone that an `out` value stands for, unless its high half is 0.
    pub fn from_out(value: u32) -> Option<Tone> {
        let tone = Tone { hertz: (value >> 16) as u16, milliseconds: value as u16 };
        (tone.hertz != 0).then_some(tone)
    }
}

impl fmt::Display for Tone {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.milliseconds {
            0 => write!(f, "silence"),
            length => write!(f, "{} Hz, {length} ms", self.hertz),
        }
    }
}

/// A square wave, as an endless stream of samples. A new tone replaces the one sounding.
#[derive(Clone, Debug)]
pub struct Voice {
    sample_rate: u32,
    hertz: u32,
    /// How far into its period the wave is, out of `sample_rate`.
    phase: u32,
    samples_left: u64,
}

impl Voice {
    const AMPLITUDE: i64 = 4000;

    /// A silent voice that makes `sample_rate` samples a second.
    pub fn new(sample_rate: u32) -> Voice {
        Voice { sample_rate, hertz: 0, phase: 0, samples_left: 0 }
    }

    /// Starts `tone` at the next sample. A pitch too high for the sample rate is silence.
    pub fn play(&mut self, tone: Tone) {
        self.hertz = tone.hertz.into();
        self.samples_left = u64::from(tone.milliseconds) * u64::from(self.sample_rate) / 1000;
        if self.hertz >= self.sample_rate / 2 {
            self.samples_left = 0;
        }
    }

    /// The next sample.
    pub fn sample(&mut self) -> i16 {
        if self.samples_left == 0 {
            self.phase = 0;
            return 0;
        }
        self.samples_left -= 1;
        // The wave's mean over the sample, the slope of its integral, has far less
        // aliasing than its value at one instant.
        let period = i64::from(self.sample_rate);
        let integral = |phase: i64| (phase % period).min(period - phase % period);
        let (from, step) = (i64::from(self.phase), i64::from(self.hertz));
        self.phase = (self.phase + self.hertz) % self.sample_rate;
        (Self::AMPLITUDE * (integral(from + step) - integral(from)) / step) as i16
    }
}

/// Live sound. Samples are made in emulated time, so tones keep their exact spacing.
#[derive(Clone, Debug)]
pub struct Sampler {
    voice: Voice,
    /// How far samples have been made, and when they can stop.
    time: Duration,
    quiet_from: Duration,
    samples: Vec<i16>,
}

impl Sampler {
    /// Silence is not made beyond this, which lets any delay in the output drain away.
    const LINGER: Duration = Duration::from_secs(1);

    /// A silent one that makes `sample_rate` samples a second.
    pub fn new(sample_rate: u32) -> Sampler {
        let (voice, samples) = (Voice::new(sample_rate), Vec::new());
        Sampler { voice, time: Duration::ZERO, quiet_from: Duration::ZERO, samples }
    }

    /// Starts a tone at a moment of emulated time.
    pub fn play(&mut self, time: Duration, tone: Tone) {
        self.sample_to(time);
        self.voice.play(tone);
        self.quiet_from = time + Duration::from_millis(tone.milliseconds.into()) + Self::LINGER;
    }

    /// Ends the tone that is sounding.
    pub fn hush(&mut self) {
        self.voice.play(Tone { hertz: 1, milliseconds: 0 });
    }

    /// All the sound from the last call up to a moment of emulated time.
    pub fn take(&mut self, time: Duration) -> Vec<i16> {
        self.sample_to(time);
        std::mem::take(&mut self.samples)
    }

    fn sample_to(&mut self, time: Duration) {
        if time < self.time {
            // The program has been rebuilt, and its time starts again.
            self.hush();
            self.quiet_from = Duration::ZERO;
        }
        let rate = f64::from(self.voice.sample_rate);
        let index = |time: Duration| (time.as_secs_f64() * rate) as u64;
        let span = index(self.time)..index(time.min(self.quiet_from));
        self.samples.extend(span.map(|_| self.voice.sample()));
        self.time = time;
    }
}

const SAMPLE_RATE: u32 = 44_100;

fn sample_at(time: Duration) -> u128 {
    time.as_nanos() * u128::from(SAMPLE_RATE) / 1_000_000_000
}

/// Writes tones to a 16-bit mono WAV file as they come, and so keeps nothing in memory.
pub struct Recorder<W: Write + Seek> {
    file: hound::WavWriter<W>,
    voice: Voice,
    /// When the last tone ends.
    quiet_from: Duration,
    longest: Duration,
}

impl<W: Write + Seek> Recorder<W> {
    /// Begins a file.
    pub fn new(file: W) -> Result<Self, hound::Error> {
        let spec = hound::WavSpec {
            channels: 1,
            sample_rate: SAMPLE_RATE,
            bits_per_sample: 16,
            sample_format: hound::SampleFormat::Int,
        };
        Ok(Recorder {
            file: hound::WavWriter::new(file, spec)?,
            voice: Voice::new(SAMPLE_RATE),
            quiet_from: Duration::ZERO,
            // A WAV file cannot pass 4 GiB.
            longest: Duration::from_secs(13 * 3600),
        })
    }

    /// Adds a tone, which must not begin before the last one.
    pub fn play(&mut self, start: Duration, tone: Tone) -> Result<(), hound::Error> {
        self.write_to(start)?;
        self.voice.play(tone);
        self.quiet_from = start + Duration::from_millis(tone.milliseconds.into());
        Ok(())
    }

    /// Ends the file after `length`, or when the last tone has ended. If it cannot be that long,
    /// returns how long it is.
    pub fn finish(mut self, length: Duration) -> Result<Option<Duration>, hound::Error> {
        let length = length.max(self.quiet_from);
        self.write_to(length)?;
        self.file.finalize()?;
        Ok((length > self.longest).then_some(self.longest))
    }

    fn write_to(&mut self, time: Duration) -> Result<(), hound::Error> {
        let mut samples = u128::from(self.file.len())..sample_at(time.min(self.longest));
        samples.try_for_each(|_| self.file.write_sample(self.voice.sample()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn periods(voice: &mut Voice, samples: usize) -> usize {
        let wave: Vec<i16> = (0..samples).map(|_| voice.sample()).collect();
        wave.windows(2).filter(|pair| pair[0] >= 0 && pair[1] < 0).count()
    }

    #[test]
    fn only_a_value_with_a_high_half_is_a_tone() {
        assert_eq!(Tone::from_out(0xC0DE), None);
        assert_eq!(Tone::from_out(0x01B8_0010), Some(Tone { hertz: 440, milliseconds: 16 }));
    }

    #[test]
    fn a_new_tone_replaces_the_one_sounding() {
        let mut voice = Voice::new(48_000);
        voice.play(Tone { hertz: 440, milliseconds: 5000 });
        assert_eq!(periods(&mut voice, 48_000), 440);
        voice.play(Tone { hertz: 1000, milliseconds: 100 });
        assert_eq!(periods(&mut voice, 48_000), 100);
    }

    #[test]
    fn live_sound_runs_from_a_tone_until_a_second_after_it() {
        let (mut sampler, at) = (Sampler::new(8000), Duration::from_millis);
        assert!(sampler.take(at(2000)).is_empty());
        sampler.play(at(3000), Tone { hertz: 440, milliseconds: 250 });
        let samples = sampler.take(at(9000));
        assert_eq!(samples.len(), 10_000);
        assert_eq!(samples.iter().rposition(|&sample| sample != 0), Some(1999));
    }

    #[test]
    fn a_file_that_is_cut_says_so() {
        let (mut file, second) = (std::io::Cursor::new(Vec::new()), Duration::from_secs(1));
        let recorder = Recorder { longest: second, ..Recorder::new(&mut file).unwrap() };
        assert_eq!(recorder.finish(2 * second).unwrap(), Some(second));
        assert_eq!(file.into_inner().len(), 44 + 2 * 44_100);
    }

    #[test]
    fn a_pitch_above_hearing_is_silent() {
        let mut voice = Voice::new(44_100);
        voice.play(Tone { hertz: 65_535, milliseconds: 100 });
        assert!((0..100).all(|_| voice.sample() == 0));
    }
}
