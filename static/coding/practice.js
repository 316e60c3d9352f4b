// Practice runs the real trial, against a stand-in for the server. Only the label is sent, to get the feedback.

import { byId, say, settings, tell } from "./common.js";
import { Deck, unlockVideos } from "./deck.js";
import { pauseAt, show } from "./screens.js";
import { Trial } from "./trial.js";

const textOf = (label) => [...byId("answers").elements.label].find(({ value }) => value === label).labels[0].lastChild;

export const practiceLeft = (stepsDone) =>
  Array.from({ length: settings.practice_count }, (_, index) => `practice:${index + 1}`).filter(
    (step) => !stepsDone.includes(step),
  );

const placeOf = (step) => Number(step.split(":")[1]);

/** Holds one practice clip, and keeps the event that ends it. */
class StandIn extends EventTarget {
  ending = null;

  constructor(server, step) {
    super();
    this.trials = [{ number: step, attempt: 0 }];
    this.video = (_, signal) => server.video(placeOf(step), signal, "practice");
  }

  view = async () => "granted";
  sync = async () => {};

  send(event) {
    if (event.kind !== "unplayed") this.ending = event;
  }
}

export async function practise(server, steps) {
  await pauseAt("practice", unlockVideos);
  for (const step of steps) {
    const standIn = new StandIn(server, step);
    tell("count", say("practice_count", { number: placeOf(step), total: settings.practice_count }));
    show("trial");
    while (!standIn.ending) {
      const deck = new Deck(standIn);
      await new Trial(deck.take(), standIn, deck).run();
    }
    const given = standIn.ending.label;
    if (!given) continue; // it did not play
    show("connecting");
    const { label, feedback } = await server.pass(step, { label: given });
    if (!label) continue; // the protocol changed meanwhile
    tell("feedback-title", say(given === label ? "practice_right" : "practice_wrong"));
    tell("given", textOf(given).textContent);
    tell("expected", textOf(label).textContent);
    tell("feedback-text", feedback);
    await pauseAt("feedback", unlockVideos);
  }
  tell("count", say("title"));
}
