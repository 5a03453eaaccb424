// Plays the samples that the games make, one piece after another.

export const SAMPLE_RATE = 48_000;
/** How far ahead sound is queued, in seconds: at first, and at most. */
const LEAD = 0.06;
const LONGEST_LEAD = 0.3;
/** An audio device that is kept open costs CPU time. */
const CLOSE_AFTER_MS = 3000;

let context: AudioContext | undefined;
/** The sample at which the queued sound ends. */
let end = 0;
let closer: number | undefined;

/** Browsers allow no sound before the first key or click. */
export function sound(samples: Float32Array<ArrayBuffer>): void {
  if (samples.length === 0 || !navigator.userActivation.hasBeenActive) return;
  context ??= new AudioContext({ sampleRate: SAMPLE_RATE });
  if (context.state !== "running") void context.resume();
  const now = context.currentTime * SAMPLE_RATE;
  if (end > now + LONGEST_LEAD * SAMPLE_RATE) return;
  if (end <= now) end = Math.round(now + LEAD * SAMPLE_RATE);
  const buffer = new AudioBuffer({ length: samples.length, sampleRate: SAMPLE_RATE });
  buffer.copyToChannel(samples, 0);
  const source = new AudioBufferSourceNode(context, { buffer });
  source.connect(context.destination);
  source.start(end / SAMPLE_RATE);
  end += samples.length;
  clearTimeout(closer);
  closer = setTimeout(() => void context?.suspend(), buffer.duration * 1000 + CLOSE_AFTER_MS);
}
