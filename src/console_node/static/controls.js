// A control for each live parameter, made from its ROS description.

import { attempt, call, h, poll, show, words } from "./common.js";

const idOf = ({ node, name }) => `${node}/${name}`;

function control(parameter) {
  const { node, name, value, range, choices, description } = parameter;
  let input = h("input", { type: "text" });
  let read = () => input.value;
  if (typeof value === "boolean") {
    input.type = "checkbox";
    read = () => input.checked;
  } else if (typeof value === "number") {
    Object.assign(input, { type: "number", step: "any" }, range && { min: range[0], max: range[1] });
    read = () => input.valueAsNumber;
  } else if (choices.length) {
    input = h("select", {}, choices.map((choice) => h("option", {}, choice)));
  }
  input.id = idOf(parameter);
  input.onchange = async () => {
    input.isChanging = true;
    await attempt(() => call("/api/parameters", { node, name, value: read() }));
    Object.assign(input, { isChanging: false, changedAt: performance.now() }).blur();
  };
  return h("label", { title: description }, words(name.split(".").at(-1)), input);
}

function groups(parameters) {
  const titleOf = ({ node, name }) =>
    words([...name.split(".").slice(0, -1), node].join(" ")).replace(/(\d)/, " $1");
  return [...new Set(parameters.map(titleOf))].map((title) =>
    h("fieldset", {}, h("legend", {}, title), parameters.filter((p) => titleOf(p) === title).map(control)));
}

export function showControls(panel) {
  poll(1000, async () => {
    const askedAt = performance.now();
    const parameters = await call("/api/parameters");
    show(panel, parameters.map(idOf), () => groups(parameters));
    for (const parameter of parameters) {
      const input = document.getElementById(idOf(parameter));
      Object.assign(input, { disabled: Boolean(parameter.lock), title: parameter.lock });
      if (input === document.activeElement || input.isChanging || input.changedAt > askedAt) continue;
      const isUnlisted = input.options && ![...input.options].some(({ value }) => value === parameter.value);
      if (isUnlisted) input.append(h("option", { disabled: true }, parameter.value));
      input[input.type === "checkbox" ? "checked" : "value"] = parameter.value;
    }
  });
}
