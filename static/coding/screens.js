// Which screen is up, and what the bar above it says.

import { byId, once, say, settings } from "./common.js";

const QUIET_MS = 1000; // an answer that is saved sooner is never mentioned

export function show(id) {
  if (!byId(id).hidden || !byId("unknown").hidden) return; // that screen is final
  for (const section of document.querySelectorAll("main > section")) section.hidden = section.id !== id;
  byId(id).querySelector("h1").focus();
}

/** Show a screen until its button, or Enter, is pressed. `onGesture` runs inside that event. */
export async function pauseAt(id, onGesture = null) {
  show(id);
  const button = byId(id).querySelector("[data-continue]");
  const over = new AbortController();
  const { signal } = over;
  document.addEventListener("keydown", (event) => event.key === "Enter" && !event.repeat && button.click(), { signal });
  button.addEventListener("click", onGesture, { signal });
  await once(button, "click");
  over.abort();
}

export function showProgress(done, total, onTrial) {
  const isCeiling = settings.quota && !settings.clips_per_coder; // others may take the rest
  const place = say(isCeiling ? "count_at_most" : "count", { number: Math.min(done + 1, total), total });
  byId("count").textContent = onTrial ? place : say("answered", { number: done });
  Object.assign(byId("progress"), { hidden: !onTrial, max: total, value: done });
}

export function reportSaving(server) {
  const sign = byId("unsaved");
  let [offline, refusal, timer] = [false, "", null];
  const update = () => {
    const count = server.unsaved;
    const unsaved = count && say(count === 1 ? "unsaved_one" : "unsaved_many", { number: count });
    sign.textContent = [unsaved, offline && say(server.isFull ? "server_full" : "reconnecting")].filter(Boolean).join(" · ") || refusal;
  };
  server.addEventListener("unsaved", ({ detail }) => {
    clearTimeout(timer);
    if (!detail) [refusal, timer] = ["", setTimeout(update, QUIET_MS)];
    else {
      offline = detail.offline;
      update();
    }
  });
  server.addEventListener("refused", ({ detail }) => (refusal = `${say("not_stored")} ${detail}`));
  server.addEventListener("unknown", () => show("unknown"));
  byId("discard").addEventListener("click", () => server.leave());
  addEventListener("beforeunload", (event) => server.unsaved && event.preventDefault());
}
