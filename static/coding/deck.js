// The coder's held clips, in order. Each is fetched whole, one after another; the first two are also decoded.

import { backOff, once, settings, sleep } from "./common.js";

const DECODE_WAIT_MS = 1500; // iPhones decode nothing before play() is called
const SILENCE_MS = 20_000;

// The same two elements serve throughout, since iPhones allow playback element by element.
const videos = [...document.querySelectorAll("#stage video")];

/** Call inside a click or key press, so that later clips may start without one. */
export function unlockVideos() {
  for (const video of videos) {
    video.play().catch(() => {});
    video.pause();
  }
}

class Clip {
  video = null;
  #address = null;
  #dropped = new AbortController();

  constructor({ number, attempt }, server, before) {
    this.number = number;
    this.attempt = attempt;
    this.fetched = Promise.resolve(before?.fetched).then(() => this.#fetch(server));
  }

  /** Sets `ready`, which resolves to why the clip cannot be played, or to nothing once it can. */
  decodeIn(video) {
    this.video = video;
    this.ready = this.fetched.then(async () => {
      const { signal } = this.#dropped;
      if (!this.#address || signal.aborted) return "load";
      video.src = this.#address;
      await Promise.race([once(video, "loadeddata", signal), once(video, "error", signal), sleep(DECODE_WAIT_MS)]);
      return video.error ? "decode" : undefined;
    });
  }

  drop() {
    this.#dropped.abort();
    this.video?.removeAttribute("src");
    this.video?.load();
    if (this.#address) URL.revokeObjectURL(this.#address);
  }

  /** A bad connection is waited out. Only the server's refusal is final. */
  async #fetch(server) {
    for (let tries = 0; !this.#dropped.signal.aborted; tries++) {
      const attempt = new AbortController();
      let timer;
      const stillAlive = () => {
        clearTimeout(timer);
        timer = setTimeout(() => attempt.abort(), SILENCE_MS);
      };
      this.#dropped.signal.onabort = () => attempt.abort();
      try {
        stillAlive();
        const response = await server.video(this.number, attempt.signal);
        if (response.status === 404) return;
        if (response.ok) return (this.#address = URL.createObjectURL(await readWhole(response, stillAlive)));
      } catch {
        // Tried again below.
      } finally {
        clearTimeout(timer);
      }
      if (!this.#dropped.signal.aborted) await backOff(tries);
    }
  }
}

async function readWhole(response, onProgress) {
  const reader = response.body.getReader();
  const parts = [];
  for (let part; !(part = await reader.read()).done; onProgress()) parts.push(part.value);
  return new Blob(parts, { type: "video/mp4" });
}

export class Deck {
  #clips = [];
  #current = null;
  #server;

  constructor(server) {
    this.#server = server;
    for (const video of videos) video.muted = !settings.sound;
    server.addEventListener("status", () => this.#follow(server.trials));
    this.#follow(server.trials);
  }

  /** The next clip, which stays until `finish` even if its hold expires: a late answer is still kept. */
  take() {
    return (this.#current = this.#clips[0]);
  }

  finish(clip) {
    this.#current = null;
    this.#keep(this.#clips.filter((other) => other !== clip));
  }

  #follow(trials) {
    const same = (a, b) => a.number === b.number && a.attempt === b.attempt;
    const clips = this.#clips.filter((clip) => clip === this.#current || trials.some((trial) => same(trial, clip)));
    for (const trial of trials) {
      if (!clips.some((clip) => same(trial, clip))) clips.push(new Clip(trial, this.#server, clips.at(-1)));
    }
    this.#keep(clips);
  }

  #keep(clips) {
    for (const clip of this.#clips) if (!clips.includes(clip)) clip.drop();
    this.#clips = clips;
    for (const video of videos) {
      if (!clips.some((clip) => clip.video === video)) clips.find((clip) => !clip.video)?.decodeIn(video);
    }
  }
}
