// Talk to the server, one request at a time. Keys typed meanwhile wait their turn, so a fast marker never marks the
// wrong student.
export const $ = (selector) => document.querySelector(selector);
export const $$ = (selector) => [...document.querySelectorAll(selector)];
export const isField = (element) => element.matches("textarea, select, input:not([type=checkbox])");

export const typedAhead = [];
export let pending = 0;
export let requests = Promise.resolve();

// The server has answered, and has done nothing.
export class Refusal extends Error {}

export function say(text, refused = false) {
  $("#said").textContent = text;
  $("#said").classList.toggle("refused", refused);
}

export function inTurn(task) {
  pending += 1;
  document.body.ariaBusy = "true";
  requests = requests.then(task).catch((error) => {
    typedAhead.length = 0; // They were meant for a screen that did not come.
    say(error.message, true);
  }).then(() => {
    pending -= 1;
    while (typedAhead.length && !pending) typedAhead.shift()();
    if (!pending) document.body.ariaBusy = "false";
  });
}

export async function ask(address, options) {
  const response = await fetch(address, options).catch(() => {
    throw new Error("The server does not answer, so nothing was saved. If it now has another address, open that.");
  });
  const text = await response.text();
  if (response.ok) return text;
  const isOurs = response.headers.get("Content-Type")?.startsWith("text/plain");
  throw new Refusal(isOurs ? text : `That failed (${response.status} ${response.statusText}).`);
}
