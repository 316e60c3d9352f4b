// Plays the recording, knows which frame is on screen, and keeps the second video in step.

import { clamp } from "./frames.js";

const IN_STEP_S = 0.25; // nearer than this, the second video catches up by its speed, since a seek would stall it

export class Player {
  frame = 0;
  loop = null; // [first, last] frames

  constructor(video, screen, offset, frames, onChange) {
    Object.assign(this, { video, screen, offset, frames, onChange });
    const shown = (_, { mediaTime }) => {
      video.requestVideoFrameCallback(shown);
      if (!this.playing || video.seeking) return;
      this.frame = Math.min(frames.nearest(mediaTime), frames.count - 1);
      if (this.loop && this.frame >= this.loop[1]) this.seek(this.loop[0]);
      else this.#changed();
    };
    video.requestVideoFrameCallback(shown);
    // Pausing can leave the picture a frame on, so go back to the one that was counted.
    video.addEventListener("pause", () => this.playing || this.seek(video.ended ? frames.count - 1 : this.frame));
    video.addEventListener("ended", () => this.loop && this.play());
    screen?.addEventListener("loadedmetadata", () => this.#follow());
    this.#follow();
  }

  get playing() {
    return !this.video.paused;
  }

  get time() {
    return this.frames.start(this.frame);
  }

  seek(frame) {
    this.frame = clamp(frame, 0, this.frames.count - 1);
    // A frame's very start may round to the frame before it.
    this.video.currentTime = this.frames.middle(this.frame);
    this.#changed();
  }

  show(frame) {
    this.video.pause();
    this.seek(frame);
  }

  play() {
    const [first, last] = this.loop ?? [0, this.frames.count - 1];
    if (this.frame < first || this.frame >= last) this.seek(first);
    start(this.video);
    this.#changed();
  }

  toggle() {
    if (this.playing) this.show(this.frame);
    else this.play();
  }

  #changed() {
    this.#follow();
    this.onChange();
  }

  #follow() {
    const { video, screen } = this;
    if (!screen?.readyState) return;
    const wanted = this.frames.middle(this.frame) + this.offset;
    const within = wanted >= 0 && wanted < screen.duration;
    const behind = clamp(wanted, 0, screen.duration) - screen.currentTime;
    screen.classList.toggle("outside", !within);
    if (this.playing && within) {
      if (Math.abs(behind) < IN_STEP_S * video.playbackRate) screen.playbackRate = video.playbackRate + behind;
      else if (!screen.seeking) screen.currentTime = wanted;
      if (screen.paused) start(screen);
    } else {
      screen.pause();
      if (Math.abs(behind) > 1e-3) screen.currentTime += behind;
    }
  }
}

// A pause that comes before playback has begun rejects the promise, and is no fault.
const start = (video) => video.play().catch(() => {});
