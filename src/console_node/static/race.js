// A race, for the console and the phone: its map, its standings, and its gauges.

import { h, show } from "./common.js";

const MARKS = { gate: "#ff6b5e", checkpoint: "#6fb1ff", finish: "#ffffff" };
const css = (colour) => `rgb(${colour.map((part) => 55 + 200 * part)})`;

/** North is up. `own` is a phone's place, from which the way to the start is shown. */
export function paintMap(canvas, whole, { racers, phase, goal, course = whole }, own) {
  const { route, marks, width_m } = course;
  const pen = canvas.getContext("2d");
  const held = own ? [...route, own] : route;
  const [xs, ys] = [0, 1].map((axis) => held.map((point) => point[axis]));
  const [west, east, south, north] = [xs, ys].flatMap((all) => [Math.min(...all), Math.max(...all)]);
  const perM = 0.8 * Math.min(canvas.width / (east - west + width_m), canvas.height / (north - south + width_m));
  const at = ([x, y]) => [
    canvas.width / 2 + (x - (west + east) / 2) * perM,
    canvas.height / 2 - (y - (south + north) / 2) * perM,
  ];
  const line = (points, colour, width, dashes = []) => {
    Object.assign(pen, { strokeStyle: colour, lineWidth: width, lineJoin: "round" });
    pen.setLineDash(dashes);
    pen.beginPath();
    for (const point of points) pen.lineTo(...at(point));
    pen.stroke();
  };
  const dot = (point, radius, colour, name, above) => {
    const [x, y] = at(point);
    Object.assign(pen, { fillStyle: colour, font: "600 32px system-ui", textAlign: "center" });
    pen.beginPath();
    pen.arc(x, y, radius, 0, 2 * Math.PI);
    pen.fill();
    pen.fillText(name, x, y + (above ? -26 : 50));
  };
  pen.fillStyle = "#1c2430";
  pen.fillRect(0, 0, canvas.width, canvas.height);
  line(route, "#46546a", Math.max(8, width_m * perM));
  for (const { kind, ends } of marks) line(ends, MARKS[kind], 5);
  if (own && phase !== "race" && phase !== "over") line([own, goal?.spot ?? route[0]], "#ffd45e", 5, [16, 12]);
  dot(route[0], 8, "#9be3b4", racers.length && phase !== "over" ? "" : "Start");
  if (goal) dot(goal.spot, 8, "#ffffff", "");
  for (const { spot, colour, name, number } of racers.toSorted((a, b) => b.number - a.number)) {
    dot(spot, number > 2 ? 9 : 14, css(colour), number > 2 ? "" : name, number === 1);
  }
  if (own) dot(own, 12, "#ffd45e", racers.length ? "" : "You", true);
  pen.fillStyle = "#c6cfdc";
  pen.fillText("N ↑", 50, 46);
  if (phase === "over" && !goal) pen.fillText("Replay", canvas.width - 80, 46);
}

export function showStandings(table, { racers, rows }) {
  rows ??= racers.map(({ name, status, time, velocity, technique, advice }, rank) => [
    `${rank + 1}. ${name}`,
    status === "retired" ? "Out" : time,
    `${Math.round(3.6 * Math.hypot(...velocity))} km/h`,
    technique === null ? "" : `Technique ${Math.round(technique)}${advice && ": "}${advice}`,
  ]);
  show(table, rows, () => rows.map((cells) => h("tr", {}, cells.map((cell) => h("td", {}, cell)))));
}

/** Each is a square from -1 to 1, rightwards and upwards, with a dot and perhaps a target quarter. */
export function showGauges(element, gauges = []) {
  const placed = (className, [x, y], reach) => {
    const part = h("span", { className });
    Object.assign(part.style, { left: `${50 + reach * x}%`, top: `${50 - reach * y}%` });
    return part;
  };
  element.replaceChildren(...gauges.map(({ dot, target, is_good, lines }) => h("figure", {},
    h("div", { className: "gauge" }, target ? placed("quarter", target, 50) : "", placed(is_good ? "dot good" : "dot", dot, 45)),
    h("figcaption", {}, lines.join("\n")))));
}
