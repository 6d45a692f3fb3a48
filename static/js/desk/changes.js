// Going from one change of a redline to the next.

import { desk, find, findAll } from "./page.js";

const CHANGES = "#desk .redline .change";

let reached = -1;

export function start() {
  reached = -1;
  count();
}

function count() {
  const counter = find(".change-count");
  if (!counter) return;
  const total = findAll(CHANGES).length;
  const place = counter.dataset.words.replace("#", reached + 1).replace("#", total);
  counter.textContent = reached < 0 ? `(${total})` : place;
}

function go(step) {
  const changes = findAll(CHANGES);
  if (!changes.length) return;
  // On a phone, a grading's answer may be behind the checklist.
  if (!changes[0].offsetParent) find("[role=tab][data-tab=left]").click();
  changes[reached]?.classList.remove("reached");
  reached = reached < 0 && step < 0 ? changes.length - 1 : (reached + step + changes.length) % changes.length;
  const change = changes[reached];
  change.classList.add("reached");
  change.scrollIntoView({ block: change.offsetHeight < innerHeight / 2 ? "center" : "start" });
  change.focus({ preventScroll: true });
  count();
  document.getElementById("announcer").textContent = find(".change-count").textContent;
}

desk.addEventListener("click", ({ target }) => {
  const step = target.closest("[data-step]")?.dataset.step;
  if (step) go(Number(step));
});
