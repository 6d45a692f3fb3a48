// A comment, reasons and guesses are kept as they are typed, until their vote is delivered.

import { desk, findAll, shownToken } from "./page.js";
import { Shelf } from "./storage.js";

const drafts = new Shelf("draft", 30);

const boxes = () => findAll("#desk form :is(textarea, [type=checkbox])");
const property = (box) => (box.type === "checkbox" ? "checked" : "value");
const nameOf = (box) => `${box.form.id}.${box.name}.${box.type === "checkbox" ? box.value : ""}`;

export function restore() {
  const draft = drafts.get(shownToken()) ?? {};
  for (const box of boxes()) {
    const kept = draft[nameOf(box)];
    if (kept !== undefined && kept !== box[property(box)]) box[property(box)] = kept;
  }
}

export const discard = (token) => drafts.remove(token);

desk.addEventListener("input", () => {
  drafts.set(shownToken(), Object.fromEntries(boxes().map((box) => [nameOf(box), box[property(box)]])));
});
drafts.onChange(restore);
