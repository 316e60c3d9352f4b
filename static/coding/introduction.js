// What comes between consent and the trials. The instructions come at every visit, and each other step once.

import * as answers from "./answers.js";
import { checkPlayback } from "./check.js";
import { byId, once, say, settings, tell } from "./common.js";
import { Deck, unlockVideos } from "./deck.js";
import { practiceLeft, practise } from "./practice.js";
import { pauseAt, show, showProgress } from "./screens.js";
import { tokenInAddress } from "./store.js";

async function askQuestions(server) {
  show("questions");
  const form = byId("questions").querySelector("form");
  const fields = [...form.querySelectorAll("[data-question]")];
  form.addEventListener("submit", (event) => event.preventDefault());
  for (;;) {
    await once(form, "submit");
    const given = Object.fromEntries(fields.map(({ dataset, value }) => [dataset.question, value]));
    const { detail } = await server.pass("questions", { answers: given });
    if (!detail) return;
    tell("questions-problem", detail);
  }
}

/** Resolves to the deck of the coder's trials. */
export async function introduce(server) {
  const { answered, total, label_order, steps_done } = server.status;
  const isDue = (step) => byId(step) && !steps_done.includes(step);
  const practice = answered ? [] : practiceLeft(steps_done);
  // Practice needs the stage's videos. Without it, the first trials load while the coder reads.
  const deck = practice.length ? null : new Deck(server);
  answers.arrange(label_order);
  if (answered) showProgress(answered, total, false);
  if (settings.invitation) tell("coming-back", say("return_anywhere"));
  else if (tokenInAddress()) tell("coming-back", say("return_by_bookmark"));

  if (isDue("questions")) await askQuestions(server);
  await pauseAt("instructions", unlockVideos);
  if (isDue("word_list")) {
    await pauseAt("word_list");
    await server.pass("word_list");
  }
  if (isDue("playback_check")) {
    const plays = await checkPlayback();
    await server.pass(plays ? "playback_check" : "playback_failed");
    if (!plays) await server.sync();
  }
  if (deck || server.status.state !== "coding") return deck ?? new Deck(server);
  await practise(server, practice);
  const loading = new Deck(server);
  await pauseAt("practised", unlockVideos);
  return loading;
}
