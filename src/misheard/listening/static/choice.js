// Choosing among alternatives by touch, mouse or keyboard.

import { button, element } from "./page.js";

// No letters: people would press the one for the sound that they heard.
const KEYS = ["", "Shift+"].flatMap((shift) => [..."1234567890"].map((digit) => shift + digit));
const STEPS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };

export function choiceForm(trial, send) {
  const buttons = trial.alternatives.map((label, choice) => {
    const one = button(element("span", {}, label), (event) => send({ choice }, event.timeStamp));
    if (KEYS[choice]) {
      one.setAttribute("aria-keyshortcuts", KEYS[choice]);
      one.append(element("kbd", { "aria-hidden": true }, KEYS[choice]));
    }
    return one;
  });
  const node = element(
    "div",
    { className: "choices", role: "group", "aria-label": "Alternatives", tabIndex: -1 },
    buttons,
  );

  document.onkeydown = (event) => {
    if (!node.isConnected || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key in STEPS) {
      event.preventDefault();
      const focused = buttons.indexOf(document.activeElement);
      buttons.at(focused < 0 ? 0 : (focused + STEPS[event.key]) % buttons.length).focus();
    } else if (!event.repeat) {
      // A key that is still held down from the last trial is no answer to this one.
      const key = (event.shiftKey ? "Shift+" : "") + event.code.replace(/^(Digit|Numpad)/, "");
      buttons[KEYS.indexOf(key)]?.click();
    }
  };

  return {
    node,
    // No alternative starts out focused, since that would favour it.
    focus: () => node.focus(),
    enable: (enabled) => buttons.forEach((one) => (one.disabled = !enabled)),
  };
}
