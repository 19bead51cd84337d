// What tells a recruiting platform that a listener has finished.

import { button, element, row, text } from "./page.js";

export const completion = ({ code, url }) => [
  code && element("p", {}, `${text("completion_code")} `, element("strong", { id: "code" }, code)),
  url && row(button(text("completion_link"), () => location.assign(url), "primary")),
];
