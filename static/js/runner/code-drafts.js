// Keeps each cell's code as the learner's draft on the server. Empty code stands for the original.
import { Autosave, conflictNotice } from "../autosave.js";

const url = "/runner/drafts/";
// The owner's mark, and by key each stored `{source, seen}`.
const stored = JSON.parse(document.getElementById("code-drafts")?.textContent ?? '{"drafts": {}}');
const cells = new Map();
const otherTabs = new BroadcastChannel("code");
let savedAt = 0;

const autosave = new Autosave({
  locate: () => ({ url, owner: stored.owner }),
  onSaved(key, seen) {
    stored.drafts[key] = { ...stored.drafts[key], seen };
    savedAt = performance.now();
    otherTabs.postMessage(key);
    cells.get(key)?.showSaving("Draft saved");
  },
  onRefused(key, message, status) {
    const notice = status === 409 && offerChoice(key);
    cells.get(key)?.showSaving(message || "Not saved yet. Your code is still here.", true, notice);
  },
});

function offerChoice(key) {
  return conflictNotice(
    "You have saved different code here in another tab or browser.",
    () => autosave.save(key, { overwrite: true }),
    () => catchUp(key),
  );
}

async function fetchStored() {
  const reply = await fetch(url).catch(() => null);
  return reply?.ok ? reply.json() : null;
}

/** Shows what was saved elsewhere, in each cell with nothing unsent and in the one discarded. */
async function catchUp(discarded) {
  const askedAt = performance.now();
  const fresh = await fetchStored();
  if (!fresh) return;
  if (savedAt > askedAt) return catchUp(discarded);
  if (discarded) autosave.forget(discarded);
  for (const [key, draft] of Object.entries(fresh.drafts)) {
    const isSame = draft.seen === stored.drafts[key]?.seen && key !== discarded;
    if (isSame || autosave.unsent.has(key)) continue;
    stored.drafts[key] = draft;
    cells.get(key)?.show(draft.source);
    cells.get(key)?.showSaving("");
  }
}

export function saveCode(key, source) {
  return autosave.queue(key, Object.entries({ key, source, seen: stored.drafts[key]?.seen ?? "" }));
}

/** Registers the cell, and returns the code that it opens with. */
export function openDraft(key, cell) {
  cells.set(key, cell);
  const unsent = autosave.resume(key);
  const source = stored.drafts[key]?.source ?? "";
  if (!unsent || unsent.get("source") === source) return source;
  stored.drafts[key] = { seen: unsent.get("seen") };
  return unsent.get("source");
}

/** Moves into drafts the code that release 0.2.0 kept, with no owner, under `code:` keys. */
export async function adoptOldCode(oldKeys) {
  stored.owner ??= (await fetchStored())?.owner;
  for (const oldKey of stored.owner ? oldKeys : []) {
    const key = oldKey.slice("code:".length);
    const source = localStorage.getItem(oldKey);
    if (source === null) continue;
    // With nothing seen, it cannot replace a draft from another browser without asking.
    stored.drafts[key] = { source, seen: "" };
    if (saveCode(key, source)) localStorage.removeItem(oldKey);
    cells.get(key)?.show(source);
  }
}

otherTabs.onmessage = () => cells.size && catchUp();
addEventListener("pageshow", ({ persisted }) => persisted && cells.size && catchUp());
