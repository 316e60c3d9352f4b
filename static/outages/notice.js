// htmx shows nothing when a request fails, and a part that reloads itself would stop for good.

const OUTAGES = [503, 507];
const RETRY_MS = 2000;
const SIGN_IN = "/sign-in/";
const notice = Object.assign(document.createElement("p"), { className: "notice bad", role: "alert" });

const signedOut = (xhr) => xhr.responseURL.startsWith(location.origin + SIGN_IN);

function trouble(xhr) {
  if (OUTAGES.includes(xhr.status) && xhr.getResponseHeader("Content-Type") === "application/json") return JSON.parse(xhr.responseText).detail;
  if (xhr.status >= 500) return "The server could not finish a request, so this page may be out of date.";
  if (signedOut(xhr)) return "You are signed out. Reload the page to sign in again.";
}

function show(text, { verb }) {
  notice.dataset.verb = verb;
  if (notice.textContent !== text) notice.textContent = text;
  if (!notice.isConnected) document.getElementById("main").prepend(notice);
  if (verb !== "get") notice.scrollIntoView({ block: "nearest" });
}

document.addEventListener("htmx:afterRequest", ({ detail: { xhr, requestConfig } }) => {
  const text = trouble(xhr);
  if (text) show(text, requestConfig);
  else if (xhr.status && notice.dataset.verb === requestConfig.verb) notice.remove();
});
document.addEventListener("htmx:sendError", ({ detail }) => show("The server cannot be reached, so this page may be out of date.", detail.requestConfig));
// Or the whole sign-in page would land inside this one.
document.addEventListener("htmx:beforeSwap", ({ detail }) => (detail.shouldSwap &&= !signedOut(detail.xhr)));

function loadAgain({ detail: { requestConfig } }) {
  const { elt, verb } = requestConfig;
  if (verb !== "get" || !elt.getAttribute("hx-trigger")?.startsWith("load")) return;
  setTimeout(() => elt.isConnected && htmx.ajax("get", elt.getAttribute("hx-get"), { source: elt }), RETRY_MS);
}
document.addEventListener("htmx:sendError", loadAgain);
document.addEventListener("htmx:responseError", (event) => event.detail.xhr.status > 500 && loadAgain(event));
