// What must outlive a reload: the coder's token, and the events that the server has not yet acknowledged.
// Where the browser blocks site data, the tab's history entry holds the events and its address holds the token.

import { settings } from "./common.js";

const PREFIX = `affectbench:${settings.code}:`;
const inTab = { ...history.state };

function put(name, value) {
  try {
    localStorage.setItem(PREFIX + name, value);
    return true;
  } catch {
    inTab[PREFIX + name] = value;
    history.replaceState(inTab, "");
    return false;
  }
}

function remove(name) {
  try {
    localStorage.removeItem(PREFIX + name);
  } catch {
    // Blocked, so it was never there.
  }
  if (PREFIX + name in inTab) {
    delete inTab[PREFIX + name];
    history.replaceState(inTab, "");
  }
}

function everything() {
  try {
    return { ...localStorage, ...inTab };
  } catch {
    return inTab;
  }
}

export const tokenInAddress = () => location.hash.match(/^#coder=([\w-]+)$/)?.[1];
export const savedToken = () => tokenInAddress() ?? everything()[`${PREFIX}token`];

export function saveToken(token) {
  if (!put("token", token)) history.replaceState(inTab, "", `#coder=${token}`);
}

export function forgetCoder() {
  outbox.list().forEach(outbox.remove);
  remove("token");
  history.replaceState(inTab, "", location.pathname);
}

// An entry for each event, so that two tabs never overwrite each other's.
const nameOf = (event) => `event:${event.kind}:${event.ticket}`;

export const outbox = {
  add: (event) => put(nameOf(event), JSON.stringify({ ...event, queued: Date.now() })),
  remove: (event) => remove(nameOf(event)),
  list: () =>
    Object.entries(everything())
      .filter(([name]) => name.startsWith(`${PREFIX}event:`))
      .map(([, event]) => JSON.parse(event))
      .sort((a, b) => a.queued - b.queued),
};
