// A talker's way through the prompts: record, check, and keep or try again.

import { openMicrophone } from "./microphone.js";
import {
  ask, button, consented, element, paragraphs, pause, row, show, showProgress, thank, wait,
} from "./page.js";

const TAIL_MS = 300; // People press Stop during the last word.
const VERDICTS = {
  "": "Recorded. Keep it if you read every word as written.",
  clipped: "Too loud: the recording is clipped. Move back or turn the input level down.",
  silent: "Silent or very faint. Move closer or turn the input level up.",
  empty: "Nothing was recorded. Check that the microphone is on.",
};

const meter = element("meter", {
  min: -60, max: 0, high: -3, optimum: -20, value: -60, "aria-label": "Microphone level in dB",
});

function showLevel(peak) {
  meter.value = Math.max(20 * Math.log10(peak), meter.value - 0.1);
}

/** Show a prompt with some actions, the first in focus, and return the name of the one chosen. */
function offer(prompt, status, actions, className = "") {
  return new Promise((resolve) => {
    const buttons = Object.entries(actions)
      .filter(([, label]) => label)
      .map(([name, label], index) => button(label, () => resolve(name), index ? "" : "primary"));
    show(
      element("h1", { className: "prompt" }, prompt.text),
      element("label", { className: "level" }, "Microphone", meter),
      element("p", { id: "status", role: "status", className }, status),
      row(buttons),
    );
    buttons[0]?.focus();
  });
}

async function recordTake(microphone, prompt, position, longestS) {
  microphone.start();
  const stopped = offer(prompt, "Recording. Read the sentence now.", { stop: "Stop" }, "live");
  await Promise.race([stopped, wait(longestS * 1000)]);
  offer(prompt, "Saving…", {});
  await wait(TAIL_MS);
  const samples = microphone.stop().subarray(0, longestS * microphone.sampleRate);
  const query = `position=${position}&sample_rate_hz=${microphone.sampleRate}`;
  return { samples, ...(await ask(`take?${query}`, samples)) };
}

/** Return whether the talker keeps a take. */
async function review(microphone, prompt, { samples, problem }) {
  const hear = problem !== "empty" && "Listen to it";
  const actions = problem
    ? { again: "Record again", hear, keep: hear && "Keep it anyway" }
    : { keep: "Keep it", hear, again: "Record again" };
  for (;;) {
    const action = await offer(prompt, VERDICTS[problem], actions, problem && "card warning");
    if (action !== "hear") return action === "keep";
    microphone.playBack(samples);
  }
}

/** Work on one prompt, and return the position to go to. */
async function runPrompt(microphone, state, position) {
  const prompt = state.prompts[position - 1];
  const action = await offer(
    prompt,
    prompt.done ? "You have been here. A new take replaces the old one." : "Look it over first.",
    { record: "Record", back: position > 1 && "Previous", skip: prompt.done ? "Next" : "Skip" },
  );
  if (action === "back") return position - 1;
  let kept = null;
  while (action === "record" && !kept) {
    const recorded = await recordTake(microphone, prompt, position, state.longest_take_s);
    if (await review(microphone, prompt, recorded)) kept = recorded.take;
  }
  Object.assign(state, await ask("keep", { position, take: kept }));
  return position + 1;
}

async function run() {
  const state = await consented();
  const total = state.prompts.length;
  let position = state.prompts.findIndex((prompt) => !prompt.done) + 1;
  if (position) {
    const title = position > 1 ? "Welcome back" : "How it works";
    await pause(title, paragraphs(state.instructions), "Turn the microphone on");
    const microphone = await openMicrophone(showLevel);
    while (position <= total) {
      showProgress(state.pseudonym, position - 1, total, `${position} of ${total}`);
      position = await runPrompt(microphone, state, position);
    }
    microphone.close();
  }
  showProgress(state.pseudonym, total, total, "Done");
  thank("All your recordings are saved.");
}

run();
