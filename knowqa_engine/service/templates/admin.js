// Sends the page's forms to the API, then takes the changed parts from a freshly rendered page.
"use strict";
const UNREACHABLE = "The engine cannot be reached. Check that it runs, then try again.";
const csrf = document.querySelector("meta[name=csrf]");
const byId = (id) => document.getElementById(id);
const argumentsOf = (form) => ({ ...JSON.parse(form.dataset.arguments ?? "{}"), ...Object.fromEntries(new FormData(form)) });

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
  // A row that is still there keeps what is being typed in it.
  const kept = new Map([...document.querySelectorAll("[data-keep]")].map((row) => [row.dataset.keep, row]));
  for (const row of fresh.querySelectorAll("[data-keep]")) row.replaceWith(kept.get(row.dataset.keep) ?? row);
  for (const part of fresh.querySelectorAll("[data-live]")) byId(part.id).replaceWith(part);
}

const renew = () => refresh().catch(() => notify(UNREACHABLE));

// Searching and paging stay on the page, where files may be on their way.
function browse(query) {
  history.pushState(null, "", query);
  return renew();
}

addEventListener("popstate", renew);

function failureOf(status, body) {
  if (status === 401) return "You are signed out. Reload the page.";
  try {
    return JSON.parse(body).message;
  } catch {
    return `${UNREACHABLE} (${status})`;
  }
}

async function submit(form) {
  const { post, show, save, then } = form.dataset;
  const response = await fetch(post, {
    method: "POST",
    headers: { "Content-Type": "application/json", [csrf.dataset.header]: csrf.content },
    body: JSON.stringify(argumentsOf(form)),
  });
  if (!response.ok) return notify(failureOf(response.status, await response.text()));
  notify("");
  if (show !== undefined) {
    form.nextElementSibling.innerHTML = await response.text(); // rendered and escaped by the server
  } else if (then) {
    location.assign(then + encodeURIComponent((await response.json()) ?? ""));
  } else if (save) {
    const href = URL.createObjectURL(await response.blob());
    Object.assign(document.createElement("a"), { href, download: save }).click();
  } else {
    byId("answer")?.replaceChildren(); // it may quote what was just removed
    await refresh();
  }
}

document.addEventListener("click", async (event) => {
  // A list may change between the clicks of a double click, which would then press another row's button.
  if (event.detail > 1 && event.target.closest("form[data-post] button")) event.preventDefault();
  const link = event.target.closest(".pages a");
  if (!link || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  const part = link.closest("[data-live]").id;
  await browse(link.href);
  if (byId(part).getBoundingClientRect().top < 0) byId(part).scrollIntoView();
});

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.dataset.post && form.role !== "search") return;
  event.preventDefault();
  if (!form.dataset.post) return browse(`?${new URLSearchParams(argumentsOf(form))}`);
  if (form.dataset.confirm && !confirm(form.dataset.confirm)) return;
  const button = form.querySelector("button");
  button.disabled = true;
  await submit(form).catch(() => notify(UNREACHABLE));
  button.disabled = false;
});
