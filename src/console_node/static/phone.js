// An outdoor player's page. Nothing is sent until they press the button.

import { $, attempt, call, h, poll, show } from "./common.js";
import { paintMap, showStandings } from "./race.js";

const [AT_THE_START_M, AT_A_SPOT_M] = [25, 4];
const START = { name: "The start", spot: [0, 0] };
const POINTS = ["north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west"];
let course, own, watching, latest, phase;

function wayTo({ name, spot }) {
  const [x, y] = [own[0] - spot[0], own[1] - spot[1]];
  const awayM = Math.hypot(x, y);
  if (awayM <= (name === START.name ? AT_THE_START_M : AT_A_SPOT_M)) return `You are at ${name.toLowerCase()}`;
  const far = awayM < 2000 ? `${Math.round(awayM)} m` : `${(awayM / 1000).toFixed(1)} km`;
  return `${name} is ${far} to the ${POINTS.at(Math.round(Math.atan2(-x, -y) / (Math.PI / 4)))}`;
}

function send(player, { coords: { latitude, longitude, accuracy } }) {
  latest = { player, latitude, longitude, accuracy_m: Math.max(accuracy, 0.1) };
  return attempt(async () => ({ spot: own } = await call("/api/fix", latest)));
}

function share(player) {
  const refused = ({ message }) => ($("#refusal").textContent = `No position: ${message}`);
  watching = navigator.geolocation.watchPosition((at) => send(player, at), refused, { enableHighAccuracy: true });
  navigator.wakeLock?.request("screen").catch(() => {});
}

function stop() {
  navigator.geolocation.clearWatch(watching);
  watching = own = latest = undefined;
}

poll(250, async () => {
  course ??= await call("/api/course");
  const race = await call("/api/race");
  phase = race.phase;
  show($("#join"), watching === undefined, (isIdle) => isIdle
    ? Object.entries(course.outdoors).map(([player, name]) =>
      h("button", { className: "main", onclick: () => share(Number(player)) }, `Share my position as ${name}`))
    : h("button", { onclick: stop }, "Stop sharing"));
  show($("#buttons"), race.buttons?.[latest?.player] ?? [], (buttons) => buttons.map(({ label, button }) =>
    h("button", { className: "main", onclick: () => attempt(() => call("/api/press", { player: latest.player, button })) }, label)));
  $("#weather").textContent = race.weather;
  $("#way").textContent = own && phase !== "race" && phase !== "over" ? wayTo(race.goal ?? START) : "";
  $("#call").textContent = race.call;
  paintMap($("#map"), course, race, own);
  showStandings($("#standings"), race);
});
// A phone that stands still at the start may report nothing new.
poll(2000, async () => latest && phase !== "race" && call("/api/fix", latest));
