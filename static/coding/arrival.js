// From a link to a token: by consent, by a resume link, or from an earlier visit.

import { byId, once, say, settings, tell } from "./common.js";
import { pauseAt, show } from "./screens.js";
import { enter } from "./server.js";
import { savedToken } from "./store.js";

async function consent() {
  show("consent");
  byId("decline").addEventListener("click", () => show("declined"));
  while (!savedToken()) {
    await once(byId("agree"), "click");
    if (savedToken()) {
      location.reload(); // another tab joined meanwhile, perhaps under a newer protocol
      await once(window, "pagehide");
    }
    const { consent, version, identity } = settings;
    tell("join-problem", await enter("join", { consent, version, participant_id: identity }));
  }
}

async function resume() {
  for (;;) {
    await pauseAt("resume");
    const problem = await enter("resume", { secret: settings.resume });
    if (!problem) return history.replaceState(history.state, "", settings.home + location.hash);
    tell("resume-problem", problem);
  }
}

/** Resolves to whether there is a coder. If not, the page says why. */
export async function arrive() {
  if (location.hash === "#withdrawn") return show("withdrawn");
  if (settings.resume) await resume();
  if (savedToken()) return true;
  if (!settings.open) return show("closed");
  if (settings.problem) {
    tell("refusal", say(settings.problem));
    return show("refused");
  }
  await consent();
  return true;
}
