//! Writes a script as a key file.

use std::fmt;
use std::time::Duration;

use symphony_machine::{KeyboardMode, Resolutions};

use super::{Action, FORMAT, Script, VERSION, When};

const BYTES_PER_LINE: usize = 32;

impl fmt::Display for Script {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{FORMAT} {VERSION}")?;
        let settings = [
            ("program", self.program.map(|hash| format!("{hash:#018x}"))),
            ("keyboard", self.keyboard.map(|mode| keyboard_name(mode).to_owned())),
            ("hz", self.hz.map(|hz| hz.get().to_string())),
            ("clock", self.clock.map(|time| time.to_string())),
            ("memory", self.memory.map(|size| size.bytes().to_string())),
            ("resolutions", self.resolutions.map(|kind| resolutions_name(kind).to_owned())),
        ];
        for (name, value) in settings {
            value.map_or(Ok(()), |value| writeln!(f, "{name} {value}"))?;
        }
        for (line, bytes) in self.persistent.to_bytes().chunks(BYTES_PER_LINE).enumerate() {
            if bytes.iter().any(|&byte| byte != 0) {
                write!(f, "persistent {:#06x} ", line * BYTES_PER_LINE)?;
                bytes.iter().try_for_each(|byte| write!(f, "{byte:02x}"))?;
                writeln!(f)?;
            }
        }
        self.input.iter().try_for_each(|value| writeln!(f, "input {value}"))?;
        for &(when, action) in &self.steps {
            match when {
                When::Time(time) => write!(f, "{} ", seconds(time))?,
                When::After(delay) => write!(f, "+{} ", seconds(delay))?,
                When::Cycle(cycle) => write!(f, "@{cycle} ")?,
            }
            match action {
                Action::Key(event) if event.pressed => writeln!(f, "press {}", event.key)?,
                Action::Key(event) => writeln!(f, "release {}", event.key)?,
                Action::Hold(key, time) => writeln!(f, "hold {key} {}", seconds(time))?,
                Action::Code(code, true) => writeln!(f, "press {code:#04x}")?,
                Action::Code(code, false) => writeln!(f, "release {code:#04x}")?,
                Action::HoldCode(code, time) => writeln!(f, "hold {code:#04x} {}", seconds(time))?,
                Action::Leap(nanos) => {
                    let sign = if nanos < 0 { "-" } else { "" };
                    let size = Duration::from_nanos(nanos.unsigned_abs());
                    writeln!(f, "leap {sign}{}", seconds(size))?;
                }
                Action::Hz(hz) => writeln!(f, "hz {}", hz.get())?,
                Action::Reset => writeln!(f, "reset")?,
                Action::End => writeln!(f, "end")?,
            }
        }
        Ok(())
    }
}

pub(super) fn keyboard_name(mode: KeyboardMode) -> &'static str {
    match mode {
        KeyboardMode::Localized => "localized",
        KeyboardMode::Positional => "positional",
    }
}

pub(super) fn resolutions_name(resolutions: Resolutions) -> &'static str {
    match resolutions {
        Resolutions::Current => "current",
        Resolutions::Older => "older",
    }
}

/// Every digit that counts, and no others.
fn seconds(time: Duration) -> String {
    let text = format!("{}.{:09}", time.as_secs(), time.subsec_nanos());
    text.trim_end_matches('0').trim_end_matches('.').to_owned()
}
