// A classifier's suggestions that are still open. Dropped ones are remembered in this browser.

import { keyOf, ordered } from "./changes.js";

export class Suggestions {
  #classifiers = [];
  open = [];

  constructor(panel, frames, storageKey) {
    Object.assign(this, { panel, frames, storageKey, menu: panel.querySelector("select") });
    this.dropped = new Set(JSON.parse(localStorage.getItem(storageKey)));
  }

  get source() {
    return this.#classifiers[this.menu.selectedIndex - 1];
  }

  async load(url) {
    const response = await fetch(url);
    if (!response.ok) throw new Error("The suggestions could not be loaded.");
    const { frames } = this;
    const snapped = ({ label, ...times }) => ({ ...frames.holding(...frames.held(times)), label: label ?? "", note: "" });
    this.#classifiers = (await response.json()).classifiers.map(({ name, segments }) => ({
      name,
      segments: ordered(segments.map(snapped).filter(({ begin_s, end_s }) => end_s > begin_s)),
    }));
    this.menu.append(...this.#classifiers.map(({ name }) => new Option(name)));
    this.menu.selectedIndex = 1;
    this.panel.hidden = !this.source;
  }

  drop(suggestion) {
    this.dropped.add(keyOf(suggestion));
    localStorage.setItem(this.storageKey, JSON.stringify([...this.dropped]));
  }

  restore() {
    this.dropped.clear();
    localStorage.removeItem(this.storageKey);
  }

  // One whose middle lies in a segment is dealt with, so undoing an acceptance brings it back.
  refresh(segments) {
    this.open = (this.source?.segments ?? []).filter((suggestion) => {
      const middle = (suggestion.begin_s + suggestion.end_s) / 2;
      return !this.dropped.has(keyOf(suggestion)) && !segments.some(({ begin_s, end_s }) => begin_s <= middle && middle < end_s);
    });
    this.panel.querySelector("[data-command=restore]").hidden = !this.dropped.size;
  }
}
