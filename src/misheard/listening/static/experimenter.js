// The experimenter's view: invite people, follow their progress, calibrate and export.

import { ask, button, element, notify, row, show, wait } from "./page.js";
import { noiseButton } from "./sound.js";

const REFRESH_MS = 3000;
const COLUMNS = ["Pseudonym", "Progress", "Last active", "Link", "Analysis"];
const views = new Map();

const update = (overview) => overview.forEach((one) => views.get(one.name).update(one.people));

async function act(path, body) {
  notify("");
  update(await ask(path, body));
}

async function download(path, filename) {
  const href = URL.createObjectURL(new Blob([await ask(path)]));
  element("a", { href, download: filename }).click();
}

/** Rows are updated in place, so that a refresh takes away no focus or selection. */
function personRow(base, page, { pseudonym, token }) {
  const link = element("input", {
    readOnly: true,
    value: new URL(`${page}#${token}`, location.href).href,
    onfocus: () => link.select(),
    "aria-label": `Link for ${pseudonym}`,
  });
  const open = element("a", { href: link.value, target: "_blank" }, "Open");
  const bar = element("progress", { "aria-label": `Progress of ${pseudonym}` });
  const [count, last, toggle] = [element("span"), element("span"), button("")];
  const cells = [pseudonym, row(bar, count), last, row(link, open), toggle];
  const node = element("tr", {}, cells.map((cell) => element("td", {}, cell)));
  node.update = ({ done, total, last_at, set_aside }) => {
    Object.assign(bar, { max: total || 1, value: done });
    count.textContent = total ? `${done} of ${total}` : "not begun";
    const format = { dateStyle: "short", timeStyle: "short" };
    last.textContent = last_at ? new Date(last_at).toLocaleString([], format) : "";
    node.className = set_aside ? "aside" : "";
    toggle.textContent = set_aside ? "Bring back" : "Set aside";
    toggle.onclick = () => act(`${base}/standing`, { pseudonym, aside: !set_aside });
  };
  return node;
}

function activityView({ name, role, page }) {
  const base = `experimenter/${encodeURIComponent(name)}`;
  const count = element("input", {
    type: "number", value: 1, min: 1, max: 500, "aria-label": `Number of new ${role}s`,
  });
  const body = element("tbody");
  const head = element("tr", {}, COLUMNS.map((title) => element("th", {}, title)));
  const table = element("table", {}, element("thead", {}, head), body);
  const node = element(
    "section",
    { className: "card", "aria-label": name },
    element("h2", {}, name),
    row(
      count,
      button(`Add ${role}s`, () => act(`${base}/people`, { count: +count.value }), "primary"),
      button("Export spreadsheet", () => download(`${base}/export`, `${name}.xlsx`)),
      role === "listener" && noiseButton("Play calibration noise", `${base}/calibration`),
    ),
    table,
  );
  const rows = new Map();
  node.update = (people) => {
    table.hidden = people.length === 0;
    for (const person of people) {
      if (!rows.has(person.token)) {
        rows.set(person.token, body.appendChild(personRow(base, page, person)));
      }
      rows.get(person.token).update(person);
    }
  };
  return node;
}

async function run() {
  document.body.className = "wide";
  const overview = await ask("experimenter/overview");
  overview.forEach((activity) => views.set(activity.name, activityView(activity)));
  const hint =
    "Give each person their own link, and keep this page's link to yourself. Someone who is set " +
    "aside is left out of the analysis; nothing of theirs is deleted.";
  const title = element("h1", {}, "Experimenter's view");
  show(title, element("p", { className: "hint" }, hint), [...views.values()]);
  update(overview);
  for (;;) {
    await wait(REFRESH_MS);
    update(await ask("experimenter/overview"));
  }
}

run();
