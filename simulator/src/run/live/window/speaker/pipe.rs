//! Sound through whichever player the system has, so that building needs no sound library.

use std::io::Write;
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread::JoinHandle;

/// Each reads 16-bit mono samples at 48 kHz from stdin.
const PLAYERS: [&str; 4] = [
    "pacat --raw --format=s16le --rate=48000 --channels=1 --latency-msec=60",
    "aplay -q -t raw -f S16_LE -r 48000 -c 1 --buffer-time=80000",
    "pw-cat --playback --raw --format=s16 --rate=48000 --channels=1 -",
    // Before PipeWire 1.4 there is no `--raw`, and stdin is always raw.
    "pw-cat --playback --format=s16 --rate=48000 --channels=1 -",
];
/// Sound that a stuck player has not taken is dropped, rather than holding up the game.
const QUEUED_TICKS: usize = 8;

pub struct Output {
    sound: SyncSender<Vec<i16>>,
    feeder: JoinHandle<bool>,
}

impl Output {
    pub fn open() -> Option<Output> {
        let (sender, receiver) = mpsc::sync_channel(QUEUED_TICKS);
        let play = move || PLAYERS.iter().any(|player| feed(player, &receiver).is_ok());
        Some(Output { sound: sender, feeder: std::thread::Builder::new().spawn(play).ok()? })
    }

    pub fn sample_rate(&self) -> u32 {
        48_000
    }

    /// Whether it will play no more, since every player has given up.
    pub fn is_broken(&self) -> bool {
        self.feeder.is_finished()
    }

    pub fn send(&mut self, samples: Vec<i16>) {
        let _ = self.sound.try_send(samples);
    }
}

/// Fails if the player is missing or gives up, as it does with no sound card.
fn feed(player: &str, sound: &Receiver<Vec<i16>>) -> std::io::Result<()> {
    let mut words = player.split(' ');
    let mut child = Command::new(words.next().unwrap_or_default())
        .args(words)
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()?;
    let fed = child.stdin.take().map_or(Ok(()), |mut stdin| {
        sound.iter().try_for_each(|samples| {
            let bytes: Vec<u8> = samples.into_iter().flat_map(i16::to_le_bytes).collect();
            stdin.write_all(&bytes)
        })
    });
    child.wait()?;
    fed
}
