// The coder's path: coming in, the introduction, trials with breaks, and the end.

import { arrive } from "./arrival.js";
import { settings, sleep } from "./common.js";
import { unlockVideos } from "./deck.js";
import { offerWithdrawal, showEnding } from "./ending.js";
import { introduce } from "./introduction.js";
import { isPresent, keepHolds } from "./presence.js";
import { pauseAt, reportSaving, show, showProgress } from "./screens.js";
import { Server } from "./server.js";
import { Trial } from "./trial.js";

const ASK_AGAIN_MS = 2000;

let pause = null; // the screen, if any, that comes before the next clip

/** Resolves to false once every answer is acknowledged and no more clips will come. */
async function getsClips(server) {
  show("connecting");
  await server.sync();
  while (server.status.state === "wait") {
    show("wait");
    pause ??= "ready"; // they may have looked away
    await sleep(ASK_AGAIN_MS);
    if (isPresent()) await server.sync();
  }
  return server.status.state === "coding";
}

async function nextClip(server, deck) {
  while (!deck.take()) if (!(await getsClips(server))) return;
  return deck.take();
}

async function judge(server, deck) {
  pause = null;
  for (let clip; (clip = await nextClip(server, deck)); ) {
    const done = server.status.answered + server.unsaved;
    if (pause) {
      if (done) showProgress(done, server.status.total, false);
      await pauseAt(pause, unlockVideos);
      pause = null;
      continue;
    }
    showProgress(done, server.status.total, true);
    show("trial");
    const answered = await new Trial(clip, server, deck).run();
    if (answered && settings.break_every && (done + 1) % settings.break_every === 0) pause = "break";
  }
}

// A page that comes back from the browser's cache has already handed its viewing back.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

if (await arrive()) {
  const server = new Server();
  reportSaving(server);
  keepHolds(server);
  offerWithdrawal(server);
  if (await getsClips(server)) await judge(server, await introduce(server));
  showEnding(server.status);
}
