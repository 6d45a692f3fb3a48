// What is typed or ticked is kept at once, until the server has it.

import { desk, findAll, shownToken } from "./page.js";
import { Shelf } from "./storage.js";

const drafts = new Shelf("draft", 30);

const boxes = () => findAll("#desk :is(textarea, input:not([type=hidden]))");
const isTick = (box) => ["checkbox", "radio"].includes(box.type);
const property = (box) => (isTick(box) ? "checked" : "value");
const nameOf = (box) => `${box.form.id}.${box.name}.${isTick(box) ? box.value : ""}`;

// True if there was anything.
export function restore() {
  const draft = drafts.get(shownToken());
  for (const box of draft ? boxes() : []) {
    const kept = draft[nameOf(box)];
    if (kept !== undefined && kept !== box[property(box)]) box[property(box)] = kept;
  }
  return !!draft;
}

export const discard = (token) => drafts.remove(token);

desk.addEventListener("input", () => {
  drafts.set(shownToken(), Object.fromEntries(boxes().map((box) => [nameOf(box), box[property(box)]])));
});
drafts.onChange(restore);
