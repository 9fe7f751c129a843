// Sends drafts to the server as they are typed. Until it has one, a copy waits in the draft store.
import { readDraft, writeDraft } from "./draft-store.js";

const page = Math.random().toString(36).slice(2);
let revision = 0;

/** Returns the fields by which the server orders this page's requests. */
export const stamp = () => ({ page, revision: ++revision });

export class Autosave {
  // By id: the body of the request that will save it.
  unsent = new Map();
  #timers = new Map();

  /**
   * `locate(id)` gives a draft's `{url, owner}`, or nothing once it has left the page.
   * `onSaved(id, fingerprint, status)` and `onRefused(id, message, status)` hear the reply.
   */
  constructor({ locate, onSaved, onRefused }) {
    Object.assign(this, { locate, onSaved, onRefused });
    const saveAll = () => Promise.all([...this.unsent.keys()].map((id) => this.save(id)));
    addEventListener("online", saveAll);
    addEventListener("pagehide", saveAll);
    document.addEventListener("visibilitychange", () => document.hidden && saveAll());
  }

  #entry(id) {
    const { owner, url } = this.locate(id) ?? {};
    return [owner, `${url}:${id}`];
  }

  #saveAfter(id, delay) {
    clearTimeout(this.#timers.get(id));
    const timer = setTimeout(() => this.save(id), delay);
    this.#timers.set(id, timer);
  }

  /** Queues `[name, value]` pairs, and says whether their copy will outlast the page. */
  queue(id, fields) {
    const stamped = Object.entries({ owner: this.locate(id).owner, ...stamp() });
    this.unsent.set(id, new URLSearchParams([...fields, ...stamped]));
    this.#saveAfter(id, 500);
    return writeDraft(...this.#entry(id), String(this.unsent.get(id)));
  }

  /** Queues again what this page or an earlier one left unsent, and returns its fields. */
  resume(id) {
    const body = this.unsent.get(id) ?? new URLSearchParams(readDraft(...this.#entry(id)) ?? "");
    if (!body.has("page")) return null;
    this.unsent.set(id, body);
    this.#saveAfter(id, 0);
    return body;
  }

  forget(id) {
    // The stored copy may by now be another tab's.
    const isOwn = readDraft(...this.#entry(id)) === String(this.unsent.get(id));
    if (isOwn) writeDraft(...this.#entry(id), null);
    this.unsent.delete(id);
  }

  async save(id, { overwrite = false } = {}) {
    const fields = this.unsent.get(id);
    if (!fields || !this.locate(id)) return;
    const body = new URLSearchParams(overwrite ? [...fields, ["overwrite", "1"]] : fields);
    // From the cookie, because signing in from another tab replaces the token.
    const headers = { "X-CSRFToken": document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1] };
    // A request that outlives its page may not be larger than 64 kB.
    const keepalive = String(body).length < 30_000;
    const [status, text] = await fetch(this.locate(id).url, {
      method: "POST",
      headers,
      body,
      keepalive,
    })
      .then(async (reply) => [reply.status, await reply.text()])
      .catch(() => [0]);
    if (this.unsent.get(id) !== fields || !this.locate(id)) return;
    if (status === 200 || status === 410) {
      this.forget(id);
      this.onSaved(id, text, status);
    } else {
      const isPlain = [403, 413].includes(status) && !text.includes("<");
      this.onRefused(id, isPlain ? text : "", status);
      if (!status || status === 429 || status >= 500) this.#saveAfter(id, 5000);
    }
  }
}

/** Returns a notice that asks which to keep: this page's draft, or one saved elsewhere first. */
export function conflictNotice(message, onKeep, onDiscard) {
  const notice = Object.assign(document.createElement("div"), {
    className: "notice warn conflict",
    role: "alert",
    innerHTML: `<p></p><div class="cluster">
      <button class="button small" type="button">Keep this one</button>
      <button class="button small" type="button">Use the saved one</button>
    </div>`,
  });
  notice.querySelector("p").textContent = message;
  const [keep, discard] = notice.querySelectorAll("button");
  keep.onclick = onKeep;
  discard.onclick = onDiscard;
  return notice;
}
