// The headphone check: which of three noises hides a tone?

import { ask, button, element, outages, paragraphs, pause, show, text } from "./page.js";
import { noiseButton, playToEnd, wake } from "./sound.js";

async function play(trial, signal) {
  wake();
  await playToEnd(await ask("headphones/sound", { trial }, signal), signal);
}

async function instruct(isSecondAttempt) {
  const noise = noiseButton(text("check_sound"), "calibration");
  const leaving = new AbortController();
  const example = button(text("headphones_example"), () => {
    noise.stop();
    return play(0, leaving.signal);
  });
  const again = isSecondAttempt && text("headphones_again");
  const body = paragraphs(again, text("headphones_instructions"));
  await pause(text("headphones_title"), body, text("start"), noise, example);
  noise.stop();
  leaving.abort();
}

async function choose({ trial, of, noises }) {
  const position = text("position", { number: ((trial - 1) % of) + 1, total: of });
  const status = element("h1", { id: "status", "aria-live": "polite" }, text("listen"));
  let finish;
  const chosen = new Promise((resolve) => (finish = resolve));
  const buttons = Array.from({ length: noises }, (_, choice) =>
    button(`${choice + 1}`, () => finish(choice)),
  );
  buttons.forEach((one) => (one.disabled = true));
  show(
    element("div", { className: "heading" }, status),
    element("p", { className: "hint" }, `${text("headphones_title")} · ${position}`),
    element("div", { className: "noises" }, buttons),
  );
  await play(trial);
  status.textContent = text("headphones_question");
  buttons.forEach((one) => (one.disabled = false));
  return chosen;
}

/** Run the check from where it stands, and return the state after it. */
export async function checkHeadphones(state) {
  let due;
  let outagesSeen = null;
  while ((due = state.before?.headphones)) {
    // At first, and after an outage, nothing plays until the listener says so.
    const beginsAgain = due.trial === due.of + 1;
    if (outagesSeen !== outages || beginsAgain) await instruct(beginsAgain);
    outagesSeen = outages;
    state = await ask("headphones/answer", { trial: due.trial, choice: await choose(due) });
  }
  return state;
}
