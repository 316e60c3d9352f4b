// The subject's path: consent, instructions, one interval after another, and the end.

import { arrive } from "../coding/arrival.js";
import { byId, settings } from "../coding/common.js";
import { offerWithdrawal } from "../coding/ending.js";
import { pauseAt, reportSaving, show, showProgress } from "../coding/screens.js";
import { Server } from "../coding/server.js";
import { outbox } from "../coding/store.js";
import { Player } from "./player.js";
import { RatingForm } from "./ratings.js";

async function rate(server) {
  const [player, form] = [new Player(server), new RatingForm()];
  await pauseAt("instructions");
  for (let interval; (interval = await nextInterval(server)); ) {
    const { total } = server.status;
    showProgress(total - server.trials.length, total, true);
    form.clear();
    show("trial");
    byId("trial").dataset.number = interval.number;
    if (!(await player.play(interval))) continue;
    const answer = await form.ask();
    // Each has its own ticket, so that two tabs never overwrite each other's.
    const ticket = `${interval.number}:${Math.random()}`;
    server.send({ kind: "answer", trial: interval.number, ticket, version: settings.version, ...answer });
  }
  player.pause();
}

/** Resolves to nothing only once every answer is committed, or the round is closed. */
async function nextInterval(server) {
  if (!server.status || !server.trials.length) {
    show("connecting");
    await server.sync();
  }
  return server.trials[0];
}

if (await arrive()) {
  // Answers that waited under a link which was then replaced are still this subject's.
  for (const event of outbox.list()) outbox.add({ ...event, token: settings.invitation });
  const server = new Server();
  server.addEventListener("status", () => server.status.version !== settings.version && location.reload());
  reportSaving(server);
  offerWithdrawal(server);
  if (await nextInterval(server)) await rate(server);
  byId("count").textContent = settings.words.title;
  byId("progress").hidden = true;
  show(server.status.state);
}
