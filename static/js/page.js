// Small behaviours that any researcher page can ask for with a data attribute.

document.addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-copy]");
  if (!button) return;
  const field = button.previousElementSibling;
  field.select();
  await navigator.clipboard?.writeText(field.value);
  button.textContent = navigator.clipboard ? "Copied" : "Selected";
  setTimeout(() => (button.textContent = "Copy"), 1500);
});

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm ?? event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

document.addEventListener("change", ({ target }) => target.closest("form[data-autosubmit]")?.requestSubmit());

// A tablet that is turned shows the menu as a column, which it cannot be while it is open as a popover.
matchMedia("(max-width: 52rem)").addEventListener("change", () => document.querySelector(".side :popover-open")?.hidePopover());

// On a long form, a refusal could be out of sight. Other scripts open its section first.
addEventListener("load", () => document.activeElement === document.body && document.querySelector('[aria-invalid="true"]')?.focus());

// Show what the jobs made, but never at the cost of an upload under way, of what the user is typing, or of a link just followed.
const LEAVING_MS = 10_000; // a download starts as leaving does, and the page stays
let edited = false;
let leavingUntil = 0;
document.addEventListener("input", () => (edited = true));
addEventListener("beforeunload", () => (leavingUntil = Date.now() + LEAVING_MS));
document.addEventListener("jobs-ended", function reload() {
  if (Date.now() < leavingUntil) setTimeout(reload, 1000);
  else if (!edited && !document.querySelector("[data-upload] progress:not([hidden])")) location.reload();
});

// <button data-add-row="PREFIX"> adds an empty form to that Django formset, from its <template data-row="PREFIX">.
document.addEventListener("click", ({ target }) => {
  const prefix = target.dataset.addRow;
  if (!prefix) return;
  const template = target.form.querySelector(`template[data-row="${prefix}"]`);
  const total = target.form.elements[`${prefix}-TOTAL_FORMS`];
  template.insertAdjacentHTML("beforebegin", template.innerHTML.replaceAll("__prefix__", total.value++));
  template.previousElementSibling.querySelector("input").focus();
});
