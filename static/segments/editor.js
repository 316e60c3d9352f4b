// The segment editor: puts the player, the timeline, the list and autosave together.

import { commandsOf } from "./commands.js";
import { choose } from "./conflict.js";
import { followDrags } from "./dragging.js";
import { clock, Frames } from "./frames.js";
import { followKeys } from "./keys.js";
import { Layer } from "./layer.js";
import { Panel } from "./panel.js";
import { Player } from "./player.js";
import { Saver } from "./saving.js";
import { Suggestions } from "./suggestions.js";
import { Timeline } from "./timeline.js";

const FIRST_VIEW_S = 120;
const SIGNS = { saving: "Saving…", merged: "Saving…", saved: "Saved", offline: "Offline: kept here, retrying", refused: "Not saved" };
const $ = (selector) => document.querySelector(selector);
const setup = JSON.parse($("#setup").textContent);

class Editor {
  markedIn = null; // a frame
  dragged = null; // times
  suggestion = null;
  looping = false;

  constructor(frames) {
    this.frames = frames;
    this.layer = new Layer(() => {
      this.suggestion = null;
      this.saver.changed();
      this.#segmentsChanged();
    });
    this.suggestions = new Suggestions($("#suggestions"), frames, `dropped/${setup.draftKey}`);
    this.timeline = new Timeline($("#timeline"), frames, setup.thumbnails, () => this.#scene());
    this.player = new Player($("#video"), $("#screen"), setup.screenOffset, frames, () => {
      if (!this.dragged) this.timeline.reveal(this.player.time);
      this.#renderPlayhead();
    });
    this.panel = new Panel(this);
    this.saver = new Saver(this.layer, {
      url: setup.layer,
      draftKey: setup.draftKey,
      // From the cookie, which changes when the user signs in again.
      csrfToken: () => document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1],
      choose,
      report: (state, detail) => this.#report(state, detail),
    });
  }

  async open() {
    await this.saver.open();
    const commands = commandsOf(this);
    followDrags(this);
    followKeys($("#timeline"), (name) => {
      this.say("");
      commands[name]();
      this.render();
    });
    $("#done").addEventListener("click", async (event) => {
      event.preventDefault();
      if (await this.saver.flush()) location.assign(event.target.href);
      else this.say("Your latest changes have not reached the server yet.");
    });
    this.suggestions.menu.addEventListener("change", () => {
      this.suggestion = null;
      this.#segmentsChanged();
    });
    const unplayable = () => this.say("The video could not be loaded. Reload the page: your segments are kept.");
    $("#video").addEventListener("error", unplayable);
    if ($("#video").error) unplayable();
    this.timeline.view(0, Math.min(this.frames.duration, FIRST_VIEW_S));
    this.#segmentsChanged();
    $("#editor").inert = false;
    $("#timeline").focus({ preventScroll: true });
    this.suggestions.load(setup.suggestions).then(() => this.#segmentsChanged(), (error) => this.say(error.message));
  }

  get current() {
    return this.suggestion ?? this.layer.selected;
  }

  say = (text) => ($("#message").textContent = text);

  select(segment) {
    this.suggestion = this.suggestions.open.includes(segment) ? segment : null;
    this.layer.selected = this.layer.segments.includes(segment) ? segment : null;
    this.render();
  }

  visit(segment) {
    this.select(segment);
    this.player.seek(this.frames.from(segment.begin_s));
    if (this.suggestion) this.say(`Suggested: ${segment.label}, ${clock(segment.begin_s)} to ${clock(segment.end_s)}. A accepts, D drops.`);
  }

  add(times) {
    this.layer.replace([], [{ ...times, label: "", note: "" }]);
  }

  resize(first, last) {
    const { selected } = this.layer;
    if (first <= last) this.layer.replace([selected], [{ ...selected, ...this.frames.holding(first, last) }]);
    else this.say("A segment cannot end before it begins.");
  }

  render() {
    this.looping &&= Boolean(this.current);
    this.player.loop = this.looping ? this.frames.held(this.current) : null;
    $("[data-command=loop]").ariaPressed = this.looping;
    this.panel.render();
    this.#renderPlayhead();
  }

  #segmentsChanged() {
    this.suggestions.refresh(this.layer.segments);
    this.render();
  }

  #renderPlayhead() {
    const { time, frame, playing } = this.player;
    $("#clock").textContent = clock(time);
    $("#frame").textContent = frame;
    $("#play").textContent = playing ? "Pause" : "Play";
    this.timeline.redraw();
  }

  #scene() {
    const { layer, suggestions, player, markedIn } = this;
    const ghosts = suggestions.source && { name: `Suggested by ${suggestions.source.name}`, segments: suggestions.open, ghosts: true };
    return {
      lanes: [{ segments: layer.segments }, ghosts].filter(Boolean),
      time: player.time,
      isChosen: (segment) => segment === this.current,
      marked: this.dragged ?? (markedIn !== null && this.frames.holding(markedIn, Math.max(markedIn, player.frame))),
    };
  }

  #report(state, detail) {
    Object.assign($("#saved"), { textContent: SIGNS[state], className: state });
    if (state === "refused") this.say(detail);
    if (state !== "merged") return;
    this.say("Changes from another editor or tab were merged in.");
    this.#segmentsChanged();
  }
}

export let editor;
try {
  editor = new Editor(await Frames.load(setup.frameTimes, setup.duration));
  await editor.open();
} catch (error) {
  Object.assign($("#saved"), { textContent: `${error.message} Reload the page.`, className: "refused" });
}
