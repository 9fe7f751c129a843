// After a sign-out, Back must not show the next person what the browser has kept: a cached page,
// a form's values, history.state or storage. The server changes this cookie at each sign-out.
const current = () => document.cookie.match(/(?:^|; )handover=(\w+)/)?.[1] ?? "";
const atLoad = current();

function stampHistory() {
  history.replaceState({ ...history.state, handover: atLoad }, "");
}

function loadAfresh() {
  document.documentElement.hidden = true;
  history.replaceState({ handover: current() }, "", location.pathname);
  location.replace(location.pathname);
}

// Clear-Site-Data is ignored over plain HTTP, which is how a classroom's own server is reached.
function clearStorage() {
  if (!document.cookie.includes(`storage_cleared=${atLoad}`)) localStorage.clear();
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API needs HTTPS.
  document.cookie = `storage_cleared=${atLoad}; path=/; max-age=34560000; samesite=lax`;
  // Each tab has its own.
  if (sessionStorage.getItem("handover") !== atLoad) sessionStorage.clear();
  sessionStorage.setItem("handover", atLoad);
}

try {
  if (atLoad) clearStorage();
} catch {
  // Storage is blocked, so it holds nothing.
}

const isRevisit = performance.getEntriesByType("navigation")[0]?.type !== "navigate";
if (isRevisit && (history.state?.handover ?? "") !== atLoad) loadAfresh();
else stampHistory();

addEventListener("pageshow", ({ persisted }) => persisted && current() !== atLoad && loadAfresh());
// Entries that share this document. One without a stamp has just been made by a link within it.
addEventListener("popstate", ({ state }) => {
  if (state?.handover !== undefined && state.handover !== current()) loadAfresh();
  else stampHistory();
});
// htmx overwrites the state of the entry that it leaves, and of the one that it makes.
for (const type of [
  "htmx:beforeHistoryUpdate",
  "htmx:pushedIntoHistory",
  "htmx:replacedInHistory",
]) {
  addEventListener(type, stampHistory);
}
