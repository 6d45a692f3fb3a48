// The desk works without scripts. These add the keyboard, the view settings, drafts and the outbox.

import * as beside from "./beside.js";
import * as changes from "./changes.js";
import * as checklist from "./checklist.js";
import * as clock from "./clock.js";
import * as differences from "./differences.js";
import * as drafts from "./drafts.js";
import "./guesses.js";
import * as intent from "./intent.js";
import "./keys.js";
import * as outbox from "./outbox.js";
import { desk, find, shownToken } from "./page.js";
import * as reading from "./reading.js";
import { saveSoon } from "./saving.js";

let last = {};

function show() {
  const now = { token: shownToken(), task: find(".task")?.id };
  const isFirst = !("token" in last);
  intent.start();
  if (drafts.restore()) saveSoon();
  if (!outbox.restoreWaiting()) drafts.offerUnsaved();
  checklist.start();
  clock.start();
  reading.arrange();
  differences.refresh();
  changes.start();
  beside.keepForTask();
  outbox.showWaiting();
  if (!isFirst && (now.token !== last.token || !now.token || find(".lesson"))) {
    reading.begin(now.task === last.task && now.token !== last.token);
    document.getElementById("announcer").textContent = find(".work-left")?.textContent ?? "";
    history.replaceState(null, "", desk.dataset.url); // after a changed vote
  }
  last = now;
}

document.documentElement.classList.add("js");
desk.addEventListener("htmx:afterSwap", (event) => event.target === desk && show());
show();
outbox.deliver();
