// Copy buttons. The clipboard API needs HTTPS, so on plain HTTP the text is selected and copied.
document.addEventListener("click", async (event) => {
  const button = event.target.closest("[data-copy]");
  if (!button) return;
  try {
    await navigator.clipboard.writeText(button.dataset.copy);
  } catch {
    getSelection().selectAllChildren(button.closest("tr, .copyable").querySelector("code"));
    if (!document.execCommand("copy")) return;
  }
  button.textContent = button.dataset.done;
});

// A code works once, so a double click would spend it and then show the second click's refusal.
let sentOnce;
document.addEventListener("submit", (event) => {
  if (!event.target.hasAttribute("data-once")) return;
  if (sentOnce === event.target) event.preventDefault();
  sentOnce = event.target;
});
addEventListener("pagehide", () => (sentOnce = undefined));
window.navigation?.addEventListener("navigateerror", () => (sentOnce = undefined));

// A reviewer's comment and a vendor's reply have no draft, so leaving with one unsent asks first.
let isSubmitting = false;
document.addEventListener("submit", () => (isSubmitting = true));
addEventListener("pageshow", () => (isSubmitting = false));
addEventListener("beforeunload", (event) => {
  const boxes = [...document.querySelectorAll("form[data-no-draft] textarea")];
  if (!isSubmitting && boxes.some((box) => box.value !== box.defaultValue)) event.preventDefault();
});
