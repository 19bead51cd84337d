// Playing the server's audio as it is.

import { ask, button } from "./page.js";

// At the files' own rate nothing is interpolated in the page, and there is no gain node. The
// browser's output stage converts to the sound card's rate with a proper filter.
const SAMPLE_RATE_HZ = 16000;
let context;

/** Call this just after a click or key press, since browsers start no sound without one. */
export async function wake() {
  context ??= new AudioContext({ sampleRate: SAMPLE_RATE_HZ, latencyHint: "balanced" });
  await context.resume();
}

async function start(wav, loop) {
  const buffer = await context.decodeAudioData(wav);
  const source = new AudioBufferSourceNode(context, { buffer, loop });
  source.connect(context.destination);
  source.start(); // With no time given, it starts on a whole sample.
  return source;
}

export async function playToEnd(wav) {
  const source = await start(wav, false);
  await new Promise((resolve) => (source.onended = resolve));
}

/** Return a button that turns a looped noise on and off. Its `stop` also turns it off. */
export function noiseButton(label, path) {
  let starting = null;
  const toggle = button(label, () => (starting ? toggle.stop() : play()));
  function play() {
    starting = wake().then(async () => start(await ask(path), true));
    toggle.textContent = "Stop the noise";
  }
  toggle.stop = async () => {
    const source = starting;
    starting = null;
    toggle.textContent = label;
    (await source)?.stop();
  };
  return toggle;
}
