// Runs the command of a clicked button, or of the button whose aria-keyshortcuts names the pressed key.

function shortcut(event) {
  const key = { " ": "Space", "+": "Plus" }[event.key] ?? event.key;
  // Some keyboards need Shift or AltGr for a sign, so with signs neither counts.
  if (/^[^a-z]$/i.test(event.key) && !event.metaKey && event.ctrlKey === (event.ctrlKey && event.altKey)) return key.toLowerCase();
  const held = [(event.ctrlKey || event.metaKey) && "Control", event.altKey && "Alt", event.shiftKey && "Shift"];
  return [...held, key].filter(Boolean).join("+").toLowerCase();
}

export function followKeys(home, run) {
  const commands = new Map();
  for (const button of document.querySelectorAll("[aria-keyshortcuts]")) {
    for (const key of button.getAttribute("aria-keyshortcuts").toLowerCase().split(" ")) commands.set(key, button.dataset.command);
  }
  const goHome = () => home.focus({ preventScroll: true });

  document.addEventListener("click", ({ target, detail }) => {
    const command = target.closest("[data-command]")?.dataset.command;
    if (!command) return;
    if (detail) goHome(); // or Space would press the clicked button again
    run(command);
  });

  document.addEventListener("keydown", (event) => {
    const { target, key } = event;
    if (document.querySelector("dialog[open]") || event.isComposing) return;
    if (target.matches("input, textarea")) {
      if (key === "Escape" || (key === "Enter" && target.matches("input"))) goHome();
      return;
    }
    if (target.matches("button, a, summary, select") && [" ", "Enter"].includes(key)) return;
    if (target.matches("select") && ["ArrowUp", "ArrowDown"].includes(key)) return;
    const command = commands.get(shortcut(event));
    if (!command) return;
    event.preventDefault();
    run(command);
  });
}
