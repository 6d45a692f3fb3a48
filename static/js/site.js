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
