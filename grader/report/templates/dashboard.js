const table = document.getElementById("table");
const [search, show, shown] = ["search", "show", "shown"].map((id) => document.getElementById(id));
const rows = [...table.tBodies[0].rows];
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const texts = new Map(rows.map((row) => [row, plain([...row.cells].map((cell) => cell.textContent).join(" ") + " " + row.dataset.tags)]));
const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });

function filter() {
  const words = plain(search.value).split(/\s+/);
  for (const row of rows) {
    const tagged = !show.value || row.dataset.tags.split(" ").includes(show.value);
    row.hidden = !(tagged && words.every((word) => texts.get(row).includes(word)));
  }
  shown.value = `${rows.filter((row) => !row.hidden).length} of ${rows.length}`;
}

function sortBy(heading) {
  const direction = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
  const cells = rows.map((row) => row.cells[heading.cellIndex]);
  cells.sort((a, b) => direction * ("sort" in a.dataset ? a.dataset.sort - b.dataset.sort : collator.compare(a.textContent, b.textContent)));
  table.tBodies[0].replaceChildren();
  table.tBodies[0].append(...cells.map((cell) => cell.parentNode));
}

search.addEventListener("input", filter);
show.addEventListener("change", filter);
for (const heading of table.tHead.rows[0].cells) heading.addEventListener("click", () => sortBy(heading));
filter();
