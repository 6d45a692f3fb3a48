// The keyboard, and what htmx does not do by itself. The desk works without this file.

// By position on the keyboard, so that the layout does not matter.
const CHOICES = { 1: "left", 2: "right", 3: "tie", 4: "both_bad" };

document.addEventListener("keydown", (event) => {
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || event.shiftKey) return;
  if (event.target.closest("textarea, input, select")) {
    if (event.key === "Escape") event.target.blur();
    return;
  }
  const choice = CHOICES[event.code.replace(/^(Digit|Numpad)/, "")];
  // With Num Lock off, the same keys scroll the page.
  if (event.code.startsWith("Numpad") && !/^\d$/.test(event.key)) return;
  document.querySelector(`#vote button[value="${choice}"]`)?.click();
});

// The second click of a double click would land on the next pair, which nobody has read yet.
document.addEventListener(
  "click",
  (event) => {
    if (event.detail > 1 && event.target.closest("#vote button")) {
      event.preventDefault();
      event.stopPropagation();
    }
  },
  true,
);

// While the panel for guesses is open, words selected in an answer are copied to its box.
function copySelection() {
  const selection = getSelection();
  const answers = [...document.querySelectorAll(".answer .prose")];
  const side = answers.findIndex((answer) => answer.contains(selection.anchorNode));
  if (side < 0 || selection.isCollapsed) return;
  // A triple click on the last paragraph selects past the end of the answer.
  const range = selection.getRangeAt(0).cloneRange();
  if (!answers[side].contains(range.endContainer)) range.setEndAfter(answers[side].lastChild);
  const box = document.querySelector(`[name="${side ? "right" : "left"}_words"]`);
  box.value = range.toString().trim().slice(0, box.maxLength);
}

document.addEventListener("selectionchange", () => {
  if (document.querySelector(".guesses")?.open) copySelection();
});
document.addEventListener("pointerdown", (event) => {
  if (event.target.matches(".guesses:not([open]) summary")) copySelection();
});

document.addEventListener("htmx:afterSwap", (event) => {
  if (event.target.id !== "desk") return;
  document.querySelector(".guidelines")?.removeAttribute("open");
  document.querySelector(".task, .rest").focus({ preventScroll: true });
  scrollTo(0, 0);
});

for (const failure of ["htmx:sendError", "htmx:timeout", "htmx:responseError"]) {
  document.addEventListener(failure, (event) => {
    const signedOut = event.detail.xhr?.status === 403;
    document.querySelector(signedOut ? "#vote .signed-out" : "#vote .unsent").hidden = false;
  });
}
