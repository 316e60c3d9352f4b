// The protocol editor's preview: a menu of the real screens. It sends nothing, and never takes the focus.

import { arrange } from "./answers.js";
import { byId, settings } from "./common.js";

const SCREENS = {
  consent: "Consent",
  questions: "Questions",
  instructions: "Instructions",
  word_list: "Word list",
  playback_check: "Playback check",
  ...(settings.practice_count && { practice: "Practice" }),
  trial: "Trial",
  ...(settings.break_every && { break: "Break" }),
  done: "Completion",
};
const menu = byId("screen-menu");
const memory = window.frameElement?.dataset ?? {}; // outlives the reload that follows each edit

function showChosen() {
  memory.screen = menu.value;
  for (const section of document.querySelectorAll("main > section")) section.hidden = section.id !== menu.value;
}

function showNext() {
  menu.selectedIndex = (menu.selectedIndex + 1) % menu.length;
  showChosen();
}

for (const [id, title] of Object.entries(SCREENS)) if (byId(id)) menu.add(new Option(title, id));
menu.value = memory.screen in SCREENS && byId(memory.screen) ? memory.screen : "trial";
menu.addEventListener("change", showChosen);
document.addEventListener("submit", (event) => event.preventDefault());
document.addEventListener("click", ({ target }) => target.closest(".primary") && showNext());
byId("answers").addEventListener("change", ({ currentTarget: { elements } }) => {
  const escapes = [elements.label.value, elements.secondary_label?.value].includes(settings.escape);
  byId("other-text").closest(".step").hidden = settings.other_text === "off" || !settings.escape || !escapes;
});
document.querySelector("[data-cue=fixation]").hidden = false;
arrange([]);
showChosen();
