// A browser sends only the names of a folder's files, and their paths say who wrote what.
document.addEventListener("change", ({ target }) => {
  const form = target.form;
  if (!form?.dataset.mostFiles) return;
  const { files, folder, paths } = form.elements;
  paths.value = JSON.stringify([...folder.files].map((file) => file.webkitRelativePath));
  const isTooMany = files.files.length + folder.files.length > form.dataset.mostFiles;
  folder.setCustomValidity(isTooMany ? form.dataset.tooMany : "");
});

let sending;

document.addEventListener("submit", (event) => {
  // The server would act once anyway, but the first reply may hold links that are shown only once.
  if (event.target === sending) return event.preventDefault();
  const isPosted = event.target.getAttribute("method") === "post"; // a field may be named "method"
  if (!isPosted) return;
  sending = event.target;
  showIfSlow();
});

// In a large study, opening, closing and the report take many seconds. No posted form or tab is a
// download, so the next page always ends the wait.
let slowTimer;

function showIfSlow() {
  clearTimeout(slowTimer);
  slowTimer = setTimeout(() => (document.getElementById("working").hidden = false), 1000);
}

function stopWaiting() {
  sending = undefined;
  clearTimeout(slowTimer);
  document.getElementById("working").hidden = true;
}

document.addEventListener("click", (event) => {
  const opensElsewhere = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
  if (event.target.closest(".tabs a, .stages a") && !opensElsewhere) showIfSlow();
});
addEventListener("pagehide", stopWaiting); // or Back would bring it up again
window.navigation?.addEventListener("navigateerror", stopWaiting); // the browser's Stop button
