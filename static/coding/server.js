// The line to the server. One request is out at a time; it carries all that waits, and is repeated until acknowledged.

import { backOff, once, say, settings, sleep } from "./common.js";
import { forgetCoder, outbox, proposedToken, saveToken, savedToken } from "./store.js";

const TIMEOUT_MS = 15_000;
const EVENTS_PER_REQUEST = 40;

const bearing = (token) => ({ Authorization: `Bearer ${token}` });

async function post(path, body, headers = {}) {
  const response = await fetch(`${settings.endpoints ?? "/api/coding"}/${path}`, {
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

/** Fires `status` after each reply, `refused` for an answer that the server will not take, and `unsaved`.
 *  `unknown` means that the server has no such coder, while answers are still unsaved. */
export class Server extends EventTarget {
  status = null;
  isFull = false; // the server's disk, as of its last reply
  #token = savedToken();
  #view = null;
  #due = false;
  #running = null;
  #mayHaveWithdrawn = false;

  get unsaved() {
    return outbox.of(this.#token).filter((event) => event.kind === "answer").length;
  }

  /** The held trials, but for those whose end is still on its way to the server. */
  get trials() {
    const ended = outbox.of(this.#token).filter((event) => event.kind !== "unplayed");
    return this.status.trials.filter(({ number }) => !ended.some((event) => event.trial === number));
  }

  send(event) {
    outbox.add({ ...event, token: this.#token });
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

  /** The right to videos expires during a long pause. It is then renewed, for the caller's next try. */
  async video(number, signal, kind = "trials") {
    const options = { headers: bearing(this.#token), credentials: "omit", signal };
    const response = await fetch(`/api/coding/${kind}/${number}/video`, options);
    if (response.status === 409) await this.sync();
    return response;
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
    const { code, reply } = await post("withdraw", {}, bearing(this.#token)).catch(() => ({}));
    if (code === 200) await this.leave("#withdrawn");
    // A revoked link is unknown too, but its answers stay.
    if (reply?.unknown_coder) await this.leave(this.#mayHaveWithdrawn ? "#withdrawn" : "");
    this.#mayHaveWithdrawn = true; // only the reply may have been lost
  }

  async #post(path, body) {
    const { code, reply } = await post(path, body, bearing(this.#token)).catch(() => ({}));
    this.isFull = code === 507;
    if (!reply?.unknown_coder) return { code, reply };
    if (this.#mayHaveWithdrawn) await this.leave("#withdrawn");
    if (!this.unsaved) await this.leave();
    this.dispatchEvent(new Event("unknown"));
    await once(window, "pagehide");
    return {};
  }

  /** Forget this coder and their unsent answers. */
  async leave(hash = "") {
    forgetCoder(this.#token, hash);
    location.reload();
    await once(window, "pagehide");
  }

  async #run() {
    await sleep(0); // lets an answer and the next viewing share a request
    let tries = 0;
    while (this.#due || this.#view || outbox.list().length) {
      this.#due = false;
      const reached = (await this.#handInOthers()) && (await this.#exchange());
      this.#due ||= !reached;
      tries = reached ? 0 : tries + 1;
      this.dispatchEvent(new CustomEvent("unsaved", { detail: { offline: !reached } }));
      if (!reached) await backOff(tries);
    }
    this.#running = null;
  }

  /** What was left under an earlier token goes under that token, since it may be another coder's. */
  async #handInOthers() {
    for (const event of outbox.list().filter(({ token }) => token !== this.#token)) {
      const { code } = await post("sync", { events: [event] }, bearing(event.token)).catch(() => ({}));
      if (![200, 400, 401].includes(code)) return false;
      outbox.remove(event);
    }
    return true;
  }

  async #exchange() {
    const events = outbox.of(this.#token).slice(0, EVENTS_PER_REQUEST);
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
