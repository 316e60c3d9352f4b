// Sends a form[data-upload]'s files with progress, in batches, then follows the server's `next` address.
// Each batch holds the form's other fields, `files`, their relative `paths`, and `last` on the final one.
// What the server answers under `carry` is sent back with the later batches. A refusal is {"detail": text}.

const BATCH_FILES = 250;
const BATCH_BYTES = 32 * 2 ** 20;

function batches(files) {
  const all = [[]];
  let bytes = 0;
  for (const entry of files) {
    if (all.at(-1).length && (all.at(-1).length >= BATCH_FILES || bytes + entry.file.size > BATCH_BYTES)) {
      all.push([]);
      bytes = 0;
    }
    all.at(-1).push(entry);
    bytes += entry.file.size;
  }
  return all;
}

async function filesUnder(entry) {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile) return [{ path: entry.fullPath.slice(1), file: await new Promise(entry.file.bind(entry)) }];
  const reader = entry.createReader();
  const found = [];
  for (let children; (children = await new Promise(reader.readEntries.bind(reader))).length; ) {
    found.push(...(await Promise.all(children.map(filesUnder))).flat());
  }
  return found;
}

function post(address, body, onProgress) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest(); // fetch reports no upload progress
    request.open("POST", address);
    request.responseType = "json";
    request.upload.onprogress = ({ loaded }) => onProgress(loaded);
    request.onerror = () => reject(new Error("The connection broke during the upload. Send the files again."));
    request.onload = () => {
      if (request.status < 300 && request.response) resolve(request.response);
      else reject(new Error(request.response?.detail ?? "The server refused the upload. Reload the page and try again."));
    };
    request.send(body);
  });
}

const sizeOf = (files) => files.reduce((sum, { file }) => sum + file.size, 0);
const stay = (event) => event.preventDefault();

async function send(form, files) {
  const [bar, status, alert, input] = ["progress", "[data-sent]", "[role=alert]", "[type=file]"].map((part) => form.querySelector(part));
  if (!files.length || !bar.hidden || !form.reportValidity()) return void (input.value = "");
  Object.assign(bar, { hidden: false, max: sizeOf(files) || 1, value: 0 });
  alert.hidden = true;
  status.hidden = files.length < 2;
  addEventListener("beforeunload", stay);
  let reply = {};
  let done = 0;
  try {
    const all = batches(files);
    for (const batch of all) {
      const body = new FormData(form);
      for (const [name, value] of Object.entries(reply.carry ?? {})) body.set(name, value);
      for (const { path, file } of batch) {
        body.append("files", file);
        body.append("paths", path);
      }
      if (batch === all.at(-1)) body.set("last", "true");
      const sent = bar.value;
      status.textContent = `Sending files: ${done.toLocaleString("en")} of ${files.length.toLocaleString("en")} done`;
      done += batch.length;
      reply = await post(form.action, body, (loaded) => (bar.value = sent + Math.min(loaded, sizeOf(batch))));
    }
  } catch (error) {
    Object.assign(alert, { hidden: false, textContent: error.message });
    bar.hidden = status.hidden = true;
    input.value = "";
    return;
  } finally {
    removeEventListener("beforeunload", stay);
  }
  location.assign(reply.next);
}

for (const form of document.querySelectorAll("form[data-upload]")) {
  const zone = form.querySelector(".drop");
  form.addEventListener("submit", stay);
  const sendChosen = ({ target }) => {
    const chosen = [...target.files].map((file) => ({ path: file.webkitRelativePath || file.name, file }));
    send(form, chosen.filter(({ path }) => !path.includes("/.")));
  };
  zone.addEventListener("change", sendChosen);
  sendChosen({ target: zone.querySelector("input") }); // what was chosen while this script was on its way
  const folder = Object.assign(document.createElement("input"), { type: "file", webkitdirectory: true, onchange: sendChosen });
  form.querySelector("[data-folder]")?.addEventListener("click", () => Object.assign(folder, { value: "" }).click());
  zone.addEventListener("dragenter", () => zone.classList.add("over"));
  zone.addEventListener("dragleave", () => zone.classList.remove("over"));
  zone.addEventListener("drop", async (event) => {
    event.preventDefault();
    zone.classList.remove("over");
    const entries = [...event.dataTransfer.items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
    send(form, (await Promise.all(entries.map(filesUnder))).flat());
  });
}
