// Joins the browser's events to the screen, the keys and the lines of code.
import { flagUnsaved, isUnsaved, unsavedForms } from "./drafts.js";
import { press, replay, search } from "./keys.js";
import { beginTyping, choose, followTyping } from "./lines.js";
import { isField, pending, say, typedAhead } from "./requests.js";
import { arrive, moveOn, refresh, submit } from "./screen.js";

document.addEventListener("keydown", (event) => {
  if ((event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph")) return;
  if (event.isComposing || (event.shiftKey && event.key === "Enter")) return;
  // A key that is held down would give a deduction and take it back.
  if (event.repeat && /^[^jk ]$/.test(event.key) && !isField(document.activeElement)) return event.preventDefault();
  if (pending) typedAhead.push(() => replay(event.key));
  if (pending || press(event.key)) event.preventDefault();
});

document.addEventListener("submit", (event) => {
  event.preventDefault();
  submit(event.target, event.submitter);
});

document.addEventListener("click", (event) => {
  const [link, line] = [event.target.closest("a"), event.target.closest("#code .source > span")];
  if (event.detail > 1 && event.target.closest("form button")) return event.preventDefault(); // A double click counts once.
  if (line) return choose(line.matches(".chosen") ? null : line);
  if (!link || link.matches("[download], [data-leaves]") || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (link.hash) choose(document.getElementById(link.hash.slice(1)));
  else moveOn(link.href);
});

document.addEventListener("focusin", (event) => event.target.id === "line" && beginTyping());

document.addEventListener("input", ({ target }) => {
  if (target.id === "search") search();
  else if (target.id === "line") followTyping();
  else if (target.form) {
    delete target.form.dataset.refused;
    flagUnsaved();
    say(isUnsaved(target.form) ? "Not saved yet." : "");
  }
});

addEventListener("popstate", () => moveOn(location.href));
addEventListener("beforeunload", (event) => (unsavedForms().length || typedAhead.length) && event.preventDefault());
document.addEventListener("visibilitychange", () => document.hidden || refresh());
arrive();
