//! Sound straight to the system's default device.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{ErrorKind, FromSample, SampleFormat, SizedSample};

/// What the stream's callbacks share with the game.
#[derive(Default)]
struct Shared {
    queue: Mutex<VecDeque<i16>>,
    is_broken: AtomicBool,
}

pub struct Output {
    _stream: cpal::Stream,
    shared: Arc<Shared>,
    sample_rate: u32,
}

impl Output {
    pub fn open() -> Option<Output> {
        let device = cpal::default_host().default_output_device()?;
        let supported = device.default_output_config().ok()?;
        let (config, shared) = (supported.config(), Arc::<Shared>::default());
        let stream = match supported.sample_format() {
            SampleFormat::I16 => stream::<i16>(&device, config, shared.clone()),
            SampleFormat::I32 => stream::<i32>(&device, config, shared.clone()),
            _ => stream::<f32>(&device, config, shared.clone()),
        }?;
        stream.play().ok()?;
        Some(Output { _stream: stream, shared, sample_rate: config.sample_rate })
    }

    pub fn sample_rate(&self) -> u32 {
        self.sample_rate
    }

    /// Whether it will play no more, as when its device has been unplugged.
    pub fn is_broken(&self) -> bool {
        self.shared.is_broken.load(Ordering::Relaxed)
    }

    pub fn send(&mut self, samples: Vec<i16>) {
        let Ok(mut queue) = self.shared.queue.lock() else { return };
        // Samples come a tick at a time, so 40 ms in hand hides a late tick. More than 200 ms
        // means that the device has stalled.
        let (cushion, most) = (self.sample_rate as usize / 25, self.sample_rate as usize / 5);
        if queue.is_empty() || queue.len() > most {
            queue.clear();
            queue.resize(cushion, 0);
        }
        queue.extend(samples);
    }
}

fn stream<T: SizedSample + FromSample<i16>>(
    device: &cpal::Device,
    config: cpal::StreamConfig,
    shared: Arc<Shared>,
) -> Option<cpal::Stream> {
    let channels = usize::from(config.channels);
    let owner = Arc::clone(&shared);
    let fail = move |error: cpal::Error| {
        // After these the stream goes on, on the new default device if there is one.
        if !matches!(
            error.kind(),
            ErrorKind::DeviceChanged | ErrorKind::Xrun | ErrorKind::RealtimeDenied
        ) {
            owner.is_broken.store(true, Ordering::Relaxed);
        }
    };
    let fill = move |buffer: &mut [T], _: &_| {
        let Ok(mut queue) = shared.queue.lock() else { return };
        for frame in buffer.chunks_mut(channels) {
            frame.fill(T::from_sample(queue.pop_front().unwrap_or(0)));
        }
    };
    device.build_output_stream(config, fill, fail, None).ok()
}
