// Keep a page current. A part with data-live="SECONDS" is fetched again that often, and replaced if it has changed.
const FORMAT = new Intl.DateTimeFormat(undefined, {
  weekday: "short", day: "numeric", month: "short", year: "numeric", hour: "numeric", minute: "2-digit", timeZoneName: "short",
});

export function showLocalTimes(page) {
  for (const time of page.querySelectorAll("time")) time.textContent = FORMAT.format(new Date(time.dateTime));
}

const liveParts = () => [...document.querySelectorAll("[data-live]:not([data-live=''])")];
const shown = new Map(); // By id, each part as it came, before the reader opened anything in it.

export function keepLive() {
  for (const part of liveParts()) shown.set(part.id, shown.get(part.id) ?? part.innerHTML);
  if (!liveParts().length) return;
  const seconds = Math.min(...liveParts().map((part) => Number(part.dataset.live)));
  setTimeout(async () => {
    if (!document.hidden) await refresh().catch(() => {}); // The server may be restarting.
    keepLive();
  }, seconds * 1000);
}

async function refresh() {
  const response = await fetch(location.href);
  if (response.status === 401) location.reload();
  if (!response.ok) return;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  showLocalTimes(page);
  for (const part of liveParts()) {
    const fresh = page.getElementById(part.id);
    if (!fresh) return location.reload(); // It has become another page, as when the feedback is ready.
    part.dataset.live = fresh.dataset.live;
    if (fresh.innerHTML === shown.get(part.id)) continue;
    shown.set(part.id, fresh.innerHTML);
    part.replaceChildren(...fresh.childNodes);
    part.dispatchEvent(new Event("changed"));
  }
}
