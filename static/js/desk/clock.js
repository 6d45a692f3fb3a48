// Time counts only while the page is in view and someone is there.

import { csrfHeader, desk, shownToken } from "./page.js";
import { Shelf } from "./storage.js";

const IDLE_AFTER = 5 * 60_000; // with no key, pointer or scrolling
const HOLD_EVERY = 5 * 60_000;

const totals = new Shelf("time", 30);
let token, total, since, lastSign, lastHold;

export function start() {
  if (token === shownToken() && since !== undefined) return;
  token = shownToken();
  total = totals.get(token) ?? 0;
  lastSign = lastHold = Date.now();
  since = document.hidden ? undefined : Date.now();
}

// By the wall clock and capped at the last sign of life, so a laptop's sleep adds minutes at most.
function count() {
  if (since === undefined) return;
  total += Math.max(0, Math.min(Date.now(), lastSign + IDLE_AFTER) - since);
  since = Date.now();
}

export function seconds() {
  count();
  return (total / 1000).toFixed(1);
}

export const discard = (spent) => totals.remove(spent);

function pause() {
  if (since === undefined) return;
  count();
  since = undefined;
  if (token) totals.set(token, total);
}

function signOfLife() {
  count();
  lastSign = Date.now();
  if (!token || lastSign - lastHold < HOLD_EVERY) return;
  lastHold = lastSign;
  // A long memo must not lose its seat while it is being read.
  const body = new URLSearchParams({ seat: token });
  fetch(desk.dataset.hold, { method: "POST", body, headers: csrfHeader() }).catch(() => {});
}

for (const sign of ["keydown", "pointerdown", "pointermove", "scroll"]) {
  addEventListener(sign, signOfLife, { capture: true, passive: true });
}
document.addEventListener("visibilitychange", () => {
  if (document.hidden) return pause();
  const held = lastHold;
  start();
  lastHold = held;
});
addEventListener("pagehide", pause);
