// Typing a sentence, with suggestions and a searchable word list.

import { ask, button, element, row } from "./page.js";

const MATCHES_SHOWN = 60;
const wordLists = new Map();

/** A field that the browser and the tablet's keyboard do not correct or complete. */
function field(id) {
  const input = element("input", { id, type: "text", autocomplete: "off", spellcheck: false });
  input.setAttribute("autocapitalize", "none");
  input.setAttribute("autocorrect", "off");
  return input;
}

function wordSearch(words, onPick) {
  const search = field("search");
  const matches = element("div", { className: "words", id: "matches" });
  search.oninput = () => {
    const query = search.value.trim().toLowerCase().replaceAll("’", "'");
    const found = query ? words.filter((word) => word.includes(query)) : [];
    found.sort((a, b) => b.startsWith(query) - a.startsWith(query));
    const more = found.length - MATCHES_SHOWN;
    matches.replaceChildren(
      ...found.slice(0, MATCHES_SHOWN).map((word) => button(word, () => pick(word))),
      more > 0 ? `and ${more} more` : "",
      query && !found.length ? "No word contains these letters." : "",
    );
  };
  function pick(word) {
    search.value = "";
    search.oninput();
    onPick(word);
  }
  const label = element("label", { htmlFor: "search" }, `Search the ${words.length} words`);
  return element("section", { className: "card" }, label, search, matches);
}

export async function transcriptionForm({ position, vocabulary }, send) {
  if (!wordLists.has(vocabulary)) wordLists.set(vocabulary, await ask("words", { position }));

  const typed = field("typed");
  const unknown = element("div", { id: "unknown", "aria-live": "polite" });
  const submit = element("button", { className: "primary" }, "Send");
  const nothing = button("I heard nothing", (event) =>
    send({ heard_nothing: true }, event.timeStamp),
  );

  // What was typed survives a reload.
  const draft = `draft ${location.hash} ${position}`;
  function setText(text) {
    if (typed.value !== text) typed.value = text;
    sessionStorage.setItem(draft, text);
    // A slip of the finger must not throw a typed sentence away.
    nothing.hidden = text.trim() !== "";
  }

  /** Offer words for those outside the list, and return whether there are none. */
  async function check() {
    const text = typed.value;
    const checked = await ask("check", { position, text });
    if (text !== typed.value) return false;
    const replace = (word, better) =>
      change(checked.words.map((one) => (one === word ? better : one)).join(" "));
    unknown.replaceChildren(
      ...checked.unknown.map(({ word, suggestions }) =>
        element(
          "div",
          { className: "card warning" },
          element("p", {}, element("strong", {}, word), " is not in the word list. Did you mean:"),
          element(
            "div",
            { className: "words" },
            suggestions.map((better) => button(better, () => replace(word, better))),
          ),
        ),
      ),
    );
    return checked.unknown.length === 0;
  }

  function change(text) {
    setText(`${text.trim()} `);
    typed.focus();
    typed.oninput();
  }

  typed.oninput = () => {
    setText(typed.value);
    // Suggestions are for the text as it was checked, and a word is judged once it is finished.
    unknown.replaceChildren();
    if (typed.value.endsWith(" ")) check();
  };

  const form = element(
    "form",
    {},
    element("label", { htmlFor: "typed" }, "Type the sentence, then press Enter"),
    typed,
    unknown,
    row(submit, nothing),
  );
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (await check()) send({ text: typed.value }, event.timeStamp);
  };
  setText(sessionStorage.getItem(draft) ?? "");

  const search = wordSearch(wordLists.get(vocabulary), (word) =>
    change(`${typed.value.trim()} ${word}`),
  );
  return {
    node: element("div", {}, form, search),
    focus: () => typed.focus(),
    enable: (enabled) => (submit.disabled = nothing.disabled = !enabled),
  };
}
