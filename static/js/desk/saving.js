// A grading is saved on the server as it is filled in, so it can be finished on another device.

import * as drafts from "./drafts.js";
import { csrfHeader, desk, find, shownToken } from "./page.js";

const PAUSE = 400;
const RETRY = 10_000;

let timer, isSaving;

const fieldsOf = (form) => new URLSearchParams(new FormData(form));

export function saveSoon(delay = PAUSE) {
  clearTimeout(timer);
  timer = setTimeout(save, delay);
}

// One at a time, or an older save could overtake a newer one.
async function save() {
  const form = find("#grade[data-save]");
  if (!form) return;
  if (isSaving) return saveSoon();
  const [token, body, status] = [shownToken(), fieldsOf(form), find(".saved")];
  const sent = `${body}`;
  body.delete("csrfmiddlewaretoken");
  isSaving = true;
  const headers = { ...csrfHeader(), "HX-Request": "true" };
  const reply = await fetch(form.dataset.save, { method: "POST", body, headers }).catch(() => {});
  isSaving = false;
  if (!reply?.headers.get("Desk-Received")) {
    status.textContent = status.dataset.local;
    if (form.isConnected) saveSoon(RETRY);
  } else if (`${fieldsOf(form)}` === sent) {
    // Or this browser's copy would later undo what was done on another device.
    if (form.isConnected && !find("#skip [name=comment]").value) drafts.discard(token);
    status.textContent = status.dataset.saved;
  }
}

desk.addEventListener("input", ({ target }) => {
  if (target.form?.id !== "grade") return;
  find(".saved").textContent = "";
  saveSoon();
});
