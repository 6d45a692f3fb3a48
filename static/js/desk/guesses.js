// While the panel for guesses is open, words selected in an answer are copied to its box.

import { find, findAll } from "./page.js";

function copySelection() {
  const selection = getSelection();
  const answers = findAll(".answer .prose");
  const side = answers.findIndex((answer) => answer.contains(selection.anchorNode));
  if (side < 0 || selection.isCollapsed) return;
  // A triple click on the last paragraph selects past the end of the answer.
  const range = selection.getRangeAt(0).cloneRange();
  if (!answers[side].contains(range.endContainer)) range.setEndAfter(answers[side].lastChild);
  const box = find(`[name="${side ? "right" : "left"}_words"]`);
  box.value = range.toString().trim().slice(0, box.maxLength);
  box.dispatchEvent(new Event("input", { bubbles: true }));
}

document.addEventListener("selectionchange", () => {
  if (find(".guesses")?.open) copySelection();
});
document.addEventListener("pointerdown", (event) => {
  if (event.target.matches(".guesses:not([open]) summary")) copySelection();
});
