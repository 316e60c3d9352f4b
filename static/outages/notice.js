// htmx shows nothing when a request fails, and a part that reloads itself would stop for good.

const OUTAGES = [503, 507];
const RETRY_MS = 2000;
const notice = Object.assign(document.createElement("p"), { className: "notice bad", role: "alert" });

document.addEventListener("htmx:afterRequest", ({ detail: { xhr, requestConfig } }) => {
  if (OUTAGES.includes(xhr.status) && xhr.getResponseHeader("Content-Type") === "application/json") {
    notice.textContent = JSON.parse(xhr.responseText).detail;
    document.getElementById("main").prepend(notice);
    if (requestConfig.verb !== "get") notice.scrollIntoView({ block: "nearest" });
    notice.dataset.verb = requestConfig.verb;
  } else if (xhr.status && notice.dataset.verb === requestConfig.verb) notice.remove();
});

function loadAgain({ detail: { requestConfig } }) {
  const { elt, verb } = requestConfig;
  if (verb !== "get" || !elt.getAttribute("hx-trigger")?.startsWith("load")) return;
  setTimeout(() => elt.isConnected && htmx.ajax("get", elt.getAttribute("hx-get"), { source: elt }), RETRY_MS);
}
document.addEventListener("htmx:sendError", loadAgain);
document.addEventListener("htmx:responseError", (event) => event.detail.xhr.status > 500 && loadAgain(event));
