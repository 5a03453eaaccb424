//! Tones sent on `out`, and the one voice that plays them.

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

/// The tones of a run, each with the time at which it began.
#[derive(Clone, Debug, Default)]
pub struct Soundtrack {
    tones: Vec<(Duration, Tone)>,
}

impl Soundtrack {
    /// The longest soundtrack that [`Soundtrack::to_wav`] writes.
    pub const MAX_LENGTH: Duration = Duration::from_secs(3600);
    const SAMPLE_RATE: u32 = 44_100;

    /// Adds a tone, which must not begin before the last one.
    pub fn push(&mut self, start: Duration, tone: Tone) {
        let same_sample = |&mut (last, _): &mut _| Self::index(last) == Self::index(start);
        self.tones.pop_if(same_sample);
        if start < Self::MAX_LENGTH {
            self.tones.push((start, tone));
        }
    }

    /// A 16-bit mono WAV file that lasts `length`, or until the last tone has ended.
    pub fn to_wav(&self, length: Duration) -> Result<Vec<u8>, hound::Error> {
        let tail = self.tones.last().map_or(Duration::ZERO, |&(start, tone)| {
            start + Duration::from_millis(tone.milliseconds.into())
        });
        let spec = hound::WavSpec {
            channels: 1,
            sample_rate: Self::SAMPLE_RATE,
            bits_per_sample: 16,
            sample_format: hound::SampleFormat::Int,
        };
        let mut file = std::io::Cursor::new(Vec::new());
        let mut writer = hound::WavWriter::new(&mut file, spec)?;
        let mut voice = Voice::new(Self::SAMPLE_RATE);
        let mut tones = self.tones.iter().peekable();
        for index in 0..Self::index(length.max(tail).min(Self::MAX_LENGTH)) {
            if let Some(&(_, tone)) = tones.next_if(|&&(start, _)| Self::index(start) <= index) {
                voice.play(tone);
            }
            writer.write_sample(voice.sample())?;
        }
        writer.finalize()?;
        Ok(file.into_inner())
    }

    fn index(time: Duration) -> u128 {
        time.as_nanos() * u128::from(Self::SAMPLE_RATE) / 1_000_000_000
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
    fn a_pitch_above_hearing_is_silent() {
        let mut voice = Voice::new(44_100);
        voice.play(Tone { hertz: 65_535, milliseconds: 100 });
        assert!((0..100).all(|_| voice.sample() == 0));
    }
}
