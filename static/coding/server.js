// The line to the server. One request is out at a time; it carries all that waits, and is repeated until acknowledged.

import { backOff, once, say, settings, sleep } from "./common.js";
import { forgetCoder, outbox, proposedToken, saveToken, savedToken } from "./store.js";

const TIMEOUT_MS = 15_000;
const EVENTS_PER_REQUEST = 40;

async function post(path, body, headers = {}) {
  const response = await fetch(`/api/coding/${path}`, {
    method: "POST",
    body: JSON.stringify(body),
    headers: { "Content-Type": "application/json", ...headers },
    credentials: "omit",
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  return { code: response.status, reply: await response.json() };
}

/** Join or resume. Returns what went wrong, if anything. */
export async function enter(action, body) {
  try {
    const { reply } = await post(`rounds/${settings.code}/${action}`, { ...body, token: proposedToken() });
    if (!reply.token) return reply.detail;
    saveToken(reply.token);
  } catch {
    return say("unreachable");
  }
}

/** Fires `status` after each reply, `refused` for an answer that the server will not take, and `unsaved`. */
export class Server extends EventTarget {
  status = null;
  #headers = { Authorization: `Bearer ${savedToken()}` };
  #view = null;
  #due = false;
  #running = null;
  #leaving = false;

  get unsaved() {
    return outbox.list().filter((event) => event.kind === "answer").length;
  }

  /** The held trials, but for those whose end is still on its way to the server. */
  get trials() {
    const ended = outbox.list().filter((event) => event.kind !== "unplayed");
    return this.status.trials.filter(({ number }) => !ended.some((event) => event.trial === number));
  }

  send(event) {
    outbox.add(event);
    this.dispatchEvent(new Event("unsaved"));
    this.sync();
  }

  /** Resolves to "granted", "spent" or "gone" once the server has recorded the viewing. */
  view(trial, ticket) {
    return new Promise((resolve) => {
      this.#view = { event: { kind: "view", trial, ticket }, resolve };
      this.sync();
    });
  }

  /** Resolves once all is acknowledged and `status` is fresh. */
  sync() {
    this.#due = true;
    return (this.#running ??= this.#run());
  }

  video(number, signal, kind = "trials") {
    return fetch(`/api/coding/${kind}/${number}/video`, { headers: this.#headers, credentials: "omit", signal });
  }

  /** Record a step before the trials, however many tries it takes. A refusal has a `detail`. */
  async pass(step, body = {}) {
    for (let tries = 1; ; tries++) {
      const { code, reply } = await this.#post("step", { step, ...body });
      const reached = code === 200 || code === 400;
      this.dispatchEvent(new CustomEvent("unsaved", { detail: { offline: !reached } }));
      if (reached) return reply;
      await backOff(tries);
    }
  }

  /** Resolves only if the server could not be reached. */
  async withdraw() {
    this.#leaving = true;
    const { code } = await this.#post("withdraw", {});
    if (code === 200) await this.#leave();
  }

  async #post(path, body) {
    const { code, reply } = await post(path, body, this.#headers).catch(() => ({}));
    if (code === 401 && reply.unknown_coder) await this.#leave();
    return { code, reply };
  }

  async #leave() {
    forgetCoder(this.#leaving ? "#withdrawn" : "");
    location.reload();
    await once(window, "pagehide");
  }

  async #run() {
    await sleep(0); // lets an answer and the next viewing share a request
    let tries = 0;
    while (this.#due || this.#view || outbox.list().length) {
      this.#due = false;
      const reached = await this.#exchange();
      this.#due ||= !reached;
      tries = reached ? 0 : tries + 1;
      this.dispatchEvent(new CustomEvent("unsaved", { detail: { offline: !reached } }));
      if (!reached) await backOff(tries);
    }
    this.#running = null;
  }

  async #exchange() {
    const events = outbox.list().slice(0, EVENTS_PER_REQUEST);
    const view = this.#view;
    const body = { events: view ? [...events, view.event] : events };
    const { code, reply } = await this.#post("sync", body);
    if (code === 400 && events[reply.event]) {
      outbox.remove(events[reply.event]);
      if (events[reply.event].kind === "answer") this.dispatchEvent(new CustomEvent("refused", reply));
      return (this.#due = true);
    }
    if (code !== 200 || !reply.trials) return false;
    events.forEach(outbox.remove);
    this.status = reply;
    this.dispatchEvent(new Event("status"));
    if (view && view === this.#view) this.#view = null;
    view?.resolve(reply.viewing);
    return true;
  }
}
