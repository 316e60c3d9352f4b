// Sends a form[data-recording-upload]'s files in chunks, and carries on after a lost connection or a reload.
// An earlier upload is resumed only if every chunk stored of it matches the chosen file.

const CHUNK_BYTES = 4 * 2 ** 20;
const CHUNK_PATIENCE_MS = 10 * 60_000;
const LONGEST_PAUSE_MS = 10_000;
const MAX_SERVER_ERRORS = 5;

// Browsers offer their own digests only over HTTPS, which a lab's server may lack.
const CRC_TABLE = Int32Array.from({ length: 256 }, (_, value) => {
  for (let bit = 0; bit < 8; bit++) value = value & 1 ? 0xedb88320 ^ (value >>> 1) : value >>> 1;
  return value;
});

function crc32(bytes) {
  let crc = -1;
  for (let index = 0; index < bytes.length; index++) crc = CRC_TABLE[(crc ^ bytes[index]) & 255] ^ (crc >>> 8);
  return ~crc >>> 0;
}

async function read(file, offset, size) {
  try {
    return new Uint8Array(await file.slice(offset, offset + size).arrayBuffer());
  } catch {
    throw new Error(`${file.name}: The file changed or can no longer be read. Choose it again.`);
  }
}

const megabytes = (bytes) => Math.ceil(bytes / 2 ** 20).toLocaleString("en");

class Sender {
  constructor(form) {
    this.form = form;
    this.fields = Object.fromEntries(new FormData(form));
  }

  show(text, file, done) {
    this.form.querySelector("[role=status]").textContent = text;
    if (!file) return;
    this.form.querySelector("[data-amount]").textContent = `${megabytes(done)} of ${megabytes(file.size)} MB`;
    this.form.querySelector("progress").value = done / file.size;
  }

  // Waits out a lost connection or a restarting server. Throws what the server refuses.
  async ask(path, { method = "GET", type = "application/json", body } = {}) {
    const headers = { "X-CSRFToken": this.fields.csrfmiddlewaretoken, "Content-Type": type };
    for (let pause = 500, errors = 0; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
      const signal = AbortSignal.timeout(CHUNK_PATIENCE_MS);
      const response = await fetch(this.form.action + path, { method, headers, body, signal }).catch(() => null);
      const answer = await response?.json().catch(() => null);
      if (response?.ok && answer) return answer;
      if (response?.status === 404) return null;
      if (response?.status >= 400 && response.status < 500) {
        throw new Error(Object.values(answer ?? {}).flat()[0] ?? `The server refused the upload (${response.status}).`);
      }
      if (response?.status === 500 && ++errors === MAX_SERVER_ERRORS) {
        throw new Error("The server could not store the file. Its disk may be full. What was sent is kept.");
      }
      this.show("The connection is lost. The upload carries on when it is back…");
      await new Promise((resolve) => setTimeout(resolve, pause));
    }
  }

  async isStartOf(upload, file) {
    for (const chunk of upload.chunks) {
      this.show(`Comparing ${file.name} with what was sent before…`, file, chunk.offset);
      if (crc32(await read(file, chunk.offset, chunk.size)) !== chunk.crc32) return false;
    }
    return true;
  }

  // An upload keeps what it began with. A corrected subject must not be dropped unseen: it decides who may watch.
  agreeing(upload) {
    for (const field of ["subject", "task", "name"]) {
      const typed = this.fields[field]?.trim();
      if (!typed || typed === upload[field]) continue;
      const began = upload[field] ? `with the ${field} “${upload[field]}”` : `with no ${field}`;
      throw new Error(`${upload.file_name}: Its upload began ${began}. Empty that field to carry on, or remove the unfinished upload.`);
    }
    return upload;
  }

  async earlierUpload(file) {
    const wanted = ({ file_name, size, recording, job }) =>
      file_name === file.name && size === file.size && `${recording ?? ""}` === (this.fields.recording ?? "") && job?.state !== "failed";
    for (const { id } of (await this.ask(""))?.results.filter(wanted).reverse() ?? []) {
      const upload = await this.ask(`${id}/`);
      // With no chunk to compare, it may be another file that is being sent from elsewhere.
      if (upload?.chunks.length && (await this.isStartOf(upload, file))) return this.agreeing(upload);
    }
    return null;
  }

  async send(file) {
    this.show(`Sending ${file.name}…`, file, 0);
    const body = JSON.stringify({ ...this.fields, file_name: file.name, size: file.size });
    let upload = (await this.earlierUpload(file)) ?? (await this.ask("", { method: "POST", body }));
    // The offset is counted here, so that no byte of this file is skipped without being compared.
    for (let offset = upload?.received; upload && offset < file.size; offset += CHUNK_BYTES) {
      this.show(`Sending ${file.name}…`, file, offset);
      const chunk = { method: "PUT", type: "application/octet-stream", body: await read(file, offset, CHUNK_BYTES) };
      upload = await this.ask(`${upload.id}/chunks/${offset}/`, chunk);
    }
    if (!upload) throw new Error(`${file.name}: This upload was finished or removed meanwhile. Reload the page.`);
  }
}

const stay = (event) => event.preventDefault();

async function sendAll(form, input) {
  const [state, alert] = ["[data-upload-state]", "[role=alert]"].map((part) => form.querySelector(part));
  const files = [...input.files];
  const sender = new Sender(form);
  const refusals = [];
  const controls = [...form.elements];
  for (const control of controls) control.disabled = true;
  [state.hidden, alert.hidden] = [false, true];
  addEventListener("beforeunload", stay);
  if (files.length > 1) delete sender.fields.name;
  for (const file of files) await sender.send(file).catch((error) => refusals.push(error.message));
  removeEventListener("beforeunload", stay);
  if (!refusals.length) return location.reload();
  if (refusals.length < files.length) refusals.push("The other files were sent. Reload the page to see them.");
  for (const control of controls) control.disabled = false;
  Object.assign(alert, { hidden: false, textContent: refusals.join("\n") });
  state.hidden = true;
}

for (const form of document.querySelectorAll("form[data-recording-upload]")) {
  const input = form.querySelector("[type=file]");
  form.addEventListener("submit", stay);
  const sendChosen = () => {
    if (input.files.length && form.reportValidity()) sendAll(form, input);
    input.value = "";
  };
  input.addEventListener("change", sendChosen);
  sendChosen(); // what was chosen while this script was on its way
  for (const name of ["dragenter", "dragleave", "drop"]) {
    input.addEventListener(name, () => input.parentElement.classList.toggle("over", name === "dragenter"));
  }
}
