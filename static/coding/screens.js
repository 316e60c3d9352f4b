// Which screen is up, and what the bar above it says.

import { byId, once, settings } from "./common.js";

const QUIET_MS = 1000; // an answer that is saved sooner is never mentioned

export function show(id) {
  if (!byId(id).hidden) return;
  for (const section of document.querySelectorAll("main > section")) section.hidden = section.id !== id;
  byId(id).querySelector("h1").focus();
}

/** Show a screen until its button, or Enter, is pressed. `onGesture` runs inside that event. */
export async function pauseAt(id, onGesture) {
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
  const outOf = `of ${isCeiling ? "at most " : ""}${total}`;
  byId("count").textContent = onTrial ? `Clip ${Math.min(done + 1, total)} ${outOf}` : `${done} answered`;
  Object.assign(byId("progress"), { hidden: !onTrial, max: total, value: done });
}

export function reportSaving(server) {
  const sign = byId("unsaved");
  let [offline, refusal, timer] = [false, "", null];
  const update = () => {
    const count = server.unsaved;
    const unsaved = count && `${count} ${count === 1 ? "answer" : "answers"} not saved yet`;
    sign.textContent = [unsaved, offline && "Reconnecting…"].filter(Boolean).join(" · ") || refusal;
  };
  server.addEventListener("unsaved", ({ detail }) => {
    clearTimeout(timer);
    if (!detail) [refusal, timer] = ["", setTimeout(update, QUIET_MS)];
    else {
      offline = detail.offline;
      update();
    }
  });
  server.addEventListener("refused", ({ detail }) => (refusal = `An answer was not stored. ${detail}`));
  addEventListener("beforeunload", (event) => server.unsaved && event.preventDefault());
}
