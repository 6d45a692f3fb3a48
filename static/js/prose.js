// Answers and documents on any page: tabs for an answer's parts, wide tables, and folded words.

const words = document.getElementById("prose-words").dataset;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function addTabs(prose) {
  const parts = [...prose.querySelectorAll(":scope > .part")];
  if (parts.length < 2 || prose.querySelector(".part-tabs")) return;
  const tabs = parts.map((part) =>
    element("button", { type: "button", className: "unread" }, part.firstElementChild.textContent),
  );
  const show = (chosen) => {
    tabs.forEach((tab, at) => {
      tab.setAttribute("aria-pressed", at === chosen);
      parts[at].hidden = at !== chosen;
    });
    tabs[chosen].classList.remove("unread");
  };
  tabs.forEach((tab, at) => tab.addEventListener("click", () => show(at)));
  prose.prepend(element("div", { className: "part-tabs" }, ...tabs));
  show(0);
}

// A table is measured whenever its room changes, as when its tab is chosen.
const rooms = new ResizeObserver((frames) => frames.forEach(({ target }) => measure(target)));

function frame(table) {
  if (table.parentElement.matches(".table-frame")) return;
  const open = element("button", { type: "button", className: "link open-table" }, words.open);
  const sign = element("p", { className: "table-sign", hidden: true }, element("span"), open);
  const around = element("div", { className: "table-frame" }, sign);
  // Or a wide table would squeeze its sentences into columns one word wide.
  for (const cell of table.querySelectorAll("td")) {
    cell.classList.add(cell.textContent.length > 24 ? "long" : "short");
  }
  table.replaceWith(around);
  around.append(table);
  table.addEventListener("scroll", () => tell(around), { passive: true });
  rooms.observe(around);
}

function measure(around) {
  if (!around.isConnected) return rooms.unobserve(around);
  if (!around.clientWidth) return; // behind another tab
  const table = around.querySelector("table");
  const isWide = table.rows[0]?.offsetWidth > around.clientWidth + 1;
  around.classList.toggle("fits", !isWide);
  around.firstElementChild.hidden = !isWide;
  if (isWide) table.tabIndex = 0; // so that the keyboard can scroll it
  else table.removeAttribute("tabindex");
  tell(around);
}

function tell(around) {
  const { scrollLeft, scrollTop, scrollWidth, scrollHeight, clientWidth, clientHeight } =
    around.querySelector("table");
  const more = [
    scrollLeft > 1 && "←",
    scrollLeft + clientWidth < scrollWidth - 1 && "→",
    scrollTop + clientHeight < scrollHeight - 1 && "↓",
  ].filter(Boolean);
  around.classList.toggle("has-more", more.includes("→"));
  around.querySelector(".table-sign span").textContent = `${words.more} ${more.join(" ")}`;
}

function openWide(table) {
  const close = element("button", { type: "button", className: "small" }, words.close);
  const copy = table.cloneNode(true);
  const screen = element("div", { className: "whole-screen prose", popover: "auto" }, close, copy);
  close.addEventListener("click", () => screen.hidePopover());
  screen.addEventListener("toggle", ({ newState }) => newState === "closed" && screen.remove());
  document.body.append(screen);
  screen.showPopover();
  frame(copy);
  copy.focus();
}

function enhance(root) {
  for (const part of root.querySelectorAll(".part")) addTabs(part.parentElement);
  for (const table of root.querySelectorAll(".prose table")) frame(table);
}

document.addEventListener("click", ({ target }) => {
  if (target.matches(".open-table")) openWide(target.closest(".table-frame").lastElementChild);
  if (target.matches(".unfold")) target.closest("p").classList.add("unfolded");
  if (target.closest(".whole-screen .quotation")) target.closest(".whole-screen").hidePopover();
});
for (const name of ["htmx:afterSwap", "prose:redrawn"]) {
  document.addEventListener(name, ({ target }) => enhance(target));
}
enhance(document);
