// Band-limited interpolation with a windowed sinc.

const ZERO_CROSSINGS = 96; // On each side. At 16 kHz the passband then reaches 7.7 kHz.
const BLACKMAN_HARRIS = [0.35875, 0.48829, 0.14128, 0.01168];
const filters = new Map();

const gcd = (a, b) => (b ? gcd(b, a % b) : a);

function windowedSinc(x) {
  if (Math.abs(x) >= ZERO_CROSSINGS) return 0;
  const angle = (Math.PI * x) / ZERO_CROSSINGS;
  const taper = BLACKMAN_HARRIS.reduce((sum, weight, k) => sum + weight * Math.cos(k * angle), 0);
  return x ? (taper * Math.sin(Math.PI * x)) / (Math.PI * x) : 1;
}

/** Return the taps for each of the `up` places between two inputs where an output can fall. */
function polyphase(up, down) {
  const cutoff = Math.min(1, up / down);
  const reach = Math.ceil(ZERO_CROSSINGS / cutoff);
  return Array.from({ length: up }, (_, phase) =>
    Float32Array.from(
      { length: 2 * reach + 1 },
      (_, tap) => cutoff * windowedSinc(cutoff * (tap - reach - phase / up)),
    ),
  );
}

/** Return samples at another rate. Those of a `loop` go on at its other end, so it has no seam. */
export function resample(samples, fromHz, toHz, loop = false) {
  if (fromHz === toHz) return samples;
  const [up, down] = [toHz, fromHz].map((rateHz) => rateHz / gcd(fromHz, toHz));
  if (!filters.has(up / down)) filters.set(up / down, polyphase(up, down));
  const phases = filters.get(up / down);
  const reach = (phases[0].length - 1) / 2;
  const padded = new Float32Array(samples.length + 2 * reach);
  padded.set(samples, reach);
  if (loop) {
    padded.set(samples.subarray(-reach), 0);
    padded.set(samples.subarray(0, reach), reach + samples.length);
  }
  const output = new Float32Array(Math.ceil((samples.length * up) / down));
  for (let index = 0; index < output.length; index += 1) {
    const first = Math.floor((index * down) / up);
    const taps = phases[(index * down) % up];
    let sum = 0;
    for (let tap = 0; tap < taps.length; tap += 1) sum += taps[tap] * padded[first + tap];
    output[index] = sum;
  }
  return output;
}
