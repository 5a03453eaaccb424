//! Sound straight to the system's default device.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{FromSample, SampleFormat, SizedSample};

type Queue = Arc<Mutex<VecDeque<i16>>>;

pub struct Output {
    _stream: cpal::Stream,
    queue: Queue,
    sample_rate: u32,
}

impl Output {
    pub fn open() -> Option<Output> {
        let device = cpal::default_host().default_output_device()?;
        let supported = device.default_output_config().ok()?;
        let (config, queue) = (supported.config(), Queue::default());
        let stream = match supported.sample_format() {
            SampleFormat::I16 => stream::<i16>(&device, &config, queue.clone()),
            SampleFormat::I32 => stream::<i32>(&device, &config, queue.clone()),
            _ => stream::<f32>(&device, &config, queue.clone()),
        }?;
        stream.play().ok()?;
        Some(Output { _stream: stream, queue, sample_rate: config.sample_rate })
    }

    pub fn sample_rate(&self) -> u32 {
        self.sample_rate
    }

    pub fn send(&mut self, samples: Vec<i16>) {
        let Ok(mut queue) = self.queue.lock() else { return };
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
    config: &cpal::StreamConfig,
    queue: Queue,
) -> Option<cpal::Stream> {
    let channels = usize::from(config.channels);
    let fill = move |buffer: &mut [T], _: &_| {
        let Ok(mut queue) = queue.lock() else { return };
        for frame in buffer.chunks_mut(channels) {
            frame.fill(T::from_sample(queue.pop_front().unwrap_or(0)));
        }
    };
    device.build_output_stream(config, fill, |_| {}, None).ok()
}
