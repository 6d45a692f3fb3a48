// How the pair is laid out: text size, scrolling, the pinned task, and tabs on a phone.

import { desk, find, findAll } from "./page.js";
import { Shelf } from "./storage.js";

const SIZES = { least: 13, most: 27 };
const root = document.documentElement;
const narrow = matchMedia("(max-width: 800px)");
const kept = new Shelf("view");

export const settings = { size: 17, keys: true, ...kept.get("settings") };
let places = {}; // how far each tab was read

function change(name, value) {
  settings[name] = value;
  kept.set("settings", settings);
  apply();
  desk.dispatchEvent(new Event(`setting:${name}`));
}

function apply() {
  root.style.setProperty("--text-size", `${settings.size / 16}rem`);
  for (const name of ["apart", "pinned", "keys"]) root.classList.toggle(name, !!settings[name]);
  for (const control of findAll("[data-setting]")) {
    const isOn = !!settings[control.dataset.setting];
    if (control.type === "checkbox") control.checked = isOn;
    else control.setAttribute("aria-pressed", isOn);
  }
}

// The style sheet needs the heights of what sticks to the edges, and of each answer.
const heights = new ResizeObserver(measure);

function measure() {
  const height = (selector) => `${find(selector)?.offsetHeight ?? 0}px`;
  for (const name of ["tools", "task", "answer-tabs", "bar"]) {
    root.style.setProperty(`--${name}`, height(`#desk .${name}`));
  }
  for (const column of findAll(".column")) {
    column.style.setProperty("--own", `${column.offsetHeight}px`);
  }
}

export function arrange() {
  apply();
  heights.disconnect();
  for (const part of findAll(".tools, .task, .bar, .column")) heights.observe(part);
  places = {};
  if (find("#answers")) selectTab("left");
}

// A new task is read from the top. On the same task, the eye goes straight to the answers.
export function begin(isSameTask) {
  const task = find(".task");
  if (task) find(".same").hidden = !isSameTask;
  const hasNews = find("#desk > .notice:not([hidden])");
  scrollTo(0, 0);
  if (isSameTask && !hasNews && task?.offsetHeight > innerHeight / 4) scrollTo(0, answersStart());
  const start = find(".lesson") ?? find(isSameTask ? "#left" : ".task") ?? find(".rest");
  start.focus({ preventScroll: true, focusVisible: false });
}

function answersStart() {
  const stuck = findAll(".tools, .task, .answer-tabs").filter(
    (part) => getComputedStyle(part).position === "sticky",
  );
  const covered = stuck.reduce((sum, part) => sum + part.offsetHeight, 0);
  return Math.max(0, find("#answers").getBoundingClientRect().top + scrollY - covered);
}

function selectTab(side) {
  desk.dataset.tab = side;
  for (const tab of findAll("[role=tab]")) {
    tab.setAttribute("aria-selected", tab.dataset.tab === side);
    find(`#${tab.dataset.tab}`).role = narrow.matches ? "tabpanel" : "region";
  }
}

function goTo(side) {
  if (narrow.matches && find(".redline.pair")) {
    // The two answers stand clause beside clause, so the same clause stays in view.
    const clause = findAll(".change, .unchanged").find((each) => each.getBoundingClientRect().top > 0);
    const top = clause?.getBoundingClientRect().top;
    selectTab(side);
    if (top < innerHeight && scrollY > answersStart()) scrollBy(0, clause.getBoundingClientRect().top - top);
  } else if (narrow.matches) {
    places[desk.dataset.tab] = scrollY;
    const start = Math.min(scrollY, answersStart());
    selectTab(side);
    scrollTo(0, places[side] ?? start);
  }
  find(`#${side}`).focus({ preventScroll: true });
}

export function openRemarks(isOpen) {
  find(".remarks-switch")?.setAttribute("aria-expanded", isOpen);
}

document.addEventListener("click", ({ target }) => {
  const control = target.closest("[data-setting], [data-size], [role=tab], .remarks-switch");
  if (!control) return;
  const { setting, size, tab } = control.dataset;
  if (setting) change(setting, !settings[setting]);
  else if (size) change("size", Math.min(SIZES.most, Math.max(SIZES.least, settings.size + 2 * size)));
  else if (tab) goTo(tab);
  else openRemarks(control.getAttribute("aria-expanded") !== "true");
});

desk.addEventListener("keydown", (event) => {
  const side = { ArrowLeft: "left", ArrowRight: "right" }[event.key];
  if (!side || event.target.role !== "tab") return;
  goTo(side);
  find(`[role=tab][data-tab=${side}]`).focus();
});
narrow.addEventListener("change", () => find("#answers") && selectTab(desk.dataset.tab));
