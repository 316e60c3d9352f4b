// One trial, from the fixation cross to the event that ends it.

import * as answers from "./answers.js";
import { byId, once, pageVisible, settings, sleep } from "./common.js";
import { unlockVideos } from "./deck.js";
import { isPlainPress, isReplayKey } from "./keys.js";
import { Playback } from "./playback.js";

const newTicket = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

/** Show one thing on the stage. The trial's `data-phase` names it. */
function cue(phase) {
  byId("trial").dataset.phase = phase;
  for (const element of document.querySelectorAll("[data-cue]")) element.hidden = element.dataset.cue !== phase;
}

async function press(phase, id) {
  cue(phase);
  byId(id).focus();
  await once(byId(id), "click");
}

export class Trial {
  #ticket = newTicket();
  #over = new AbortController();

  constructor(clip, server, deck) {
    Object.assign(this, { clip, server, deck });
  }

  /** Resolves to whether an answer was given. */
  async run() {
    answers.clear();
    byId("trial").dataset.number = this.clip.number;
    const ending = await this.#present();
    this.#over.abort();
    answers.clear();
    cue("");
    if (ending) this.#send(ending);
    this.deck.finish(this.clip);
    if (ending?.kind === "failure" && ending.reason !== "missed") await press("failed", "go-on");
    return ending?.kind === "answer";
  }

  #send(event) {
    this.server.send({ ...event, trial: this.clip.number, ticket: this.#ticket });
  }

  #failure(reason) {
    return { kind: "failure", reason, attempt: this.clip.attempt };
  }

  /** Resolves to the event that ends the trial, or to nothing if its hold was lost before it began. */
  async #present() {
    cue("loading");
    const fault = await this.clip.ready;
    if (fault) return this.#withoutVideo(fault);
    const { signal } = this.#over;
    const playback = new Playback(this.clip.video, signal);
    addEventListener("pagehide", () => playback.onset === null && this.#send({ kind: "unplayed" }), { signal });
    for (;;) {
      const viewing = await this.#fixate();
      if (viewing !== "granted") return viewing === "spent" ? this.#fromMemory() : undefined;
      const answered = this.#answerTo(playback);
      const broken = playback.broken.then((reason) => this.#failure(reason));
      const refused = playback.play().then((started) => (started ? answered : null));
      const ending = await Promise.race([refused, broken]);
      if (ending) return ending;
      await this.#askForGesture();
    }
  }

  /** The server records the viewing while the cross is up. */
  async #fixate() {
    await pageVisible();
    cue(settings.fixation_ms ? "fixation" : "loading");
    const viewing = this.server.view(this.clip.number, this.#ticket);
    if (settings.fixation_ms) await sleep(settings.fixation_ms);
    const verdict = await viewing;
    await pageVisible();
    return verdict;
  }

  /** The browser refused to play. The viewing goes back, so that a reload at the button loses nothing. */
  async #askForGesture() {
    this.#send({ kind: "unplayed" });
    this.#ticket = newTicket();
    byId("play").addEventListener("click", unlockVideos, { once: true });
    await press("play", "play");
  }

  #answerTo(playback) {
    return (this.answered ??= (async () => {
      this.#followOnStage(playback);
      await once(playback, settings.early_answers ? "shown" : "ended");
      const { choices, moments } = await answers.open();
      return { kind: "answer", ...choices, ...playback.timing(moments) };
    })());
  }

  #followOnStage(playback) {
    const { signal } = this.#over;
    playback.addEventListener("shown", () => cue("playing"));
    playback.addEventListener("ended", () => cue("ended"));
    if (settings.play_once) return;
    const replay = () => byId("trial").dataset.phase === "ended" && playback.play();
    const onKey = (event) =>
      isPlainPress(event) && isReplayKey(event) && !event.target.matches("[type=text]") && replay();
    byId("replay").addEventListener("click", replay, { signal });
    document.addEventListener("keydown", onKey, { signal });
  }

  /** The server withholds the video of a hold that is lost or spent. Otherwise the clip is at fault. */
  async #withoutVideo(fault) {
    await this.server.sync();
    const held = this.server.trials.find(({ number }) => number === this.clip.number);
    if (!held) return;
    if (held.viewed && settings.play_once) return this.#fromMemory();
    // The hold may have lapsed and come back since the refusal, so one fresh try comes first.
    if (fault === "load" && !Trial.#refetched.has(held.number)) {
      Trial.#refetched.add(held.number);
      return;
    }
    return this.#failure(fault);
  }

  static #refetched = new Set();

  #fromMemory() {
    cue("spent");
    return Promise.race([
      answers.open().then(({ choices }) => ({ kind: "answer", ...choices })),
      once(byId("missed"), "click", this.#over.signal).then(() => this.#failure("missed")),
    ]);
  }
}
