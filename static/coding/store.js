// What must outlive a reload: the coder's token, and the events that the server has not yet acknowledged.
// Where the browser blocks site data, the tab's history entry holds the events and its address holds the token.

import { settings } from "./common.js";

// Each participant id has entries of its own, so that people can follow each other at one computer.
const PREFIX = `affectbench:${settings.code}${settings.identity && `/${settings.identity}`}:`;
const inTab = { ...history.state };
let forgotten = false;

function put(name, value) {
  if (forgotten) return true;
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
export const savedToken = () =>
  settings.joined ? settings.invitation : (tokenInAddress() ?? everything()[`${PREFIX}token`]);

/** The token to join with. It is kept until the server confirms it, so a lost reply makes no second coder. */
export function proposedToken() {
  if (settings.invitation) return settings.invitation;
  const digits = [...crypto.getRandomValues(new Uint8Array(24))].map((byte) => byte.toString(16).padStart(2, "0"));
  const token = everything()[`${PREFIX}proposed`] ?? digits.join("");
  put("proposed", token);
  return token;
}

export function saveToken(token) {
  if (settings.invitation) settings.joined = true; // their link is their token
  else if (!put("token", token)) history.replaceState(inTab, "", `#coder=${token}`);
  remove("proposed");
}

/** Nothing more is stored until the page is reloaded. */
export function forgetCoder(token, hash = "") {
  forgotten = true;
  outbox.of(token).forEach(outbox.remove);
  if (savedToken() === token) remove("token"); // else another tab has joined anew
  history.replaceState(inTab, "", location.pathname + (hash || location.search));
}

// An entry for each event, so that two tabs never overwrite each other's. Each has the token that it was made under.
const nameOf = (event) => `event:${event.kind}:${event.ticket}`;

export const outbox = {
  add: (event) => put(nameOf(event), JSON.stringify({ ...event, queued: Date.now() })),
  remove: (event) => remove(nameOf(event)),
  of: (token) => outbox.list().filter((event) => event.token === token),
  list: () =>
    Object.entries(everything())
      .filter(([name]) => name.startsWith(`${PREFIX}event:`))
      .map(([, event]) => JSON.parse(event))
      .sort((a, b) => a.queued - b.queued),
};
