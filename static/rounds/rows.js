// Lists of rows that can be added, moved and removed. The server reads them in the order in which they stand.

const SUGGEST_AFTER_MS = 120;

const MOVES = {
  up: (row) => row.previousElementSibling?.before(row),
  down: (row) => row.nextElementSibling?.after(row),
  remove: (row) => row.remove(),
};

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-rows] [data-do]");
  if (!button) return;
  const rows = button.closest("[data-rows]");
  if (button.dataset.do === "add") {
    const list = rows.querySelector("ol");
    list.append(rows.querySelector("template").content.cloneNode(true));
    list.lastElementChild.querySelector("input").focus();
  } else {
    MOVES[button.dataset.do](button.closest("li"));
    (button.isConnected ? button : rows.querySelector('[data-do="add"]')).focus();
  }
  rows.dispatchEvent(new Event("input", { bubbles: true }));
});

// A study may have far too many clips to list, so a field with a <datalist data-source> asks for the few that fit.
let timer;
function suggest({ target }) {
  const source = target.list?.dataset.source;
  if (!source) return;
  clearTimeout(timer);
  timer = setTimeout(async () => {
    const typed = target.value;
    const reply = await fetch(`${source}?${new URLSearchParams({ q: typed })}`).catch(() => null);
    const options = reply?.ok && !reply.redirected ? await reply.text() : "";
    if (typed === target.value) target.list.innerHTML = options;
  }, SUGGEST_AFTER_MS);
}
document.addEventListener("input", suggest);
document.addEventListener("focusin", suggest);
