// Sends the page's forms and files to the API, then takes the changed parts from a freshly rendered page.
"use strict";
const UPLOADS_AT_ONCE = 2;
const UNREACHABLE = "The engine cannot be reached. Check that it runs, then try again.";
const csrf = document.querySelector("meta[name=csrf]");
const byId = (id) => document.getElementById(id);

function notify(message) {
  byId("notice").textContent = message;
  byId("notice").hidden = !message;
}

let refreshes = 0;

async function refresh() {
  const turn = ++refreshes;
  const response = await fetch(location.href, { headers: { Accept: "text/html" } });
  if (!response.ok) return location.reload();
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  if (turn !== refreshes) return; // a newer one is on its way
  for (const part of fresh.querySelectorAll("[data-live]")) byId(part.id).replaceWith(part);
}

function failureOf(status, body) {
  if (status === 401) return "You are signed out. Reload the page.";
  try {
    return JSON.parse(body).message;
  } catch {
    return `${UNREACHABLE} (${status})`;
  }
}

async function submit(form) {
  const { post, show, save } = form.dataset;
  const response = await fetch(post, {
    method: "POST",
    headers: { "Content-Type": "application/json", [csrf.dataset.header]: csrf.content },
    body: JSON.stringify({ ...JSON.parse(form.dataset.arguments ?? "{}"), ...Object.fromEntries(new FormData(form)) }),
  });
  if (!response.ok) return notify(failureOf(response.status, await response.text()));
  notify("");
  if (show) {
    byId(show).innerHTML = await response.text(); // rendered and escaped by the server
  } else if (save) {
    const href = URL.createObjectURL(await response.blob());
    Object.assign(document.createElement("a"), { href, download: save }).click();
  } else {
    byId("answer")?.replaceChildren(); // it may quote what was just removed
    await refresh();
  }
}

// A list may change between the clicks of a double click, which would then press another row's button.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("form[data-post] button")) event.preventDefault();
});

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.dataset.post) return;
  event.preventDefault();
  if (form.dataset.confirm && !confirm(form.dataset.confirm)) return;
  const button = form.querySelector("button");
  button.disabled = true;
  await submit(form).catch(() => notify(UNREACHABLE));
  button.disabled = false;
});

// Unlike fetch, XMLHttpRequest reports how much of the file is sent.
function send(file, report) {
  const query = { ...JSON.parse(byId("drop").dataset.arguments), name: file.name, replace: byId("replace").checked };
  const request = new XMLHttpRequest();
  const lastLine = () => JSON.parse(request.responseText.split("\n").at(-2) ?? "{}");
  request.open("POST", `/v1/memory/add_bytes?${new URLSearchParams(query)}`);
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
      setTimeout(() => resolve(send(file, report)), 1000 * request.getResponseHeader("Retry-After"));
    };
    request.send(file);
  });
}

async function upload(file, row) {
  const [status, bar] = row.querySelectorAll("small, progress");
  const { result, failure } = await send(file, (text, share) => {
    status.textContent = text;
    share === undefined ? bar.removeAttribute("value") : (bar.value = share);
  });
  bar.remove();
  row.className = result ? "done" : "error";
  if (!result) return (status.textContent = failure?.message ?? UNREACHABLE);
  const kept = result.earlier_versions.length ? ["An earlier version is kept too."] : [];
  const learned = result.messages ? `Learned ${result.messages} new messages.` : "Learned.";
  status.textContent = [result.already_stored ? "Already had it." : learned, ...kept, ...result.warnings].join(" ");
  await refresh().catch(() => notify(UNREACHABLE));
}

const waiting = [];
let running = 0;

async function drain() {
  running += 1;
  while (waiting.length) await upload(...waiting.shift());
  running -= 1;
}

function add(files) {
  for (const file of files) {
    const row = byId("upload").content.firstElementChild.cloneNode(true);
    row.querySelector("b").textContent = file.name;
    byId("uploads").append(row);
    waiting.push([file, row]);
    if (running < UPLOADS_AT_ONCE) drain();
  }
}

if (byId("drop")) {
  byId("drop").querySelector("input").addEventListener("change", ({ target }) => {
    add(target.files);
    target.value = "";
  });
  // The whole page takes files: a near miss would otherwise make the browser open the file.
  for (const type of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      byId("drop").classList.toggle("over", type === "dragover");
      if (type === "drop") add(event.dataTransfer.files);
    });
  }
  addEventListener("beforeunload", (event) => running && event.preventDefault());
}
