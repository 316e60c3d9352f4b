// The list of segments, and the fields of the selected one.

import { clock } from "./frames.js";

const $ = (selector) => document.querySelector(selector);

export class Panel {
  #rows = new WeakMap();
  #segmentOf = new WeakMap();
  #made = 0;
  #listed;
  #selected;

  constructor(editor) {
    const { layer, frames } = editor;
    Object.assign(this, { layer, frames, list: $("#segments"), fields: $("#fields") });
    this.list.addEventListener("click", ({ target }) => {
      const segment = this.#segmentOf.get(target.closest("[role=option]"));
      if (segment) editor.visit(segment);
    });
    let burst;
    this.fields.addEventListener("focusin", () => (burst = Symbol()));
    for (const name of ["label", "note"]) {
      $(`#${name}`).addEventListener("input", ({ target }) => {
        layer.replace([layer.selected], [{ ...layer.selected, [name]: target.value.toWellFormed() }], burst);
      });
    }
    for (const field of [$("#first"), $("#last")]) {
      field.max = frames.count - 1;
      field.addEventListener("change", () => {
        if (field.reportValidity() && layer.selected) editor.resize($("#first").valueAsNumber, $("#last").valueAsNumber);
        this.#fill();
      });
    }
  }

  render() {
    const { segments, selected } = this.layer;
    if (segments !== this.#listed) this.#list(segments);
    if (selected === this.#selected) return;
    this.#rows.get(this.#selected)?.setAttribute("aria-selected", false);
    this.#selected = selected;
    this.#fill();
    const row = this.#rows.get(selected);
    if (!row) return this.list.removeAttribute("aria-activedescendant");
    row.setAttribute("aria-selected", true);
    this.list.setAttribute("aria-activedescendant", row.id);
    // By hand, as scrollIntoView would move the page too.
    const { scrollTop, clientHeight } = this.list;
    this.list.scrollTop = Math.min(row.offsetTop, Math.max(scrollTop, row.offsetTop + row.offsetHeight - clientHeight));
  }

  // Rows that stay are left in place, so that an edit costs little in a long list.
  #list(segments) {
    const kept = new Set(segments);
    for (const segment of this.#listed ?? []) if (!kept.has(segment)) this.#rows.get(segment).remove();
    let place = this.list.firstElementChild;
    for (const segment of segments) {
      const row = this.#rows.get(segment) ?? this.#row(segment);
      if (row === place) place = row.nextElementSibling;
      else this.list.insertBefore(row, place);
    }
    this.#listed = segments;
    this.list.hidden = !segments.length;
    $("#none").hidden = Boolean(segments.length);
    $("#count").textContent = segments.length;
  }

  #row(segment) {
    const row = Object.assign(document.createElement("div"), { id: `segment-${this.#made++}`, role: "option" });
    const cells = [clock(segment.begin_s), `${(segment.end_s - segment.begin_s).toFixed(2)} s`, segment.label, segment.note && "note"];
    row.append(...cells.map((textContent) => Object.assign(document.createElement("span"), { textContent })));
    this.#rows.set(segment, row);
    this.#segmentOf.set(row, segment);
    return row;
  }

  #fill() {
    const { selected } = this.layer;
    const [first, last] = selected ? this.frames.held(selected) : [];
    this.fields.disabled = !selected;
    for (const [name, value = ""] of Object.entries({ first, last, label: selected?.label, note: selected?.note })) {
      if ($(`#${name}`).value !== String(value)) $(`#${name}`).value = value;
    }
  }
}
