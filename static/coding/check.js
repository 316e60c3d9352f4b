// The playback check: a generated clip whose squares and beeps the coder counts. It tests their device, not them.

import { byId, say, settings, tell } from "./common.js";
import { digitOf, isPlainPress } from "./keys.js";
import { show } from "./screens.js";

const WAIT_MS = 20_000;

/** Resolves to whether the coder counted rightly, or to false if they gave up. */
export function checkPlayback() {
  const section = byId("playback_check");
  const [video, form] = [section.querySelector("video"), section.querySelector("form")];
  const groups = [...form.querySelectorAll("fieldset")];
  const draw = () => 1 + Math.floor(Math.random() * form.elements.squares.length);
  const unanswered = () => groups.find((group) => !group.querySelector(":checked"));
  let [loaded, warned, timer] = [false, false, null];

  function setOpen(isOpen) {
    for (const group of groups) group.disabled = !isOpen;
    byId("check-send").classList.toggle("unready", !isOpen);
  }

  /** As in a trial, the clip is wholly loaded first. */
  async function load() {
    const [squares, beeps] = [draw(), settings.sound ? draw() : 0];
    Object.assign(section.dataset, { squares, beeps });
    form.reset();
    setOpen(false);
    const response = await fetch(`/api/coding/check/${squares}/${beeps}`, { signal: AbortSignal.timeout(WAIT_MS) });
    if (!response.ok) throw new Error(response.statusText);
    video.src = URL.createObjectURL(await response.blob());
  }
  const reload = () => (loaded = load().then(() => true, () => false));

  function stop(problem) {
    clearTimeout(timer);
    video.classList.remove("shown");
    byId("check-play").hidden = false;
    tell("check-problem", problem && say(problem));
    if (problem) reload();
    else setOpen(true);
    (problem ? byId("check-play") : groups[0]).focus();
  }

  byId("check-play").addEventListener("click", async () => {
    byId("check-play").hidden = true;
    if (!(await loaded) && !(await reload())) return stop("check_broken");
    video.classList.add("shown");
    timer = setTimeout(() => stop("check_broken"), WAIT_MS);
    video.play().catch(() => stop("check_broken"));
  });
  video.addEventListener("ended", () => stop());
  form.addEventListener("keydown", (event) => {
    const radio = isPlainPress(event) && event.target.closest("fieldset")?.querySelector(`[value="${digitOf(event)}"]`);
    if (!radio) return;
    radio.checked = true;
    (unanswered()?.querySelector("input") ?? byId("check-send")).focus();
  });
  reload();
  show("playback_check");

  return new Promise((resolve) => {
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      if (groups[0].disabled) return byId("check-play").focus();
      if (unanswered()) return unanswered().querySelector("input").focus();
      const isRight = [...new FormData(form)].every(([name, count]) => count === section.dataset[name]);
      if (!isRight) return stop("check_wrong");
      video.pause();
      resolve(true);
    });
    byId("give-up").addEventListener("click", () => {
      if (warned) return resolve(false);
      warned = true;
      tell("check-problem", say("check_last"));
    });
  });
}
