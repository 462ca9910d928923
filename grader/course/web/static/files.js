// Gather the files of an upload, from the pickers and from what is dropped on the page.
const JUNK = /^(\..*|__MACOSX|__pycache__|node_modules|site-packages|venv)$/; // The grader would pass over these.
const chosen = new Map(); // By path.

function add(path, file) {
  if (!path.split("/").some((part) => JUNK.test(part))) chosen.set(path, file);
}

async function addEntry(entry) {
  if (entry.isFile) return add(entry.fullPath.slice(1), await new Promise((found, failed) => entry.file(found, failed)));
  if (JUNK.test(entry.name)) return;
  const reader = entry.createReader();
  for (let batch; (batch = await new Promise((found, failed) => reader.readEntries(found, failed))).length; ) {
    for (const child of batch) await addEntry(child);
  }
}

function list(form) {
  const rows = [...chosen.keys()].slice(0, form.dataset.mostFiles).map((path) => {
    const remove = Object.assign(document.createElement("button"), { type: "button", className: "quiet", textContent: "Remove" });
    remove.ariaLabel = `Remove ${path}`;
    remove.addEventListener("click", () => {
      chosen.delete(path);
      list(form);
      form.querySelector("[type=file]").focus();
    });
    const row = document.createElement("li");
    row.append(Object.assign(document.createElement("code"), { textContent: path }), remove);
    return row;
  });
  form.querySelector("#chosen").replaceChildren(...rows);
}

export function offerDropping(form) {
  for (const picker of form.querySelectorAll("[type=file]")) {
    picker.addEventListener("change", () => {
      for (const file of picker.files) add(file.webkitRelativePath || file.name, file);
      picker.value = "";
      list(form);
    });
  }
  form.addEventListener("reset", () => {
    chosen.clear();
    list(form);
  });
  // The whole page takes a drop, or a near miss would open the file in its place.
  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    document.body.classList.add("dragging");
  });
  addEventListener("dragleave", () => document.body.classList.remove("dragging"));
  addEventListener("drop", async (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    document.body.classList.remove("dragging");
    const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
    try {
      for (const [entry, file] of items.map((item) => [item.webkitGetAsEntry(), item.getAsFile()])) {
        if (entry) await addEntry(entry);
        else add(file.name, file);
      }
    } catch {
      form.querySelector(".said").textContent = "Some of that could not be read. Check the list of files.";
    }
    list(form);
    form.querySelector(".primary").focus();
  });
}

// The form's data. Throws an error, to be shown, for what the server would refuse only once it was sent.
export function chosenFiles(form) {
  const { mostMegabytes, mostFiles } = form.dataset;
  const size = [...chosen.values()].reduce((sum, file) => sum + file.size, 0);
  if (!chosen.size && !form.code.value.trim()) throw new Error("Choose some files, or paste your code.");
  if (size > mostMegabytes * 2 ** 20 || chosen.size > mostFiles) {
    throw new Error(`An upload can have at most ${mostMegabytes} MB and ${mostFiles} files. Send only your own code.`);
  }
  const body = new FormData();
  for (const [path, file] of chosen) body.append("files", file, path);
  body.append("code", form.code.value);
  return body;
}
