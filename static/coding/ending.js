// The ways out: the last screen with its code or redirect, and withdrawal.

import { byId, say, tell } from "./common.js";
import { show, showProgress } from "./screens.js";

const REDIRECT_AFTER_MS = 3000;
const READING_MS_PER_CHARACTER = 50;

export function showEnding({ state, answered, total, hand_back: { code, url } }) {
  const screen = byId(state === "done" && !answered ? "full" : state);
  if (answered) showProgress(answered, total, false);
  byId("withdraw").hidden = state === "moved";
  screen.append(byId("hand-back"));
  byId("hand-back").hidden = !code && !url;
  byId("code-box").hidden = !code;
  byId("code").textContent = code;
  Object.assign(byId("return"), { hidden: !url, href: url });
  show(screen.id);
  if (url && screen.id === "done") redirectUnlessBusy(url, screen.innerText.length);
}

/** Someone who only waits still gets their credit. Someone who copies the code or withdraws is left in peace. */
function redirectUnlessBusy(url, characters) {
  const leave = () => byId("withdrawal").open || location.assign(url);
  const timer = setTimeout(leave, REDIRECT_AFTER_MS + characters * READING_MS_PER_CHARACTER);
  byId("code").addEventListener("pointerdown", () => clearTimeout(timer));
  addEventListener("keydown", ({ key }) => ["Tab", "Escape"].includes(key) && clearTimeout(timer), { capture: true });
}

export function offerWithdrawal(server) {
  const [button, dialog] = [byId("withdraw"), byId("withdrawal")];
  button.hidden = false;
  // Keys that are pressed here must not answer the trial behind.
  dialog.addEventListener("keydown", (event) => event.stopPropagation());
  button.addEventListener("keydown", (event) => event.key === "Enter" && event.stopPropagation());
  button.addEventListener("click", () => dialog.showModal());
  byId("stay").addEventListener("click", () => dialog.close());
  // Focus would go back to the button, where the Enter that is meant for the trial would ask again.
  dialog.addEventListener("close", () => document.querySelector("main > section:not([hidden]) h1").focus());
  byId("erase").addEventListener("click", async () => {
    tell("withdraw-problem", "");
    await server.withdraw();
    tell("withdraw-problem", say("unreachable"));
  });
}
