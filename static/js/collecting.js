// A collector's page: the clock, the draft that saves itself, and dropped files.
const SAVE_AFTER_MS = 700;
const LONGEST_MS = 2 * 3600 * 1000; // as on the server
const form = document.getElementById("answer");

// The clock runs from copying the prompt until the answer comes back. It outlasts a reload.
function keepTime() {
  const key = `copied:${location.pathname}`;
  const start = () => sessionStorage.setItem(key, Date.now());
  const prompt = document.getElementById("prompt");
  prompt.addEventListener("copy", start);
  prompt.querySelector("button").addEventListener("click", start);

  function stop() {
    const elapsed = Date.now() - Number(sessionStorage.getItem(key));
    if (form.time_taken.value || elapsed > LONGEST_MS) return;
    form.time_taken.value = form.dataset.timed.replace("#", Math.round(elapsed / 1000));
  }
  form.answer.addEventListener("paste", stop);
  form.document.addEventListener("change", stop);
}

function keepDraft() {
  const status = document.getElementById("saving");
  let timer;
  let isUnsaved = false;
  let isLeaving = false;
  let saving = Promise.resolve();

  async function save() {
    if (isLeaving || !isUnsaved) return;
    isUnsaved = false;
    const body = new FormData(form);
    body.delete("document");
    body.set("quietly", "yes");
    const reply = await fetch(location.href, { method: "POST", body }).catch(() => null);
    const isSaved = reply?.status === 204;
    isUnsaved ||= !isSaved;
    status.textContent = isSaved ? form.dataset.saved : form.dataset.notSaved;
  }
  const saveInTurn = () => (saving = saving.then(save));

  form.addEventListener("input", () => {
    isUnsaved = true;
    status.textContent = "";
    clearTimeout(timer);
    timer = setTimeout(saveInTurn, SAVE_AFTER_MS);
  });
  form.addEventListener("submit", (event) => {
    if (form.answer.readOnly) event.preventDefault(); // pasted text is still on its way in
    else isLeaving = true;
  });
  addEventListener("pageshow", () => (isLeaving = false));
  addEventListener("online", saveInTurn);
  addEventListener("beforeunload", (event) => {
    if (!isUnsaved || isLeaving) return;
    saveInTurn();
    event.preventDefault();
  });
}

// A file goes into the draft at once, where it is read and any fault in it is shown.
function takeFiles() {
  form.document.addEventListener("change", () => {
    form.requestSubmit(document.getElementById("save-draft"));
  });
  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  document.addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    form.classList.add("dragged");
  });
  document.addEventListener("dragleave", () => form.classList.remove("dragged"));
  document.addEventListener("drop", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    form.document.files = event.dataTransfer.files;
    form.document.dispatchEvent(new Event("change"));
  });
}

if (form) {
  if ("timed" in form.dataset) keepTime();
  keepDraft();
  takeFiles();
}
