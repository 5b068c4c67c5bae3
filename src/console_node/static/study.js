// The operator's side of a study: enrolment, each participant's progress, and the report.

import { $, attempt, h, poll, show, study } from "./common.js";

let refresh;
const act = (command, body) => attempt(() => study(command, body)).then(refresh);
const button = (text, onclick, more) => h("button", { type: "button", onclick, ...more }, text);
const link = (text, href) => h("a", { href, target: "_blank" }, text);

/** Asks before acting, and takes a reason if the command needs one. */
function confirmed(question, command, body, needsReason) {
  const dialog = $("#question");
  const reason = h("input", { required: true, maxLength: 1000, pattern: ".*\\S.*" });
  const onsubmit = () => act(command, needsReason ? { ...body, reason: reason.value } : body);
  dialog.replaceChildren(h("form", { method: "dialog", onsubmit },
    h("p", {}, question),
    needsReason && h("label", {}, "Reason", reason),
    h("div", { className: "row" }, button("Cancel", () => dialog.close()), h("button", { className: "main" }, "Confirm"))));
  dialog.showModal();
}

function enrolment() {
  const seats = [1, 2].map((player) => ({
    player,
    taken: h("input", { type: "checkbox", checked: true }),
    eyes: h("input", { type: "number", value: 63, min: 40, max: 85, step: "any", required: true }),
    hand: h("select", {}, h("option", {}, "right"), h("option", {}, "left")),
  }));
  const [pilot, robot] = [0, 1].map(() => h("input", { type: "checkbox" }));
  const onsubmit = (event) => {
    event.preventDefault();
    const people = seats.filter((seat) => seat.taken.checked).map(({ player, eyes, hand }) =>
      ({ player, eye_distance_mm: eyes.valueAsNumber, hand: hand.value }));
    act("enrol", { people, pilot: pilot.checked, against_robot: robot.checked });
  };
  return h("form", { onsubmit },
    h("div", { className: "people" },
      seats.map(({ player, taken, eyes, hand }) => h("fieldset", {},
        h("legend", {}, `Player ${player}`),
        h("label", {}, "A participant plays here", taken),
        h("label", {}, "Eye distance, mm", eyes),
        h("label", {}, "Playing hand", hand))),
      h("fieldset", {},
        h("legend", {}, "Visit"),
        h("label", {}, "Pilot run", pilot),
        h("label", {}, "If alone, plays a robot or bot", robot))),
    h("button", { className: "main" }, "Begin the visit"));
}

function actions(person, stage, playing) {
  const { code, waits_for } = person;
  if (stage.state === "next" && playing.includes(code)) {
    return button("Stop", () => confirmed("Stop this block? It can be started again.", "stop", {}, true));
  }
  if (!stage.is_block || playing.length) return [];
  if (stage.state === "done") {
    const question = `Play '${stage.title}' again? The first attempt is kept, and will not count.`;
    return button("Redo", () => confirmed(question, "redo", { code, run: stage.run }, true));
  }
  if (stage.state !== "next") return [];
  if (waits_for) return h("span", { className: "quiet" }, `waits for ${waits_for}`);
  return [
    button("Start", () => act("start", { code }), { className: "main" }),
    button("Skip", () => confirmed(`Skip '${stage.title}'?`, "skip", { code }, true)),
  ];
}

function progress(person, playing) {
  const { code, player, hand, eye_distance_mm, stopped_by, stages } = person;
  return h("div", { id: code },
    h("h3", { className: `player${player}` }, `${code}, player ${player}`),
    h("p", { className: "quiet" }, `${hand}-handed, eyes ${eye_distance_mm} mm apart · `,
      link("Questionnaire", `/answer/${code}`)),
    stopped_by && h("p", { className: "warning" }, `May not go on, because of ${stopped_by}.`),
    h("ol", {}, stages.map((stage) => h("li", { className: stage.state },
      h("span", {}, stage.title, stage.note && h("small", {}, stage.note)),
      actions(person, stage, playing)))));
}

function visit({ present, playing }) {
  const isDone = present.every(({ stages }) => stages.every(({ state }) => state === "done"));
  const end = () => isDone ? act("end_visit") : confirmed("End the visit with steps left undone?", "end_visit", {});
  const disabled = playing.length > 0;
  return [
    h("div", { className: "people" }, present.map((person) => progress(person, playing))),
    h("div", { className: "row" },
      button("Swap ends", () => act("swap_ends"), { disabled }),
      button("End the visit", end, { disabled, className: isDone ? "main" : "" })),
  ];
}

function records({ codes, erased, folder }) {
  const who = h("select", { ariaLabel: "Who withdraws" }, codes.map((code) => h("option", {}, code)));
  const withdraw = () => confirmed(
    `Delete everything about ${who.value}, and every bag of that visit? This cannot be undone.`,
    "withdraw", { code: who.value });
  return [
    codes.length > 0 && h("div", { className: "row" },
      link("Report", "/report"), link("Report with pilots", "/report?pilots"), who, button("Withdraw", withdraw)),
    h("p", { className: "quiet" }, `Participants: ${codes.length}, in ${folder}. `,
      Object.entries(erased).map(([code, why]) => `${code} ${why}. `)),
  ];
}

export function showStudy(section) {
  const [title, problem, body, foot] = [h("h2"), h("p", { className: "warning" }), h("div"), h("div")];
  section.append(title, problem, body, foot);
  section.hidden = false;
  refresh = async () => {
    const { is_open, present, playing, codes, erased, folder, ...state } = await study("state");
    title.textContent = `Study: ${state.title}`;
    problem.textContent = state.problem;
    show(body, is_open && { present, playing }, is_open ? visit : enrolment);
    show(foot, { codes, erased, folder }, records);
  };
  poll(500, refresh);
}
