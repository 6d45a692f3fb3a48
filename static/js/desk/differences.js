// Swaps in the answers with their differences marked. The server compares them, on request.

import { desk, find, findAll, shownToken } from "./page.js";
import { settings, watchTables } from "./reading.js";

export async function refresh() {
  const columns = find("#answers");
  if (!columns) return;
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
  const answers = findAll(".answer .prose");
  columns.plain ??= answers.map((answer) => answer.innerHTML);
  const texts = settings.differences ? columns.marked : columns.plain;
  answers.forEach((answer, side) => (answer.innerHTML = texts[side]));
  watchTables();
}

desk.addEventListener("setting:differences", refresh);
