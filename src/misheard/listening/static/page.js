// What all pages share: building elements, and talking to the server.

const RETRY_MS = 1000;
const token = location.hash.slice(1);
const main = document.querySelector("main");

// Another person's link differs only after the #, which by itself would not load a new page.
addEventListener("hashchange", () => location.reload());
addEventListener("unhandledrejection", (event) => notify(event.reason.message));

export const wait = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Make an element. Strings among the children become text and never markup. */
export function element(tag, properties = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name === "role" || name.startsWith("aria-")) node.setAttribute(name, value);
    else node[name] = value;
  }
  node.append(...children.flat().filter(Boolean));
  return node;
}

export const button = (label, onclick, className = "") =>
  element("button", { type: "button", onclick, className }, label);

export const row = (...children) => element("div", { className: "row" }, ...children);

export const paragraphs = (text) =>
  text.split(/\n\s*\n/).map((part) => element("p", { className: "prose" }, part.trim()));

export function notify(message) {
  document.querySelector("#notice").textContent = message;
}

export function show(...children) {
  notify("");
  main.replaceChildren(...children.flat().filter(Boolean));
  main.focus();
}

/** Show a page until its main button is pressed. */
export function pause(title, body, label, ...otherButtons) {
  return new Promise((resolve) => {
    const onward = button(label, resolve, "primary");
    show(element("h1", {}, title), body, row(onward, ...otherButtons));
    onward.focus({ preventScroll: true });
  });
}

export const thank = (saved) =>
  show(element("h1", {}, "Thank you"), paragraphs(`${saved} You may close this page.`));

export function showProgress(pseudonym, done, total, label) {
  document.querySelector("header").replaceChildren(
    element("span", {}, pseudonym),
    element("progress", { value: done, max: total, "aria-label": "Progress" }),
    element("span", { id: "position" }, label),
  );
}

/**
 * Ask the server, and keep asking while it is away: it stores a repeated answer or take once.
 * Returns JSON, or the bytes of anything else. A refusal is thrown.
 */
export async function ask(path, body) {
  const options = { headers: { Authorization: `Bearer ${token}` } };
  if (body) {
    const raw = ArrayBuffer.isView(body);
    options.method = "POST";
    options.body = raw ? body : JSON.stringify(body);
    options.headers["Content-Type"] = raw ? "application/octet-stream" : "application/json";
  }
  for (let retrying = false; ; retrying = true) {
    const reply = await attempt(`api/${path}`, options);
    if (reply) {
      if (retrying) notify("");
      if (!reply.ok) throw new Error(reply.content.error ?? reply.statusText);
      return reply.content;
    }
    notify("The server is not answering. Keep this page open: it will carry on by itself.");
    await wait(RETRY_MS);
  }
}

async function attempt(url, options) {
  try {
    const response = await fetch(url, options);
    if (response.status >= 500) return null;
    const json = response.headers.get("Content-Type") === "application/json";
    const content = await (json ? response.json() : response.arrayBuffer());
    return { ok: response.ok, statusText: response.statusText, content };
  } catch {
    return null;
  }
}

/** Return a person's state, once they have consented. */
export async function consented() {
  const state = await ask("state");
  if (state.consent === null) return state;
  await new Promise((resolve) =>
    show(
      element("h1", {}, "Before you begin"),
      paragraphs(state.consent),
      row(button("I agree to take part", resolve, "primary")),
      element("p", { className: "hint" }, "If you do not agree, just close this page."),
    ),
  );
  return ask("consent", {});
}
