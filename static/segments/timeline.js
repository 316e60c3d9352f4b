// A canvas that shows a window of the recording: ruler, thumbnails, lanes of segments, and an overview of the whole.

import { clamp, clock } from "./frames.js";

const RULER = 22;
const FILM = 48;
const LANE = 38;
const OVERVIEW = 14;
const NARROWEST_S = 0.5;
const TICKS_S = [0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200];
const COLOURS = ["sunken", "line", "line-strong", "text", "muted", "accent", "accent-soft", "on-accent", "warn", "warn-soft", "bad"];

export class Timeline {
  #sheets = new Map();
  #asked = false;

  // `scene()` gives {lanes: [{name, segments, ghosts}], time, isChosen(segment), marked}.
  constructor(canvas, frames, thumbnails, scene) {
    Object.assign(this, { canvas, frames, thumbnails, scene, begin: 0, span: frames.duration });
    this.pen = canvas.getContext("2d");
    this.#readColours();
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.#readColours());
    new ResizeObserver(() => this.redraw()).observe(canvas);
  }

  x(time) {
    return ((time - this.begin) / this.span) * this.width;
  }

  // What lies under a pointer.
  place({ clientX, clientY }) {
    const box = this.canvas.getBoundingClientRect();
    const [x, y] = [clientX - box.left, clientY - box.top];
    const lane = this.scene().lanes[Math.floor((y - RULER - FILM) / LANE)];
    return { x, time: this.begin + (x / box.width) * this.span, lane, inOverview: y > box.height - OVERVIEW };
  }

  view(begin, span = this.span) {
    this.span = span;
    this.begin = clamp(begin, 0, this.frames.duration - span);
    this.redraw();
  }

  zoom(factor, around) {
    const span = Math.min(Math.max(this.span / factor, NARROWEST_S), this.frames.duration);
    this.view(around - ((around - this.begin) * span) / this.span, span);
  }

  reveal(time) {
    if (time < this.begin || time > this.begin + this.span) this.view(time - this.span / 10);
  }

  redraw() {
    if (this.#asked) return;
    this.#asked = true;
    requestAnimationFrame(() => {
      this.#asked = false;
      this.draw();
    });
  }

  draw() {
    const { canvas, pen } = this;
    const scene = this.scene();
    const bottom = RULER + FILM + LANE * scene.lanes.length;
    canvas.style.height = `${bottom + OVERVIEW}px`;
    this.width = canvas.clientWidth;
    const size = [this.width, bottom + OVERVIEW].map((length) => Math.round(length * devicePixelRatio));
    if (canvas.width !== size[0] || canvas.height !== size[1]) [canvas.width, canvas.height] = size;
    pen.reset();
    pen.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(pen, { font: "11px Inter, system-ui, sans-serif", textBaseline: "middle" });
    this.#ruler();
    this.#film();
    scene.lanes.forEach((lane, number) => this.#lane(lane, RULER + FILM + number * LANE, scene.isChosen));
    if (scene.marked) this.#shade(scene.marked, "warn", bottom);
    const frame = this.frames.at(scene.time);
    this.#shade(this.frames.holding(frame, frame), "bad", bottom);
    this.#overview(scene, bottom);
  }

  // A canvas cannot read light-dark(), so let the browser resolve each colour.
  #readColours() {
    const resolved = (name) => {
      this.canvas.style.color = `var(--${name})`;
      return [name, getComputedStyle(this.canvas).color];
    };
    this.colours = Object.fromEntries(COLOURS.map(resolved));
    this.redraw();
  }

  #box(colour, ...area) {
    this.pen.fillStyle = this.colours[colour];
    this.pen.fillRect(...area);
  }

  #text(colour, text, x, y, room) {
    const { pen } = this;
    const share = room / pen.measureText(text).width;
    pen.fillStyle = this.colours[colour];
    pen.fillText(share < 1 ? `${text.slice(0, Math.max(1, text.length * share - 1))}…` : text, x, y, room);
  }

  #shade({ begin_s, end_s }, colour, height) {
    const left = this.x(begin_s);
    this.pen.globalAlpha = 0.2;
    this.#box(colour, left, 0, this.x(end_s) - left, height);
    this.pen.globalAlpha = 1;
    this.#box(colour, left - 0.5, 0, 2, height);
  }

  #ruler() {
    const { frames, begin, span, width } = this;
    const step = TICKS_S.find((seconds) => (seconds / span) * width >= 70) ?? TICKS_S.at(-1);
    for (let tick = Math.floor(begin / step); tick * step < begin + span; tick++) {
      const x = Math.round(this.x(tick * step));
      this.#box("line-strong", x, 5, 1, RULER - 5);
      this.#text("muted", clock(tick * step, step < 1 ? 1 : 0), x + 5, 11, 64);
    }
    const [first, last] = [frames.at(begin), frames.at(begin + span)];
    if (last - first > width / 6) return;
    for (let frame = first; frame <= last; frame++) this.#box("line-strong", Math.round(this.x(frames.start(frame))), RULER - 4, 1, 4);
  }

  #film() {
    const { sheets, every_s, width, height, columns, rows } = this.thumbnails;
    this.#box("sunken", 0, RULER, this.width, FILM);
    if (!sheets.length) return;
    const tileWidth = (FILM * width) / height;
    const tileSpan = (tileWidth / this.width) * this.span;
    const last = Math.max(0, Math.floor(this.frames.starts.at(-1) / every_s));
    for (let tile = Math.floor(this.begin / tileSpan); tile * tileSpan < this.begin + this.span; tile++) {
      const number = Math.min(Math.round(((tile + 0.5) * tileSpan) / every_s), last);
      const sheet = this.#sheet(Math.min(Math.floor(number / (columns * rows)), sheets.length - 1));
      const corner = [(number % columns) * width, (Math.floor(number / columns) % rows) * height];
      if (sheet.naturalWidth) this.pen.drawImage(sheet, ...corner, width, height, this.x(tile * tileSpan), RULER, tileWidth - 1, FILM);
    }
  }

  #sheet(number) {
    if (!this.#sheets.has(number)) {
      this.#sheets.set(number, Object.assign(new Image(), { src: this.thumbnails.sheets[number], onload: () => this.redraw() }));
    }
    return this.#sheets.get(number);
  }

  #lane({ name, segments, ghosts }, top, isChosen) {
    const { pen } = this;
    const [y, height] = [top + (name ? 15 : 5), LANE - (name ? 19 : 10)];
    const [strong, soft] = ghosts ? ["warn", "warn-soft"] : ["accent", "accent-soft"];
    this.#box("line", 0, top + LANE - 1, this.width, 1);
    if (name) this.#text("muted", name, 6, top + 8, this.width);
    pen.setLineDash(ghosts ? [4, 3] : []);
    pen.strokeStyle = this.colours[strong];
    for (const segment of segments) {
      if (segment.begin_s > this.begin + this.span) break;
      if (segment.end_s < this.begin) continue;
      const left = Math.max(this.x(segment.begin_s), -4);
      const width = Math.max(Math.min(this.x(segment.end_s), this.width + 4) - left, 1);
      const chosen = isChosen(segment);
      if (width < 4) {
        this.#box(chosen ? "text" : strong, left, y, width, height);
        continue;
      }
      pen.fillStyle = this.colours[chosen ? strong : soft];
      pen.beginPath();
      pen.roundRect(left + 0.5, y + 0.5, width - 1, height - 1, 4);
      pen.fill();
      pen.stroke();
      if (width > 24) this.#text(chosen ? "on-accent" : "text", segment.label, Math.max(left, 0) + 6, y + height / 2, width - 12);
    }
  }

  #overview({ lanes, time }, top) {
    const scale = this.width / this.frames.duration;
    this.#box("sunken", 0, top, this.width, OVERVIEW);
    for (const { begin_s, end_s } of lanes[0]?.segments ?? []) {
      this.#box("line-strong", begin_s * scale, top + 5, Math.max((end_s - begin_s) * scale, 1), 4);
    }
    this.pen.setLineDash([]);
    this.pen.strokeStyle = this.colours.accent;
    this.pen.strokeRect(this.begin * scale + 0.5, top + 1.5, Math.max(this.span * scale - 1, 2), OVERVIEW - 3);
    this.#box("bad", time * scale, top, 1.5, OVERVIEW);
  }
}
