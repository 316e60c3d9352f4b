// Renews the coder's holds while they are there. A tab that was left open lets its clips go.

const RENEW_EVERY_MS = 60_000;
const AWAY_AFTER_MS = 5 * 60_000;

let lastSign = Date.now();

for (const type of ["keydown", "pointerdown", "pointermove", "timeupdate"]) {
  document.addEventListener(type, () => (lastSign = Date.now()), { capture: true, passive: true });
}

export const isPresent = () => Date.now() - lastSign < AWAY_AFTER_MS;

export function keepHolds(server) {
  let timer;
  const renewLater = () => {
    clearTimeout(timer);
    if (server.status.state !== "coding") return;
    timer = setTimeout(() => (isPresent() ? server.sync() : renewLater()), RENEW_EVERY_MS);
  };
  server.addEventListener("status", renewLater);
}
