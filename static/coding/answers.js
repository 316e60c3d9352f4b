// The answer form. One step is current: digits choose in it, and a choice moves on to the next.

import { byId, say, settings } from "./common.js";
import { digitOf, isPlainPress, keysFor } from "./keys.js";

const form = byId("answers");
const steps = [...form.querySelectorAll(".step")];
const otherStep = byId("other-text").closest(".step");
const radiosOf = (step) => [...step.querySelectorAll("[type=radio]")];
const valueOf = (name) => form.elements[name]?.value ?? "";
const shownSteps = () => steps.filter((step) => !step.hidden);

let current = null; // null once every step is passed
let typed = "";
let lastKeyed = null;
let moments = {};
let deliver = null; // set while the form is open

/** Put the labels in this coder's order, and give every option its key. */
export function arrange(labelOrder) {
  for (const step of steps) {
    if (labelOrder.length && ["label", "secondary_label"].includes(step.dataset.name)) {
      const ordered = labelOrder.map((name) => radiosOf(step).find((radio) => radio.value === name).parentElement);
      step.querySelector(".labels").prepend(...ordered);
    }
    const radios = radiosOf(step);
    const isScale = "scale" in step.dataset;
    step.classList.toggle("many", !isScale && radios.length > 10);
    keysFor(radios.map((radio) => radio.value), isScale).forEach((key, index) => {
      const radio = radios[index];
      radio.dataset.key = key;
      radio.nextElementSibling.textContent = isScale && Number(key) === Number(radio.value) && key.length < 2 ? "" : key;
    });
  }
}

export function clear() {
  deliver = lastKeyed = null;
  moments = { first_choice_ms: null, decision_ms: null };
  form.reset();
  refresh();
  setCurrent(null);
  steps[0].parentElement.scrollTop = 0;
}

/** Resolves to the choices, and the timestamps of the events that made them. */
export function open() {
  const answered = new Promise((resolve) => (deliver = resolve));
  refresh();
  goTo(steps[0]);
  return answered;
}

function refresh() {
  const [label, second] = [valueOf("label"), valueOf("secondary_label")];
  for (const input of form.querySelectorAll("input")) {
    const repeatsLabel = input.name === "secondary_label" && label !== "" && input.value === label;
    input.disabled = !deliver || repeatsLabel;
    if (repeatsLabel) input.checked = false;
  }
  otherStep.hidden = settings.other_text === "off" || !settings.escape || ![label, second].includes(settings.escape);
  byId("submit").classList.toggle("unready", !deliver || shownSteps().some(isMissing));
  byId("problem").textContent = "";
}

function isMissing(step) {
  const { name } = step.dataset;
  if (name === "secondary_label" || (step === otherStep && settings.other_text !== "required")) return false;
  return valueOf(name).trim() === "" || !step.querySelector("input").validity.valid;
}

function setCurrent(step) {
  current = step;
  for (const other of steps) other.classList.toggle("current", other === step);
  setTyped("");
}

function setTyped(digits) {
  typed = digits;
  for (const radio of form.querySelectorAll("[data-key]")) {
    const begun = digits !== "" && current.contains(radio) && radio.dataset.key.startsWith(digits);
    radio.nextElementSibling.classList.toggle("begun", begun);
  }
}

function goTo(step) {
  (step ? (step.querySelector("input:not([type=radio])") ?? step) : byId("submit")).focus({ preventScroll: true });
  step?.scrollIntoView({ block: "nearest" });
  setCurrent(step ?? null);
}

/** On to the next step that has no answer yet. */
function advance(from) {
  const later = shownSteps().slice(shownSteps().indexOf(from) + 1);
  goTo(later.find((step) => valueOf(step.dataset.name) === "") ?? shownSteps().find(isMissing));
}

function chosen(radio, { timeStamp }) {
  if (radio.name === "label" && radio.value !== moments.label) {
    moments = { label: radio.value, first_choice_ms: moments.first_choice_ms ?? timeStamp, decision_ms: timeStamp };
  }
  refresh();
}

function submit({ timeStamp }) {
  const missing = shownSteps().find(isMissing);
  if (missing) {
    goTo(missing);
    byId("problem").textContent = say("still_to_answer", { question: missing.firstElementChild.textContent });
    return;
  }
  const scales = steps.filter((step) => "scale" in step.dataset).map(({ dataset }) => dataset);
  const choices = {
    label: valueOf("label"),
    secondary_label: valueOf("secondary_label"),
    other_text: otherStep.hidden ? "" : valueOf("other_text"),
    mixed: { yes: true, no: false }[valueOf("mixed")],
    ratings: Object.fromEntries(scales.map(({ scale, name }) => [scale, Number(valueOf(name))])),
  };
  const { first_choice_ms, decision_ms } = moments;
  deliver({ choices, moments: { first_choice_ms, decision_ms, submit_ms: timeStamp } });
}

function onDigit(digit, event) {
  const radios = radiosOf(current).filter((radio) => !radio.disabled && radio.dataset.key.startsWith(typed + digit));
  const radio = radios.find(({ dataset }) => dataset.key === typed + digit);
  if (!radio) return setTyped(radios.length ? typed + digit : "");
  radio.checked = true;
  lastKeyed = radio;
  chosen(radio, event);
  advance(current);
}

/** Someone who types 10 in full means ten, not one. This holds unless the next step has a use for the 0. */
function completeTen(event) {
  const ten = lastKeyed?.value === "1" && radiosOf(lastKeyed.closest(".step")).find(({ value }) => value === "10");
  const zeroIsTaken = current && radiosOf(current).some(({ dataset }) => dataset.key.startsWith("0"));
  if (!ten || ten.name === "label" || zeroIsTaken || digitOf(event) !== "0") return false;
  return (ten.checked = true);
}

function goBack() {
  if (typed) return setTyped("");
  const shown = shownSteps();
  goTo(current ? shown[Math.max(shown.indexOf(current) - 1, 0)] : shown.at(-1));
}

document.addEventListener("keydown", (event) => {
  if (!deliver) return;
  const { key, target } = event;
  const writing = target.matches("input:not([type=radio])");
  if (key === "Enter" && event.repeat) return event.preventDefault();
  if (!isPlainPress(event)) return;
  if (key === "Enter" && !target.matches("#stage button")) {
    if (writing && !isMissing(target.closest(".step"))) advance(target.closest(".step"));
    else submit(event);
  } else if (key === "Backspace" && !(writing && (target.value || target.validity.badInput))) goBack();
  else if (!writing && completeTen(event)) lastKeyed = null;
  else if (!writing && current && digitOf(event)) onDigit(digitOf(event), event);
  else return;
  event.preventDefault();
});

form.addEventListener("click", (event) => {
  if (!deliver) return;
  if (event.target.closest("#submit")) return submit(event);
  if (event.target.type !== "radio") return;
  lastKeyed = null;
  chosen(event.target, event);
  if (event.detail) advance(event.target.closest(".step")); // arrow keys click too, and must stay in their step
});
form.addEventListener("input", ({ target }) => target.type !== "radio" && refresh());
form.addEventListener("focusin", ({ target }) => setCurrent(target.closest(".step")));
form.addEventListener("submit", (event) => event.preventDefault());
