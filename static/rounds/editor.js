// The round editor: the preview follows the form, and shows the screen that the field in hand belongs to.

const REFRESH_AFTER_MS = 200;
const DEVICES = { laptop: [1024, 700], phone: [360, 640] };
const ROOM_AROUND_PX = 130;

const byId = (id) => document.getElementById(id);
const [form, frames, screens] = ["editor", "frames", "screen"].map(byId);
let [wanted, timer, request, edited] = ["trial", null, null, false];

function say(id, text) {
  Object.assign(byId(id), { hidden: !text, textContent: text ?? "" });
}

async function refresh() {
  request?.abort();
  const { signal } = (request = new AbortController());
  const body = new URLSearchParams(new FormData(form));
  const reply = await fetch(form.dataset.preview, { method: "POST", body, signal })
    .then((response) => response.json())
    .catch(() => ({ problem: "The preview could not be fetched. What you typed is still here." }));
  if (signal.aborted) return;
  say("preview-problem", reply.problem);
  if (reply.problem) return;
  say("added", reply.added.length ? `Saving also adds to the study's scheme: ${reply.added.join(", ")}.` : "");
  load(reply.page);
}

/** The new page loads out of sight and then replaces the old one, so that nothing flickers or takes the focus. */
function load(page) {
  frames.querySelector("[inert]")?.remove();
  const frame = Object.assign(document.createElement("iframe"), { title: "The coder's page", inert: true, srcdoc: page });
  frame.addEventListener("load", () => {
    frames.querySelector("iframe:not([inert])")?.remove();
    frame.inert = false;
    adoptMenu();
    showScreen();
  });
  frames.append(frame);
  fit();
}

const innerMenu = () => frames.querySelector("iframe:not([inert])")?.contentDocument.getElementById("screen-menu");

/** The page's own menu shrinks with it, so one of ours stands in for it. */
function adoptMenu() {
  const menu = innerMenu();
  menu.hidden = true;
  screens.replaceChildren(...Array.from(menu.options, ({ text, value }) => new Option(text, value)));
  menu.getRootNode().addEventListener("click", () => (wanted = screens.value = menu.value));
}

function showScreen() {
  const menu = innerMenu();
  if (!menu) return;
  menu.value = screens.value = [...menu.options].some(({ value }) => value === wanted) ? wanted : "trial";
  menu.dispatchEvent(new Event("change"));
}

function fit() {
  const [width, height] = DEVICES[byId("device").value];
  const scale = Math.min(1, frames.clientWidth / width, Math.max(innerHeight - ROOM_AROUND_PX, 300) / height);
  frames.style.height = `${height * scale}px`;
  for (const frame of frames.children) Object.assign(frame.style, { width: `${width}px`, height: `${height}px`, scale });
}

function want(screen) {
  if (!screen || screen === wanted) return;
  wanted = screen;
  showScreen();
}

form.addEventListener("input", () => {
  edited = true;
  clearTimeout(timer);
  timer = setTimeout(refresh, REFRESH_AFTER_MS);
});
form.addEventListener("focusin", ({ target }) => {
  want(target.closest("[data-screen]")?.dataset.screen);
  if (target.list?.id !== "label-names") return;
  target.list.replaceChildren(...new FormData(form).getAll("labels-name").map((name) => new Option(name)));
});
form.addEventListener("submit", () => (edited = false));
screens.addEventListener("change", () => want(screens.value));
byId("device").addEventListener("change", fit);
addEventListener("resize", fit);
addEventListener("beforeunload", (event) => edited && event.preventDefault());

// After a refusal, the form holds what was typed and not saved.
edited = Boolean(form.querySelector('[role="alert"]'));
for (const error of form.querySelectorAll("details .errorlist")) error.closest("details").open = true;
fit();
refresh();
