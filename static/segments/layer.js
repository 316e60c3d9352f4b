// The segments being edited. History holds differences, so that undo never takes back another editor's work.

import { keyOf, ordered, without } from "./changes.js";

export class Layer {
  segments = [];
  selected = null;
  done = [];
  undone = [];

  constructor(onChange) {
    this.onChange = onChange;
  }

  // Steps that follow each other under one `burst`, such as typed letters, are undone together.
  replace(removed, added, burst = null) {
    const before = this.segments;
    this.#apply(removed, added);
    const last = this.done.at(-1);
    const start = burst && last?.burst === burst ? [...without(before, this.done.pop().added), ...last.removed] : before;
    const step = { removed: without(start, this.segments), added: without(this.segments, start), burst };
    if (!step.removed.length && !step.added.length) return;
    this.done.push(step);
    this.undone = [];
  }

  undo() {
    return this.#reverse(this.done, this.undone);
  }

  redo() {
    return this.#reverse(this.undone, this.done);
  }

  // Take in segments from elsewhere, which is no step of this user's.
  load(segments, selected = this.selected) {
    this.segments = ordered(segments);
    const key = selected && keyOf(selected);
    this.selected = this.segments.find((segment) => keyOf(segment) === key) ?? null;
  }

  #apply(removed, added) {
    this.load([...without(this.segments, removed), ...added], added.at(-1) ?? null);
    this.onChange();
  }

  // False where there is no step, or another editor has since changed what it made.
  #reverse(from, to) {
    const step = from.pop();
    if (!step || without(step.added, this.segments).length) return false;
    this.#apply(step.added, step.removed);
    to.push({ removed: step.added, added: step.removed });
    return true;
  }
}
