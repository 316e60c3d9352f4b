// The coder's path: consent, instructions, trials with breaks, and the end.

import * as answers from "./answers.js";
import { byId, once, settings, sleep } from "./common.js";
import { Deck } from "./deck.js";
import { isPresent, keepHolds } from "./presence.js";
import { pauseAt, reportSaving, show, showProgress } from "./screens.js";
import { Server, join } from "./server.js";
import { savedToken, tokenInAddress } from "./store.js";
import { Trial } from "./trial.js";

const ASK_AGAIN_MS = 2000;

let pause = "instructions"; // the screen, if any, that comes before the next clip

async function consent() {
  show("consent");
  byId("decline").addEventListener("click", () => show("declined"));
  while (!savedToken()) {
    await once(byId("agree"), "click");
    const problem = savedToken() ? "" : await join(); // another tab may have joined meanwhile
    Object.assign(byId("join-problem"), { hidden: !problem, textContent: problem ?? "" });
  }
}

/** Resolves to the next clip, or to nothing once every answer is acknowledged and no more will come. */
async function nextClip(server, deck) {
  while (!deck.take()) {
    show("connecting");
    await server.sync();
    while (server.status.state === "wait") {
      show("wait");
      pause ??= "ready"; // they may have looked away
      await sleep(ASK_AGAIN_MS);
      if (isPresent()) await server.sync();
    }
    if (server.status.state !== "coding") return;
  }
  return deck.take();
}

async function code() {
  const server = new Server();
  const deck = new Deck(server);
  reportSaving(server);
  keepHolds(server);
  byId("return-here").hidden = Boolean(tokenInAddress());
  byId("return-by-bookmark").hidden = !tokenInAddress();

  for (let clip; (clip = await nextClip(server, deck)); ) {
    const done = server.status.answered + server.unsaved;
    if (pause) {
      if (pause === "instructions") answers.arrange(server.status.label_order);
      if (done) showProgress(done, server.status.total, false);
      await pauseAt(pause, () => deck.unlock());
      pause = null;
      continue;
    }
    showProgress(done, server.status.total, true);
    show("trial");
    const answered = await new Trial(clip, server, deck).run();
    if (answered && settings.break_every && (done + 1) % settings.break_every === 0) pause = "break";
  }
  const { state, answered, total } = server.status;
  showProgress(answered, total, false);
  show(state === "done" && !answered ? "full" : state);
}

// A page that comes back from the browser's cache has already handed its viewing back.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

if (savedToken() || settings.open) {
  if (!savedToken()) await consent();
  await code();
} else show("closed");
