// The ratings of one interval, by mouse, touch or keys.

import { byId, say } from "../coding/common.js";
import { digitOf, isPlainPress, keysFor } from "../coding/keys.js";

const chosenIn = (row) => row.querySelector(":checked");

export class RatingForm {
  #form = byId("answers");
  #rows = [...this.#form.querySelectorAll(".emotion")];
  #note = byId("note");
  #current = -1;
  #typed = "";
  #resolve = null;

  constructor() {
    for (const row of this.#rows) {
      const inputs = [...row.querySelectorAll("input")];
      const keys = keysFor(inputs.map(({ value }) => value), true);
      inputs.forEach((input, index) => {
        input.dataset.key = keys[index];
        if (keys[index] !== input.value) input.nextElementSibling.textContent = keys[index];
      });
      row.addEventListener("change", () => this.#mark(this.#rows.indexOf(row) + 1));
    }
    this.#form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#submit();
    });
    document.addEventListener("keydown", (event) => this.#resolve && isPlainPress(event) && this.#press(event));
  }

  clear() {
    this.#form.reset();
    this.#enable(false);
    this.#mark(-1);
    this.#form.querySelector(".steps").scrollTop = 0;
    byId("hint").textContent = "Watch until the video pauses.";
  }

  /** Resolves to the `ratings` and `text`. */
  ask() {
    this.#enable(true);
    this.#mark(0);
    byId("hint").textContent = "Now rate each emotion.";
    return new Promise((resolve) => (this.#resolve = resolve));
  }

  #enable(on) {
    for (const input of this.#form.querySelectorAll("input")) input.disabled = !on;
  }

  #mark(index) {
    [this.#current, this.#typed] = [index, ""];
    this.#rows.forEach((row, at) => row.classList.toggle("current", at === index));
    if (index >= 0) (this.#rows[index] ?? this.#note).scrollIntoView({ block: "nearest" });
    const ready = this.#rows.every(chosenIn);
    byId("next").classList.toggle("unready", !ready);
    if (ready) byId("hint").textContent = "";
  }

  #press(event) {
    if (event.target === this.#note) return; // where Enter submits by itself
    if (event.key === "Enter" && !event.target.closest("button")) {
      event.preventDefault();
      this.#submit();
    } else if (event.key === "Backspace") {
      this.#mark(Math.max(this.#current - 1, 0));
    } else if (digitOf(event) && this.#rows[this.#current]) {
      const typed = this.#typed + digitOf(event);
      const row = this.#rows[this.#current];
      const input = row.querySelector(`[data-key="${typed}"]`);
      this.#typed = !input && row.querySelector(`[data-key^="${typed}"]`) ? typed : "";
      if (!input) return;
      input.checked = true;
      this.#mark(this.#current + 1);
    }
  }

  #submit() {
    if (!this.#resolve) return;
    const open = this.#rows.find((row) => !chosenIn(row));
    if (open) {
      this.#mark(this.#rows.indexOf(open));
      byId("hint").textContent = say("still_to_answer", { question: open.dataset.emotion });
      return;
    }
    const ratings = Object.fromEntries(this.#rows.map((row) => [row.dataset.emotion, Number(chosenIn(row).value)]));
    this.#resolve({ ratings, text: this.#note.value });
    this.#resolve = null;
    byId("trial").querySelector("h1").focus();
  }
}
