// A recording's frames, by their own start times: nothing here assumes a steady rate.

const ROUNDING_S = 1e-6;

export class Frames {
  static async load(url, duration) {
    const response = await fetch(url);
    if (!response.ok || response.redirected) throw new Error("The recording’s frame times could not be loaded.");
    return new Frames(new Float64Array(await response.arrayBuffer()), duration);
  }

  constructor(starts, duration) {
    Object.assign(this, { starts, duration, count: starts.length });
  }

  // When a frame starts. One past the last frame is the recording's end.
  start(frame) {
    return this.starts[frame] ?? this.duration;
  }

  middle(frame) {
    return (this.start(frame) + this.start(frame + 1)) / 2;
  }

  // The first frame that starts at or after a time.
  from(time) {
    let [low, high] = [0, this.count];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.starts[middle] < time - ROUNDING_S) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  // The frame on screen at a time.
  at(time) {
    return Math.max(0, this.from(time + 2 * ROUNDING_S) - 1);
  }

  // The frame whose start is nearest, or `count` for the recording's end.
  nearest(time) {
    const frame = this.at(time);
    return time > this.middle(frame) ? frame + 1 : frame;
  }

  // A segment's first and last frames, and the times that hold exactly those.
  held({ begin_s, end_s }) {
    return [this.from(begin_s), this.from(end_s) - 1];
  }

  holding(first, last) {
    return { begin_s: this.start(first), end_s: this.start(last + 1) };
  }
}

export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

export function clock(time, decimals = 3) {
  const whole = new Date(Math.round(time * 1000)).toISOString();
  return whole.slice(11, decimals ? 20 + decimals : 19).replace(/^00:|^0/, "");
}
