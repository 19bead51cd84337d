// A listener's way through the test: consent, instructions, trials and breaks.

import { choiceForm } from "./choice.js";
import {
  ask, button, consented, element, notify, paragraphs, pause, row, show, showProgress, text, thank, wait,
} from "./page.js";
import { noiseButton, playToEnd, wake } from "./sound.js";
import { transcriptionForm } from "./transcription.js";

const BEFORE_TRIAL_MS = 500;

function updateProgress({ pseudonym, done, total, trial }) {
  const label = trial ? `${trial.practice ? "Practice · " : ""}${done + 1} of ${total}` : "Done";
  showProgress(pseudonym, done, total, label);
}

async function instruct(state) {
  const noise = noiseButton("Check the sound", "calibration");
  const resuming = state.done > 0 || state.trial.played;
  const practice = "The first few trials are for practice.";
  await pause(
    resuming ? "Welcome back" : "How it works",
    paragraphs((state.instructions ?? text(state.trial.alternatives ? "choice_instructions" : "typing_instructions")) + (state.trial.practice ? `\n\n${practice}` : "")),
    resuming ? "Continue" : "Start",
    noise,
  );
  await wake();
  await noise.stop();
}

function offerBreak(trial, afterPractice) {
  const rest = "Take a break if you like. Your answers are saved, and this link brings you back.";
  let title = trial.starts_block ? "Next part" : "Time for a break";
  if (afterPractice && !trial.practice) title = "The practice is over";
  const words = trial.starts_block && trial.vocabulary;
  const list = words ? `\n\nThe next sentences use a list of ${words} words.` : "";
  return pause(title, paragraphs(rest + list), "Continue");
}

/** Present one trial, and return the state after its answer has been stored. */
async function runTrial(trial) {
  const { position } = trial;
  let finish;
  const stored = new Promise((resolve) => (finish = resolve));
  let heardAt = null; // It stays unknown if the first play was before a reload.
  let busy = true;
  let reported = null;

  const status = element("h1", { id: "status", "aria-live": "polite" }, "Listen");
  const replay = button("Play again", play);
  const form = await (trial.alternatives ? choiceForm : transcriptionForm)(trial, send);

  function setBusy(value) {
    busy = value;
    replay.disabled = busy;
    replay.hidden = !(trial.played && trial.may_play);
    form.enable(!busy);
  }

  async function play() {
    setBusy(true);
    status.textContent = "Listen";
    form.focus();
    try {
      await wake();
      await playToEnd(await ask("play", { position }));
      if (!trial.played) heardAt = performance.now();
      // The response time is running, so answering does not wait for the server.
      trial.may_play = false;
      reported = ask("heard", { position }).then((state) => {
        if (state.trial?.position !== position) return finish(state);
        trial = state.trial;
        setBusy(busy);
      });
    } catch (error) {
      notify(error.message);
    }
    invite();
  }

  function invite() {
    status.textContent = "What did you hear?";
    setBusy(false);
  }

  async function send(answer, answeredAt) {
    if (busy) return;
    setBusy(true);
    const response_ms = heardAt === null ? null : Math.max(0, Math.round(answeredAt - heardAt));
    try {
      await reported;
      finish(await ask("answer", { position, response_ms, ...answer }));
    } catch (error) {
      notify(error.message);
      setBusy(false);
    }
  }

  show(element("div", { className: "heading" }, status, row(replay)), form.node);
  setBusy(true);
  form.focus();
  if (trial.heard || !trial.may_play) invite();
  else await wait(BEFORE_TRIAL_MS).then(play);
  return stored;
}

async function run() {
  let state = await consented();
  updateProgress(state);
  if (state.trial) await instruct(state);
  while (state.trial) {
    const { practice } = state.trial;
    state = await runTrial(state.trial);
    if (state.solution) {
      await pause("That was", element("p", { className: "prompt" }, state.solution), "Continue");
    }
    updateProgress(state);
    if (state.trial?.offer_break) await offerBreak(state.trial, practice);
  }
  thank("All your answers are saved.");
}

run();
