// Plays one trial's clip and keeps its clock, which starts at the first frame shown.

import { byId, once } from "./common.js";

const STALL_LIMIT_S = 6;
const STALLED_MS = 100; // a busy browser reports waits that are over before the next frame is due
// Dropped frames move neither end of the clock. They matter once the coder misses a real part of the clip.
const DROPPED_SHARE = 0.1;
const DROPPED_S = 0.25;
const LATE_START_S = 0.1;
const CLOCK_JUMP_MS = 1000;
const REFRESH_MS = 17;
const HAS_FRAME_CLOCK = "requestVideoFrameCallback" in HTMLVideoElement.prototype;

// Asked for within a video frame's callback, the first animation frame is still the current one.
const nextRefresh = () => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));

/**
 * When the frame being drawn reaches the screen, which on a busy machine is a later refresh. Browsers that tell this
 * do so only for text and images, so the frame gets a dot in the stage's own colour.
 */
function presented() {
  return new Promise((resolve) => {
    if (!PerformanceObserver.supportedEntryTypes.includes("element")) return;
    const dot = Object.assign(document.createElement("i"), { className: "witness", textContent: ".", ariaHidden: "true" });
    dot.setAttribute("elementtiming", "onset");
    new PerformanceObserver((entries, observer) => {
      observer.disconnect();
      dot.remove();
      resolve(entries.getEntries()[0].renderTime);
    }).observe({ type: "element" });
    byId("stage").append(dot);
  });
}

/** Fires `shown` when the picture appears and `ended` when it goes. `broken` resolves to why playback failed. */
export class Playback extends EventTarget {
  onset = null;
  #video;
  #signal;
  #fail;
  #running = false;
  #onScreen;
  #end = null;
  #plays = 0;
  #missedS = 0; // how far the clip had run when it was first uncovered
  #stalls = 0;
  #stalledMs = 0;
  #stalledAt = null;
  #hiddenMs = 0;
  #hiddenAt = null;
  #covered = false;
  #clockOffset;
  #frames = null;

  constructor(video, signal) {
    super();
    this.#video = video;
    this.#signal = signal;
    this.broken = new Promise((resolve) => (this.#fail = resolve));
    video.addEventListener("error", () => this.#fail("decode"), { signal });
    video.addEventListener("ended", (event) => this.#onEnded(event), { signal });
    video.addEventListener("waiting", (event) => this.#onWaiting(event), { signal });
    for (const type of ["playing", "ended"]) {
      video.addEventListener(type, ({ timeStamp }) => this.#endStall(timeStamp), { signal });
    }
    document.addEventListener("visibilitychange", (event) => this.#onVisibility(event), { signal });
    byId("withdrawal").addEventListener("close", () => (this.#covered = this.onset !== null), { signal });
    signal.addEventListener("abort", () => video.classList.remove("shown"));
    this.#watchForStall();
  }

  /** Resolves to false if the browser refuses to start. Nothing was shown then. */
  async play() {
    const video = this.#video;
    if (this.#running) return true;
    this.#running = true;
    video.currentTime = 0; // presents the first frame anew: without it the frame clock starts at the second
    const request = HAS_FRAME_CLOCK && video.requestVideoFrameCallback((_, frame) => this.#show(frame));
    try {
      await video.play();
      if (!HAS_FRAME_CLOCK) this.#show();
    } catch (error) {
      if (error.name === "NotAllowedError") {
        if (HAS_FRAME_CLOCK) video.cancelVideoFrameCallback(request);
        return (this.#running = false);
      }
      if (error.name !== "AbortError") this.#fail("decode");
    }
    return true;
  }

  /** `moments` are event timestamps by name. They come back as milliseconds from the first frame. */
  timing(moments) {
    this.#endStall(performance.now());
    const times = Object.entries({ ...moments, clip_end_ms: this.#end })
      .filter(([, moment]) => moment !== null)
      .map(([name, moment]) => [name, Math.round((moment - this.onset) * 10) / 10]);
    const { dropped, share, playedS } = this.#frames ?? this.#quality();
    const doubts = {
      hidden: this.#hiddenMs > 0 || this.#covered,
      stalled: this.#stalledMs > STALLED_MS,
      dropped_frames: share > DROPPED_SHARE && share * playedS > DROPPED_S,
      late_start: this.#missedS > LATE_START_S,
      no_frame_clock: !HAS_FRAME_CLOCK,
      clock_jump: Math.abs(Date.now() - performance.now() - this.#clockOffset) > CLOCK_JUMP_MS, // as after sleep
    };
    return {
      ...Object.fromEntries(times),
      hidden_ms: Math.round(this.#hiddenMs),
      replays: this.#plays - 1,
      stalls: this.#stalls,
      dropped_frames: dropped,
      flags: Object.keys(doubts).filter((name) => doubts[name]),
    };
  }

  /** Rewinding also makes a video wait, but that is no stall. */
  #onWaiting({ timeStamp }) {
    if (!this.#video.classList.contains("shown") || this.#video.currentTime === 0) return;
    this.#stalls++;
    this.#stalledAt ??= timeStamp;
  }

  #endStall(moment) {
    this.#stalledMs += moment - (this.#stalledAt ?? moment);
    this.#stalledAt = null;
  }

  #quality() {
    const { droppedVideoFrames: dropped, totalVideoFrames: total } = this.#video.getVideoPlaybackQuality();
    return { dropped, share: dropped / Math.max(total, 1), playedS: this.#video.currentTime };
  }

  #show(frame) {
    if (this.#signal.aborted || !this.#running) return;
    this.#video.classList.add("shown");
    this.#plays++;
    if (this.onset === null) {
      // The picture is uncovered only now, so it reaches the screen with the next refresh and no earlier.
      const uncovered = performance.now();
      this.onset = Math.max(frame?.expectedDisplayTime ?? 0, uncovered);
      nextRefresh().then((time) => (this.onset = Math.max(this.onset, Math.min(time, uncovered + REFRESH_MS))));
      presented().then((time) => (this.onset = Math.max(this.onset, time)));
      this.#missedS = this.#video.currentTime;
      this.#clockOffset = Date.now() - performance.now();
    }
    // Redrawing the form now could make the picture miss its refresh.
    this.#onScreen = nextRefresh();
    this.#announce("shown");
  }

  async #announce(name) {
    await this.#onScreen;
    if (!this.#signal.aborted) this.dispatchEvent(new Event(name));
  }

  #onEnded({ timeStamp }) {
    if (this.onset === null) return this.#fail("stall");
    this.#running = false;
    this.#end ??= timeStamp;
    this.#frames ??= this.#quality();
    this.#video.classList.remove("shown");
    this.#announce("ended");
  }

  /** A hidden clip is paused, so that none of it is missed. */
  #onVisibility({ timeStamp }) {
    if (document.hidden) {
      this.#hiddenAt = timeStamp;
      return this.#video.pause();
    }
    if (this.onset !== null) this.#hiddenMs += Math.max(timeStamp - (this.#hiddenAt ?? timeStamp), 1);
    if (this.#running) this.#video.play().catch(() => {});
  }

  async #watchForStall() {
    let [position, seconds] = [null, 0];
    const timer = setInterval(() => {
      const stuck = this.#running && !document.hidden && this.#video.currentTime === position;
      [position, seconds] = [this.#video.currentTime, stuck ? seconds + 1 : 0];
      if (seconds >= STALL_LIMIT_S) this.#fail("stall");
    }, 1000);
    await once(this.#signal, "abort");
    clearInterval(timer);
  }
}
