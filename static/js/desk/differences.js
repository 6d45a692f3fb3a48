// Swaps in the answers with their differences marked. The server compares them, on request.

import { REDRAWN, desk, find, findAll, shownToken } from "./page.js";
import { settings } from "./reading.js";

let reached;

export async function refresh() {
  const columns = find("#answers:not(.grading)");
  if (!columns || find(".redline")) return;
  if (settings.differences && columns.marked === undefined) {
    try {
      const reply = await fetch(`${desk.dataset.differences}?seat=${shownToken()}`);
      columns.marked = (await reply.json()).answers;
    } catch {
      return; // offline: the answers stay as they are
    }
    if (!columns.isConnected) return;
  }
  find(".unmarked").hidden = !settings.differences || columns.marked !== null;
  if (!columns.marked) return;
  find(".next-mark").hidden = !settings.differences;
  reached = -1;
  const answers = findAll(".answer .prose");
  columns.plain ??= answers.map((answer) => [...answer.childNodes]);
  answers.forEach((answer, side) => {
    if (settings.differences) answer.innerHTML = columns.marked[side];
    else answer.replaceChildren(...columns.plain[side]);
  });
  columns.dispatchEvent(new Event(REDRAWN, { bubbles: true }));
}

desk.addEventListener("setting:differences", refresh);
desk.addEventListener("click", ({ target }) => {
  if (!target.closest(".next-mark")) return;
  const marks = findAll(".answer mark").filter((mark) => mark.offsetParent);
  marks.sort((one, other) => one.offsetTop - other.offsetTop);
  // Those on one line, in either answer, are one difference to the eye.
  const next = marks.find((mark) => mark.offsetTop > reached) ?? marks[0];
  reached = next?.offsetTop;
  next?.scrollIntoView({ block: "center" });
});
