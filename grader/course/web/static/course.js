// What every page of a course does. The pages work without it, apart from dropping files and following progress.
import { chosenFiles, offerDropping } from "./files.js";
import { keepLive, showLocalTimes } from "./live.js";

const $ = (selector) => document.querySelector(selector);

function enterWithTheLink() {
  if (!$("#enter") || location.hash.length < 2) return;
  $("#link").value = location.hash;
  history.replaceState(null, "", location.pathname); // So that Back does not lead to the token.
  $("#enter").submit();
}

// A refusal is shown in the form, so nothing that was chosen or typed is lost.
function send(form) {
  const [button, said, bar] = ["button:not([type=button])", ".said", "progress"].map((each) => form.querySelector(each));
  if (button.ariaDisabled) return;
  const request = new XMLHttpRequest(); // fetch does not tell how far an upload has come.
  const finish = (problem) => {
    said.textContent = problem;
    button.ariaDisabled = null;
    if (bar) bar.hidden = true;
  };
  let body = new FormData(form);
  try {
    if (form.id === "hand-in") body = chosenFiles(form);
  } catch (refusal) {
    return finish(refusal.message);
  }
  request.upload.onprogress = (event) => bar && Object.assign(bar, { hidden: false, max: event.total, value: event.loaded });
  request.onerror = () => finish("That did not get through. Try again; if you have changed a file since you chose it, choose it again.");
  request.onload = () => {
    const isOurs = request.getResponseHeader("Content-Type")?.startsWith("text/plain");
    if (request.status >= 400) return finish(isOurs ? request.responseText : `That failed (${request.status}). Try again.`);
    form.reset();
    finish("");
    if (request.responseURL.split("#")[0] === location.href.split("#")[0]) location.reload();
    else location.assign(request.responseURL);
  };
  said.textContent = "";
  button.ariaDisabled = "true";
  request.open("POST", form.action);
  request.send(body);
}

// The dashboard is reloaded by itself only while nobody is using it.
function followTheDashboard() {
  const frame = $("iframe");
  const reload = () => {
    frame.contentWindow.location.reload();
    $("#newer").hidden = true;
  };
  $("#newer").addEventListener("click", reload);
  $("#version").addEventListener("changed", () => {
    if (frame.contentWindow.scrollY || document.activeElement === frame) $("#newer").hidden = false;
    else reload();
  });
}

function filterTheStudents() {
  const wanted = $("#filter").value.trim().toLowerCase();
  for (const row of $("#grades").tBodies[0].rows) row.hidden = !row.cells[0].textContent.toLowerCase().includes(wanted);
}

document.body.classList.add("scripted");
addEventListener("hashchange", enterWithTheLink);
addEventListener("submit", (event) => {
  if ("plain" in event.target.dataset) return;
  event.preventDefault();
  send(event.target);
});
enterWithTheLink();
showLocalTimes(document);
keepLive();
if ($("#hand-in")) offerDropping($("#hand-in"));
if ($("#version")) followTheDashboard();
$("#filter")?.addEventListener("input", filterTheStudents);
