// What every page uses. Text only ever enters a page as text nodes.

export const $ = (selector) => document.querySelector(selector);

/** h("button", {onclick, disabled: true}, "Start") */
export function h(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.flat().filter((child) => child || child === 0));
  return element;
}

export const words = (name) => name[0].toUpperCase() + name.slice(1).replace(/[_.]/g, " ");

export class Refusal extends Error {}

/** A GET, or a POST if there is a body. */
export async function call(path, body) {
  const post = { method: "POST", headers: { "Content-Type": "application/json" } };
  const reply = await fetch(path, body === undefined ? {} : { ...post, body: JSON.stringify(body) });
  if (!reply.ok) throw new Refusal(await reply.text());
  return reply.json();
}

export const study = async (command, body = {}) => (await call(`/api/study/${command}`, body)).result;

/** Runs what someone asked for, and shows why if it fails. */
export async function attempt(action) {
  try {
    await action();
    $("#refusal").textContent = "";
    return true;
  } catch (error) {
    const reason = error instanceof Refusal ? error.message : "the console cannot be reached";
    $("#refusal").textContent = `Not done: ${reason}`;
    return false;
  }
}

/** Repeats while the page is on show. A hidden page costs the game nothing. */
export async function poll(periodMs, update) {
  for (;;) {
    let waitMs = periodMs;
    try {
      if (!document.hidden) await update();
      $("#offline").hidden = true;
    } catch (error) {
      if (!(error instanceof Refusal || error instanceof TypeError)) reportError(error);
      $("#offline").hidden = false;
      waitMs = 1000;
    }
    await new Promise((resume) => setTimeout(resume, waitMs));
  }
}

/** Rebuilds an element only when its data change, so that nothing moves under a finger. */
export function show(element, data, build) {
  const key = JSON.stringify(data);
  if (element.shownFor === key) return;
  element.shownFor = key;
  element.replaceChildren(...[build(data)].flat().filter(Boolean));
}
