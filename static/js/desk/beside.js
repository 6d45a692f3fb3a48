// A task's document, kept open beside the answers. The server marks what is searched for or quoted.

import { REDRAWN, find, findAll } from "./page.js";

const panel = document.getElementById("beside");
const form = panel.querySelector("form");
const text = panel.querySelector(".prose");
const told = panel.querySelector("[role=status]");

let shown = {}; // its address, what was searched for, and the hit in view
let asked = 0;

async function open(address) {
  const url = new URL(address, location);
  const offered = findAll(".open-beside");
  form.document.replaceChildren(...offered.map((link) => new Option(link.dataset.name, link.pathname)));
  form.document.value = url.pathname;
  setOpen(true);
  if (url.href === shown.url) return goTo(url.search ? 0 : undefined);
  const own = ++asked;
  told.textContent = told.dataset.loading;
  let html;
  try {
    const reply = await fetch(url, { headers: { "HX-Request": "true" }, redirect: "error" });
    if (reply.ok && !reply.headers.has("HX-Redirect")) html = await reply.text();
  } catch {
    // offline: said below
  }
  if (own !== asked) return;
  told.textContent = html === undefined ? told.dataset.failed : "";
  if (html === undefined) return;
  shown = { url: url.href, task: find(".task").id, query: url.searchParams.get("q") };
  text.innerHTML = html;
  text.dispatchEvent(new Event(REDRAWN, { bubbles: true }));
  panel.querySelector(".scrolled").scrollTop = 0;
  goTo(0);
}

function goTo(index) {
  if (index === undefined) return;
  const hits = text.querySelectorAll(".hit");
  text.querySelector(".hit.reached")?.classList.remove("reached");
  shown.index = hits.length ? (index + hits.length) % hits.length : 0;
  const hit = hits[shown.index];
  hit?.classList.add("reached");
  if (hit) {
    // In a workbook, it may be on another sheet.
    const part = [...text.querySelectorAll(".part")].indexOf(hit.closest(".part"));
    text.querySelectorAll(".part-tabs button")[part]?.click();
    hit.scrollIntoView({ block: "center" });
  }
  if (!shown.query) return;
  const place = told.dataset.words.replace("#", shown.index + 1).replace("#", hits.length);
  told.textContent = hit ? place : told.dataset.none;
}

function setOpen(isOpen) {
  panel.hidden = !isOpen;
  document.documentElement.classList.toggle("beside", isOpen);
}

function search(step) {
  const url = new URL(form.document.value, location);
  if (form.q.value.trim()) url.searchParams.set("q", form.q.value.trim());
  if (url.href === shown.url) goTo(shown.index + step);
  else open(url);
}

// It stays open from one pair of a task to the next.
export function keepForTask() {
  if (shown.task === find(".task")?.id) return;
  setOpen(false);
  asked += 1;
  shown = {};
  text.replaceChildren();
  form.reset();
}

document.addEventListener("click", (event) => {
  const link = event.target.closest(".open-beside, a.quotation");
  if (!link || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  const isOpenAlready = link.matches(".open-beside") && shown.url && form.document.value === link.pathname;
  if (isOpenAlready) setOpen(true);
  else open(link.href);
  if (link.matches(".open-beside")) form.q.focus({ preventScroll: true });
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  search(Number(event.submitter?.value ?? 1));
});
form.document.addEventListener("change", () => search(0));
panel.querySelector(".close").addEventListener("click", () => {
  setOpen(false);
  find("#left")?.focus({ preventScroll: true });
});
