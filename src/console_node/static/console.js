// The operator's page. Each panel polls for itself; a new one is a section and a module.

import { $, attempt, call, h, poll, show, words } from "./common.js";
import { showControls } from "./controls.js";
import { courtPainter } from "./court.js";
import { paintMap, showGauges, showStandings } from "./race.js";
import { showStudy } from "./study.js";

const QUALITY = {
  tracker_latency_ms: "Tracker latency, ms",
  display_latency_ms: "Display latency, ms",
  frames_per_s: "Frames a second",
  racquet_lost_ms: "Racquet lost, ms",
  head_lost_ms: "Head lost, ms",
};
const row = (tag, ...cells) => h("tr", {}, cells.map((cell) => h(tag, {}, cell)));

function showMatch({ phase, score, games, sets, call }) {
  show($("#score"), score.join(" : "), String);
  const all = [...sets, ...games];
  const pairs = all.flatMap((count, at) => (at % 2 ? [] : `${count} : ${all[at + 1]}`));
  const won = all.some(Boolean) && `games ${pairs.join(", ")}`;
  show($("#call"), [words(phase), won, call].filter(Boolean).join(" · "), String);
}

function showHealth({ nodes, players, recording, record_lock }) {
  const isRecording = recording !== "nothing";
  $("#recording").textContent = isRecording ? `Recording to ${recording}` : record_lock;
  Object.assign($("#record"), {
    textContent: isRecording ? "Stop recording" : "Record",
    disabled: Boolean(record_lock),
    onclick: () => attempt(() => call("/api/record", { on: !isRecording })),
  });
  show($("#players"), players, () => [
    row("th", "The last two seconds", "Player 1", "Player 2"),
    ...Object.entries(QUALITY).map(([key, name]) => row("td", name, ...players.map((p) => p[key] ?? "–"))),
  ]);
  show($("#nodes"), nodes, () =>
    nodes.map(({ name, level, message, values }) =>
      row("td", name, h("span", { className: `level ${level}` }, level), [
        level !== "ok" && h("div", {}, message),
        ...Object.entries(values).map(([key, value]) =>
          h("span", { className: "value" }, `${key} `, h("b", {}, value))),
      ])));
}

for (const wish of ["start", "pause", "serve", "reset"]) {
  const onclick = () => attempt(() => call(`/api/match/${wish}`, {}));
  $("#requests").append(h("button", { onclick }, words(wish)));
}

function racePainter(course) {
  Object.assign($("#court"), { height: 700, ariaLabel: "The course, with north at the top" });
  return async () => {
    const race = await call("/api/race");
    paintMap($("#court"), course, race);
    showStandings($("#standings"), race);
    showGauges($("#gauges"), race.gauges);
  };
}

let paint;
poll(50, async () => {
  if (!paint) {
    const court = await call("/api/court");
    paint = court.has_board ? racePainter(await call("/api/course")) : courtPainter($("#court"), court);
    $("#activity").textContent = words(court.activity);
    if (court.has_study) showStudy($("#study"));
  }
  const view = await call("/api/view");
  showMatch(view.match);
  await paint(view);
});
poll(1000, async () => showHealth(await call("/api/health")));
showControls($("#controls"));
