// Plain pasting would lose the headings, tables and automatic numbers of rich text.
document.addEventListener("paste", async (event) => {
  const box = event.target;
  const url = box.matches?.("textarea") && box.form.dataset.richText;
  const html = event.clipboardData.getData("text/html");
  if (!url || !html) return;
  event.preventDefault();
  let text = event.clipboardData.getData("text/plain");
  const { selectionStart, selectionEnd } = box;
  const body = new URLSearchParams({ html, csrfmiddlewaretoken: box.form.csrfmiddlewaretoken.value });
  box.readOnly = true;
  try {
    const reply = await fetch(url, { method: "POST", body, redirect: "error" });
    if (reply.ok) text = (await reply.text()) || text;
  } catch {
    // the plain text goes in
  }
  box.readOnly = false;
  box.setRangeText(text, selectionStart, selectionEnd, "end");
  box.dispatchEvent(new Event("input", { bubbles: true }));
});
