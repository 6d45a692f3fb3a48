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
