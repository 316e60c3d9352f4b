// Autosave. Unsaved work also stands in this browser's storage, from where the next visit takes it up.

import { merge, same } from "./changes.js";

const QUIET_MS = 400;
const RETRY_MS = 3000;
const TIMEOUT_MS = 20000;

export class Saver {
  #base = []; // what the server held at #version
  #version = 0;
  #sent = null; // a save with no answer yet, which may have arrived
  #busy = false;
  #timer;

  // `choose(clashes)` promises the segments to keep. `report(state, detail)` follows every change of state.
  constructor(layer, { url, draftKey, csrfToken, choose, report }) {
    Object.assign(this, { layer, url, draftKey, csrfToken, choose, report });
    this.ownKey = draftKey + Math.random(); // each tab has a draft of its own
    addEventListener("online", () => this.#save());
    addEventListener("beforeunload", (event) => this.unsaved && !this.drafted && event.preventDefault());
    document.addEventListener("visibilitychange", () => document.hidden && this.#save());
  }

  get unsaved() {
    return Boolean(this.#sent) || !same(this.#base, this.layer.segments);
  }

  async open() {
    const response = await fetch(this.url);
    if (!response.ok) throw new Error("The segments could not be loaded.");
    ({ version: this.#version, segments: this.#base } = await response.json());
    this.layer.load(this.#base);
    for (const [key, text] of Object.entries(localStorage).filter(([key]) => key.startsWith(this.draftKey))) {
      const { base, sent, segments } = JSON.parse(text);
      this.layer.load(await this.#merged(sent && same(sent, this.#base) ? sent : base, segments, this.layer.segments));
      this.#draft();
      if (this.drafted) localStorage.removeItem(key);
    }
    this.#save();
  }

  changed() {
    this.#draft();
    if (!this.#sent) this.report("saving");
    this.#saveIn(QUIET_MS);
  }

  // Try now, and say whether the server has everything.
  async flush() {
    while (this.#busy) await new Promise((resolve) => setTimeout(resolve, 50));
    await this.#save();
    return !this.unsaved;
  }

  #saveIn(ms) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#save(), ms);
  }

  #draft() {
    const draft = { base: this.#base, sent: this.#sent, segments: this.layer.segments };
    try {
      if (this.unsaved) localStorage.setItem(this.ownKey, JSON.stringify(draft));
      else localStorage.removeItem(this.ownKey);
      this.drafted = true;
    } catch {
      this.drafted = false; // storage is full, so leaving the page asks first
    }
  }

  async #merged(base, mine, theirs) {
    const { settled, clashes } = merge(base, mine, theirs);
    return clashes.length ? [...settled, ...(await this.choose(clashes))] : settled;
  }

  async #save() {
    if (this.#busy) return;
    this.#busy = true;
    try {
      while (this.unsaved) await this.#send();
      this.report("saved");
    } catch (error) {
      this.report(error.cause ? "refused" : "offline", error.cause);
      if (this.#sent) this.#saveIn(RETRY_MS);
    } finally {
      this.#busy = false;
      this.#draft();
    }
  }

  async #send() {
    // An unanswered save is repeated as it was, so that the server knows it for a retry.
    this.#sent ??= this.layer.segments;
    this.#draft();
    const response = await fetch(this.url, {
      method: "PUT",
      headers: { "Content-Type": "application/json", "X-CSRFToken": this.csrfToken() },
      body: JSON.stringify({ version: this.#version, segments: this.#sent }),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    const answer = await response.json();
    if (response.status === 400) this.#sent = null;
    if (response.status === 409) {
      this.layer.load(await this.#merged(this.#base, this.layer.segments, answer.segments));
      this.report("merged");
    } else if (!response.ok) {
      const cause = response.status === 401 ? "Sign in again, in another tab." : answer.detail;
      throw new Error("Refused", { cause: cause ?? "A label or note cannot be stored. Undo your last change." });
    }
    [this.#base, this.#version, this.#sent] = [answer.segments, answer.version, null];
  }
}
