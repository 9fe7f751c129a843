// The browser's one store of what has been typed and is not yet on the server: answers, code and
// the playground's fields. Each entry is under its owner's mark, so nobody else is shown it.

// Storage can be blocked or full, and then an entry lasts only as long as the page.
const inPage = new Map();

const keyOf = (owner, name) => `draft:${owner}:${name}`;

export function readDraft(owner, name) {
  const key = keyOf(owner, name);
  try {
    return inPage.has(key) ? inPage.get(key) : localStorage.getItem(key);
  } catch {
    return null;
  }
}

/** Stores the text, or with `null` removes the entry. Says whether that will outlast the page. */
export function writeDraft(owner, name, text) {
  const key = keyOf(owner, name);
  try {
    if (text === null) localStorage.removeItem(key);
    else localStorage.setItem(key, text);
    inPage.delete(key);
    return true;
  } catch {
    inPage.set(key, text);
    return false;
  }
}
