// Streams one interval of a recording and stops at its end, with the screen capture in step.

import { backOff, byId } from "../coding/common.js";
import { isPlainPress, isReplayKey } from "../coding/keys.js";

const TICK_MS = 15;
const DRIFT_S = 0.15;
const FRESH_MS = 240_000; // a signed address lasts this long, and then for the longest interval
const STOP_BEFORE_S = 0.02; // so that the picture left standing is this interval's

const clock = (seconds) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

export class Player {
  #face = byId("face");
  #screen = byId("screen");
  #server;
  #interval = null;
  #finish = null;
  #loaded = {};
  #statusAt = Date.now();
  #failures = 0;
  #recovering = false;

  constructor(server) {
    this.#server = server;
    server.addEventListener("status", () => (this.#statusAt = Date.now()));
    server.addEventListener("unknown", () => this.pause());
    this.#face.addEventListener("playing", () => (byId("stuck").hidden = true));
    setInterval(() => this.#tick(), TICK_MS);
    for (const video of [this.#face, this.#screen]) video.addEventListener("error", () => this.#recover());
    // A button that kept the focus would take the Enter that is meant for the ratings.
    const onPress = (id, act) =>
      byId(id).addEventListener("click", ({ detail }) => {
        act();
        if (detail) byId("trial").querySelector("h1").focus();
      });
    onPress("toggle", () => (this.#face.paused ? this.#resume() : this.pause()));
    onPress("replay", () => this.#start());
    document.addEventListener("visibilitychange", () => document.hidden && this.pause());
    byId("withdraw").addEventListener("click", () => this.pause());
    document.addEventListener("keydown", (event) => {
      if (byId("trial").hidden || event.target.id === "note" || !isPlainPress(event)) return;
      if (isReplayKey(event)) this.#start();
    });
  }

  /** Resolves to true once the interval has played to its end, or to false if it can no longer be shown. */
  play(interval) {
    this.#interval = interval;
    byId("span").textContent = `${clock(interval.begin_s)} to ${clock(Math.ceil(interval.end_s))}`;
    return new Promise((resolve) => {
      this.#finish = resolve;
      this.#start();
    });
  }

  pause() {
    this.#face.pause();
    this.#screen.pause();
  }

  get #atEnd() {
    return this.#face.ended || this.#face.currentTime >= this.#interval.end_s - STOP_BEFORE_S;
  }

  #start(from = this.#interval.begin_s) {
    const { recording } = this.#interval;
    const addresses = this.#server.status.recordings[recording];
    if (!addresses) return this.#finish(false);
    if (this.#loaded.recording !== recording || Date.now() - this.#loaded.at > FRESH_MS) {
      this.#loaded = { recording, at: this.#statusAt, offset: addresses.screen_offset_s };
      this.#face.src = addresses.video;
      this.#screen.hidden = !addresses.screen;
      this.#screen.classList.remove("absent");
      if (addresses.screen) this.#screen.src = addresses.screen;
    }
    this.#face.currentTime = from;
    this.#resume();
  }

  #resume() {
    // A browser that refuses leaves it paused, and the button then offers to play.
    if (!document.hidden) this.#face.play().catch(() => {});
  }

  /** An address that ran out and a lost connection look the same: get a new one, and go on from the same place. */
  async #recover() {
    if (this.#recovering) return;
    this.#recovering = true;
    this.pause();
    const [interval, time] = [this.#interval, this.#face.currentTime];
    const watching = !this.#atEnd;
    byId("stuck").hidden = !watching || !this.#failures;
    await backOff(this.#failures++);
    await this.#server.sync();
    this.#loaded = {};
    this.#recovering = false;
    if (interval !== this.#interval) this.#start();
    else if (watching) this.#start(Math.max(time, interval.begin_s));
  }

  #tick() {
    if (!this.#interval) return;
    const face = this.#face;
    const { begin_s, end_s } = this.#interval;
    const ready = !face.seeking && face.readyState >= face.HAVE_CURRENT_DATA;
    if (ready && this.#atEnd) {
      face.pause();
      this.#failures = 0;
      this.#finish(true);
    }
    byId("played").value = this.#atEnd ? 1 : Math.max((face.currentTime - begin_s) / (end_s - begin_s), 0);
    const toggle = byId("toggle");
    const word = face.paused ? "Play" : "Pause";
    if (toggle.textContent !== word) toggle.textContent = word;
    toggle.disabled = ready && this.#atEnd;
    this.#follow(ready && !face.paused && face.readyState >= face.HAVE_FUTURE_DATA);
  }

  #follow(running) {
    const screen = this.#screen;
    if (screen.hidden || !screen.readyState) return;
    const time = this.#face.currentTime + this.#loaded.offset;
    const present = time >= 0 && time < screen.duration;
    screen.classList.toggle("absent", !present);
    if (!running || !present || screen.ended) screen.pause();
    else if (screen.paused) screen.play().catch(() => {});
    const drift = Math.abs(screen.currentTime - time);
    if (present && !screen.seeking && drift > (running ? DRIFT_S * 4 : DRIFT_S / 4)) screen.currentTime = time;
    // Small drifts are made up by speed, since a seek takes time and would only cause the next one.
    const rate = drift < DRIFT_S / 2 ? 1 : screen.currentTime < time ? 1.25 : 0.8;
    if (screen.playbackRate !== rate) screen.playbackRate = rate;
  }
}
