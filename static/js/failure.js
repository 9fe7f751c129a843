// When an htmx request fails the page is left as it is, and a notice offers to send it again.

const notice = document.getElementById("failure");
let failed = null;

const isPlain = (xhr) => xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
const isBusy = (xhr) => xhr.getResponseHeader("X-Busy") !== null;

function reason(xhr) {
  if (!xhr.status) return "The server cannot be reached.";
  if (isBusy(xhr)) return "The server is busy, so this page will try again in a moment.";
  if (isPlain(xhr)) return xhr.responseText;
  if (xhr.status === 403) return "The server did not accept this page’s form. Are cookies blocked?";
  if (xhr.status === 404) return "That is no longer here.";
  if (xhr.status === 429) return "That was too many requests. Wait a moment.";
  return `The server could not do that (error ${xhr.status}).`;
}

function show({ detail }) {
  if (detail.elt.closest("[data-own-errors]")) return;
  failed = detail;
  notice.hidden = false;
  const kept = detail.elt.closest("form") ? " What you entered is still here." : "";
  notice.querySelector("p").textContent = reason(detail.xhr) + kept;
  if (isBusy(detail.xhr)) retryWhenFree(detail);
}

function hide() {
  // Hiding the button that has the focus would send a keyboard back to the top of the page.
  if (notice.contains(document.activeElement)) {
    (failed.requestConfig.triggeringEvent?.submitter ?? failed.elt).focus({ preventScroll: true });
  }
  notice.hidden = true;
  failed = null;
}

function resend({ elt, target, requestConfig }) {
  const { verb, path, triggeringEvent } = requestConfig;
  if (elt instanceof HTMLFormElement && triggeringEvent?.type === "submit") {
    elt.requestSubmit(triggeringEvent.submitter);
  } else {
    htmx.ajax(verb, path, { source: elt, target });
  }
}

function retry() {
  const detail = failed;
  hide();
  resend(detail);
}

// A busy server has done nothing, so it is safe to ask again. Chance spreads a class out.
function retryWhenFree(detail) {
  const seconds = Number(detail.xhr.getResponseHeader("Retry-After")) * (1 + Math.random());
  setTimeout(() => failed === detail && retry(), seconds * 1000);
}

for (const name of ["htmx:sendError", "htmx:timeout", "htmx:responseError"]) {
  document.addEventListener(name, show);
}
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  // Plain text is the server's own refusal, not a form with errors: it must not replace one.
  if (detail.xhr.status >= 400 && isPlain(detail.xhr)) {
    Object.assign(detail, { isError: true, shouldSwap: false });
  }
  if (!detail.isError && detail.requestConfig.elt === failed?.elt) hide();
});
notice.querySelector("[data-retry]").addEventListener("click", retry);
notice.querySelector("[data-dismiss]").addEventListener("click", hide);
