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

/** Some browsers allow sound only if this is first called for a key or a touch. */
export function wakeSpeaker(seconds = 0): AudioContext {
  context ??= new AudioContext({ sampleRate: SAMPLE_RATE });
  if (context.state !== "running") void context.resume();
  clearTimeout(closer);
  closer = setTimeout(() => void context?.suspend(), seconds * 1000 + CLOSE_AFTER_MS);
  return context;
}

export function sound(samples: Float32Array<ArrayBuffer>): void {
  if (samples.length === 0 || !navigator.userActivation.hasBeenActive) return;
  const context = wakeSpeaker(samples.length / SAMPLE_RATE);
  const now = context.currentTime * SAMPLE_RATE;
  if (end > now + LONGEST_LEAD * SAMPLE_RATE) return;
  if (end <= now) end = Math.round(now + LEAD * SAMPLE_RATE);
  const buffer = new AudioBuffer({ length: samples.length, sampleRate: SAMPLE_RATE });
  buffer.copyToChannel(samples, 0);
  const source = new AudioBufferSourceNode(context, { buffer });
  source.connect(context.destination);
  source.start(end / SAMPLE_RATE);
  end += samples.length;
}
