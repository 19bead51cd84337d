// The last page, with whatever tells a recruiting platform that the listener has finished.

import { button, element, paragraphs, row, show, text, thank } from "./page.js";

export function complete(completion) {
  const { code, url } = completion ?? {};
  if (!code && !url) return thank(text("answers_saved"));
  // Here nobody is told to close the page, as they would then go unpaid.
  show(
    element("h1", {}, text("thanks")),
    paragraphs(text("answers_saved")),
    code && element("p", {}, text("completion_code"), " ", element("b", { id: "code" }, code)),
    url && row(button(text("completion_link"), () => location.assign(url), "primary")),
  );
}
