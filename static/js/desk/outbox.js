// A vote or a grade is kept here before it is sent, and until the server says that it has it. Sending it
// again is harmless: the server knows a vote by its seat token.

import * as clock from "./clock.js";
import * as drafts from "./drafts.js";
import { csrfHeader, desk, find, findAll, shownToken } from "./page.js";
import { Shelf } from "./storage.js";

const SLOW = 2000;
const RETRY_AT_MOST = 15_000;

const outbox = new Shelf("outbox");
let sending, sent, trouble, retry;
let delay = 500;
let turn = 0;

desk.addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.matches("#vote, #grade, #skip")) return;
  event.preventDefault();
  if (!event.submitter?.name) return;
  if (form.id === "skip" && !isExplained(form, event.submitter)) return;
  // A vote that could not be sent can still be corrected; one that is on its way cannot.
  if (!outbox.get(shownToken()) || trouble) {
    const data = new FormData(form);
    data.delete("csrfmiddlewaretoken");
    data.set(event.submitter.name, event.submitter.value);
    data.set("seconds", clock.seconds());
    outbox.set(shownToken(), { url: form.getAttribute("action"), fields: [...data] });
  }
  form.closest("[popover]")?.togglePopover(false);
  showUnsent();
  turn = 0;
  deliver();
});

// What was typed as a comment goes with a skip too. A report needs some words.
function isExplained(form, { value: why }) {
  const note = form.elements.comment;
  if (why !== "later") note.value ||= find("#vote, #grade").elements.comment.value;
  note.required = why === "problem";
  const isValid = note.reportValidity();
  note.required = false;
  return isValid;
}

// Going back needs the server. Without it, the browser would show its error page instead.
desk.addEventListener("click", (event) => {
  const isCutOff = trouble === "unsent" || !navigator.onLine;
  if (isCutOff && event.target.closest("[data-keys=KeyB]")) event.preventDefault();
});

export async function deliver() {
  // The pair in view first, and then each in turn: one that always fails must not hold up the rest.
  const waiting = outbox.keys().sort((a, b) => (b === shownToken()) - (a === shownToken()));
  if (sending || !waiting.length) return;
  const token = waiting[turn++ % waiting.length];
  sending = token;
  clearTimeout(retry);
  const slow = setTimeout(() => report(trouble ?? "unsent"), SLOW);
  const { url, fields } = outbox.get(token);
  sent = JSON.stringify(fields);
  const values = {};
  for (const [name, value] of fields) (values[name] ??= []).push(value);
  await request("POST", url, { values, headers: csrfHeader() }).catch(() => report("unsent"));
  clearTimeout(slow);
  sending = undefined;
  delay = outbox.get(token) ? Math.min(2 * delay, RETRY_AT_MOST) : 500;
  retry = setTimeout(deliver, delay);
}

const request = (verb, url, options) =>
  htmx.ajax(verb, url, { source: desk, target: desk, swap: "innerHTML settle:0ms", ...options });

desk.addEventListener("htmx:beforeOnLoad", (event) => {
  const { xhr, requestConfig } = event.detail;
  if (event.target !== desk || requestConfig.verb !== "post") return;
  if (!xhr.getResponseHeader("Desk-Received")) {
    event.preventDefault();
    return report(xhr.status === 403 ? "signed-out" : "unsent");
  }
  const isPutOff = outbox.get(sending)?.fields.some((field) => `${field}` === "why,later");
  if (xhr.status === 200 && !isPutOff) drafts.discard(sending);
  clock.discard(sending);
  // Unless it was corrected meanwhile. Then that is sent too, and the server says which stands.
  if (JSON.stringify(outbox.get(sending)?.fields) === sent) outbox.remove(sending);
  trouble = undefined;
});

function report(kind) {
  trouble = kind;
  showUnsent();
}

export function showUnsent() {
  const waiting = outbox.get(shownToken());
  for (const kind of ["unsent", "signed-out"]) {
    find(`.notice.${kind}`).hidden = trouble !== kind || !outbox.keys().length;
  }
  if (!waiting) return;
  const choice = new Map(waiting.fields).get("choice");
  find("#vote")?.classList.add("waiting");
  for (const button of findAll("#vote [name=choice]")) {
    button.setAttribute("aria-current", button.value === choice);
  }
  // What is typed now could no longer go with the vote.
  for (const box of findAll("#vote .remarks, #grade, .handing-in")) box.inert = true;
}

outbox.onChange((token, isDelivered) => {
  if (!isDelivered) {
    retry = setTimeout(deliver, SLOW); // in case that tab is closed first
    return showUnsent();
  }
  trouble = undefined;
  showUnsent();
  if (token === shownToken() && !sending) request("GET", desk.dataset.url).catch(() => {});
});
addEventListener("online", deliver);
