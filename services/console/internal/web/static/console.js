// Every page works without this. It adds local times, the overview's refresh, and quiet double clicks.

const refreshInterval = 3000;

function showLocalTimes(root) {
  // Swedish writes dates as ISO 8601 does, which reads the same in both languages.
  const local = (stamp) => new Date(stamp).toLocaleString("sv-SE");
  for (const time of root.querySelectorAll("time")) {
    time.title = time.textContent;
    time.textContent = local(time.dateTime);
  }
  for (const tick of root.querySelectorAll("[data-clock]")) {
    tick.textContent = local(tick.dataset.clock).slice(11, 16);
  }
}

async function refresh() {
  const live = document.getElementById("live");
  if (!document.hidden && !live.querySelector(":focus-visible")) {
    let fresh;
    try {
      const response = await fetch(location.href, { signal: AbortSignal.timeout(10000) });
      if (response.status === 401) return location.reload();
      fresh = new DOMParser().parseFromString(await response.text(), "text/html").getElementById("live");
    } catch {
      // The badge says so, and the next round tries again.
    }
    document.querySelector(".pulse").classList.toggle("stale", !fresh);
    if (fresh) {
      showLocalTimes(fresh);
      live.replaceWith(fresh);
    }
  }
  setTimeout(refresh, refreshInterval);
}

document.addEventListener("submit", (event) => {
  if (event.target.method !== "post") return;
  if (event.target.ariaBusy) event.preventDefault();
  event.target.ariaBusy = "true";
});
window.addEventListener("pageshow", () => {
  for (const form of document.forms) form.ariaBusy = null;
});

showLocalTimes(document);
if (document.getElementById("live")) setTimeout(refresh, refreshInterval);
