// A participant's page. Each answer is sent as it is given, and sent again until it is stored.

import { $, attempt, h, poll, show, study } from "./common.js";

const code = decodeURIComponent(location.pathname.split("/").at(-1));
const unsaved = new Map();
let saving = Promise.resolve();

/** One at a time, so that a later answer cannot be overtaken by an earlier one. */
function save() {
  const send = async () => {
    for (const [column, value] of unsaved) {
      await study("answer", { code, column, value });
      if (unsaved.get(column) === value) unsaved.delete(column);
    }
  };
  saving = saving.then(() => !unsaved.size || attempt(send));
  return saving;
}

function question(asked, longestText) {
  const { column, text, about, choices, answer } = asked;
  const give = (value) => {
    asked.answer = value;
    unsaved.set(column, value);
    save();
  };
  const inputs = choices
    ? h("div", { className: "choices" }, choices.map(([value, label]) => h("label", {},
      h("input", {
        type: "radio", name: column, value, checked: value === answer, required: asked.required,
        // A second click takes the answer back.
        onclick: ({ target }) => give((target.checked = asked.answer !== value) ? value : null),
      }), label)))
    : h("textarea", {
      name: column, ariaLabel: text, value: answer ?? "", maxLength: longestText, rows: 4,
      oninput: ({ target }) => give(target.value.toWellFormed()),
    });
  return h("fieldset", {}, h("legend", {}, about && h("b", {}, `${about}: `), text), inputs);
}

function form({ step, title, intro, questions, longest_text }) {
  const reminder = h("p", { className: "warning" });
  const onsubmit = async (event) => {
    event.preventDefault();
    const left = questions.filter(({ choices, answer }) => choices && answer === null).length;
    if (left && !reminder.textContent) {
      reminder.textContent = `Not answered: ${left}. Answer them, or press Done again to leave them out.`;
    } else if (await save() && await attempt(() => study("hand_in", { code, step }))) {
      await refresh();
    }
  };
  return h("form", { onsubmit, id: step },
    h("h2", {}, title), h("p", {}, intro),
    questions.map((asked) => question(asked, longest_text)),
    reminder, h("button", { className: "main" }, "Done"));
}

async function refresh() {
  await save();
  const view = await study("form", { code });
  show($("#form"), [view.step, view.message], () => {
    unsaved.clear();
    scrollTo(0, 0);
    return view.step ? form(view) : h("h2", { className: "centred" }, view.message);
  });
}

$("#code").textContent = code;
poll(1000, refresh);
