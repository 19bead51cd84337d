// A listener's adaptive tracks, drawn for the experimenter.

import { element } from "./page.js";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [420, 150, 44, 8, 10, 22];
const COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"];

function drawn(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  Object.entries(attributes).forEach(([name, value]) => node.setAttribute(name, value));
  node.append(...children.flat());
  return node;
}

const colourOf = ({ track }) => COLOURS[(track - 1) % COLOURS.length];

function plot(tracks, label) {
  const snrs = tracks.flatMap((track) => track.snrs_db);
  const stepDb = Math.max(...snrs) - Math.min(...snrs) > 25 ? 10 : 5;
  const low = stepDb * Math.floor(Math.min(...snrs) / stepDb);
  const high = Math.max(stepDb * Math.ceil(Math.max(...snrs) / stepDb), low + stepDb);
  const { trials } = tracks[0];
  const x = (index) => LEFT + 6 + (index / (trials - 1)) * (WIDTH - LEFT - RIGHT - 6);
  const y = (snr) => TOP + ((high - snr) / (high - low)) * (HEIGHT - TOP - BOTTOM);

  const levels = Array.from({ length: (high - low) / stepDb + 1 }, (_, n) => low + n * stepDb);
  const axes = [
    ...levels.flatMap((snr) => [
      drawn("line", { x1: LEFT, x2: WIDTH, y1: y(snr), y2: y(snr) }),
      drawn("text", { x: LEFT - 4, y: y(snr) + 4, "text-anchor": "end" }, `${snr} dB`),
    ]),
    drawn("text", { x: LEFT, y: HEIGHT - 3 }, "trial 1"),
    drawn("text", { x: WIDTH, y: HEIGHT - 3, "text-anchor": "end" }, `${trials}`),
  ];
  const lines = tracks.map((track) => {
    const points = track.snrs_db.map((snr, index) => [x(index), y(snr)]);
    const marks = points.map(([cx, cy], index) =>
      drawn("circle", { cx, cy, r: 2.6, "fill-opacity": track.shares_correct[index] }),
    );
    const line = drawn("polyline", { points: points.join(" "), fill: "none" });
    return drawn("g", { stroke: colourOf(track), fill: colourOf(track) }, line, marks);
  });
  const frame = { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": label };
  return drawn("svg", frame, axes, lines);
}

function legend(track, namesVocabulary) {
  const { signal, vocabulary, snrs_db, trials, mean_snr_db, met_limit } = track;
  const name = namesVocabulary ? `${signal}, ${vocabulary} words` : signal;
  const standing =
    mean_snr_db === null ? `${snrs_db.length} of ${trials}` : `mean ${mean_snr_db.toFixed(1)} dB`;
  const mark = element("span", {}, "● ");
  mark.style.color = colourOf(track);
  const warning = met_limit && element("strong", {}, " (met a limit)");
  return element("li", {}, mark, `${name}: ${standing}`, warning);
}

/** Return a figure of one listener's tracks. A point is as filled as its answer was right. */
export function trackPlot(tracks) {
  const namesVocabulary = new Set(tracks.map((track) => track.vocabulary)).size > 1;
  return element(
    "div",
    { className: "tracks" },
    plot(tracks, `Tracks of ${tracks[0].listener}`),
    element("ul", {}, tracks.map((track) => legend(track, namesVocabulary))),
  );
}
