// Sends dropped files and folders to the API, and says what became of each.
const UPLOADS_AT_ONCE = 2;

// Unlike fetch, XMLHttpRequest reports how much of the file is sent.
function send(url, file, report) {
  const request = new XMLHttpRequest();
  const lastLine = () => JSON.parse(request.responseText.split("\n").at(-2) ?? "{}");
  request.open("POST", url);
  request.setRequestHeader(csrf.dataset.header, csrf.content);
  request.setRequestHeader("Accept", "application/x-ndjson");
  request.upload.onprogress = (event) => report("Sending", event.loaded / (event.total || 1));
  request.upload.onload = () => report("Reading");
  request.onprogress = () => {
    const [done, total] = (request.status === 200 && lastLine().progress) || [];
    if (total) report(`Reading ${done} of ${total}`, done / total);
  };
  return new Promise((resolve) => {
    request.onloadend = () => {
      if (request.status === 200) return resolve(lastLine());
      if (request.status !== 429) return resolve({ failure: { message: failureOf(request.status, request.responseText) } });
      report("Waiting for the engine", 0);
      setTimeout(() => resolve(send(url, file, report)), 1000 * request.getResponseHeader("Retry-After"));
    };
    request.send(file);
  });
}

function outcomeOf(added) {
  const kept = added.earlier_versions.length + added.others_versions.length;
  const learned = added.messages ? `Learned ${added.messages} new messages.` : "Learned.";
  const notes = [
    added.already_stored ? `Already had it, as ${added.name}.` : learned,
    added.replaced && `Earlier versions replaced: ${added.replaced}.`,
    kept && `Earlier versions kept: ${kept}.`,
  ];
  return [...notes, ...added.warnings].filter(Boolean).join(" ");
}

// Returns what to tell about the file, or throws why it was not stored.
async function store(file, query, report) {
  const unreadable = () => Promise.reject(new Error("The browser cannot open it. Check that it is still there."));
  const start = await file.slice(0, 64).text().catch(unreadable);
  const isExport = !query.instead_of && /^\s*{\s*"knowqa_archive"/.test(start);
  const [operation, values] = isExport ? ["restore", { memory: query.memory }] : ["add_bytes", query];
  const { result, failure } = await send(`/v1/memory/${operation}?${new URLSearchParams(values)}`, file, report);
  if (result === undefined) throw new Error(failure?.message ?? UNREACHABLE);
  if (query.instead_of) destination = `/document?id=${result.id}`;
  return isExport ? "Restored from this export." : outcomeOf(result);
}

async function upload(file, query, row) {
  const [status, bar] = row.querySelectorAll("small, progress");
  const report = (text, share) => {
    status.textContent = text;
    share === undefined ? bar.removeAttribute("value") : (bar.value = share);
  };
  try {
    status.textContent = await store(await file, query, report);
    row.className = "done";
  } catch (error) {
    status.textContent = error.message;
    row.className = "error";
    byId("uploads").prepend(row); // where a long list cannot hide it
  }
  bar.remove();
  sumUp();
}

function sumUp() {
  const count = (rows) => byId("uploads").querySelectorAll(rows).length;
  const [stored, failed, left] = [".done", ".error", "progress"].map(count);
  const parts = [`${stored} stored`, failed && `${failed} not stored`, left && `${left} to go`];
  Object.assign(byId("batch"), { hidden: false, className: failed ? "error" : "" });
  byId("batch").textContent = `${parts.filter(Boolean).join(", ")}.`;
}

const waiting = [];
let running = 0;
let destination; // the page of a document that replaced this one

async function drain() {
  running += 1;
  while (waiting.length) await upload(...waiting.shift());
  running -= 1;
  if (running) return;
  if (destination) return location.replace(destination);
  byId("answer")?.replaceChildren(); // it may quote what was just replaced
  await renew();
}

// Each has a name, a file or the promise of one, and in a folder a path.
// Files of one name keep their folders, or one would replace the other.
async function add(dropped) {
  const query = { ...JSON.parse(byId("drop").dataset.arguments), replace: byId("replace")?.checked ? "all" : false };
  const files = await dropped;
  if (!files.length) return notify("There are no files in that folder.");
  if (query.instead_of && files.length > 1) return notify("One file replaces this document. Drop only that one.");
  const namesakes = Map.groupBy(files, ({ name }) => name);
  for (const { name: own, path = own, file } of files) {
    const name = namesakes.get(own).length > 1 ? path : own;
    const row = byId("upload").content.firstElementChild.cloneNode(true);
    row.querySelector("b").textContent = name;
    byId("uploads").append(row);
    waiting.push([file, { ...query, name }, row]);
    if (running < UPLOADS_AT_ONCE) drain();
  }
  sumUp();
}

async function filesIn(entry) {
  if (entry.isFile) return [{ name: entry.name, path: entry.fullPath.slice(1), file: new Promise((...ends) => entry.file(...ends)) }];
  const [reader, files] = [entry.createReader(), []];
  for (let some; (some = await new Promise((...ends) => reader.readEntries(...ends))).length; ) {
    const visible = some.filter(({ name }) => !/^(\.|~\$)/.test(name)); // hidden files, and Office's locks
    for (const inner of visible) files.push(...(await filesIn(inner)));
  }
  return files;
}

async function filesOf(items) {
  const found = [...items].filter(({ kind }) => kind === "file").map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry?.isDirectory ? filesIn(entry) : [{ name: file.name, file }];
  });
  return (await Promise.all(found)).flat();
}

if (byId("drop")) {
  byId("drop").querySelector("input").addEventListener("change", ({ target }) => {
    add([...target.files].map((file) => ({ name: file.name, file })));
    target.value = "";
  });
  // The whole page takes files: a near miss would otherwise make the browser open the file.
  for (const type of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      byId("drop").classList.toggle("over", type === "dragover");
      if (type === "drop") add(filesOf(event.dataTransfer.items)).catch(() => notify("The browser cannot open that folder."));
    });
  }
  addEventListener("beforeunload", (event) => running && event.preventDefault());
}
