export const desk = document.getElementById("desk");

// Tells `prose.js` that an element has new text.
export const REDRAWN = "prose:redrawn";

export const find = (selector) => document.querySelector(selector);
export const findAll = (selector) => [...document.querySelectorAll(selector)];

export const choiceForm = () => find("#vote, #grade");
export const isGoneBack = () => !!find(".notice.gone-back");

export const shownToken = () => find("#answers")?.dataset.token;
// A token is the seat, a dash, and how many votes the lawyer had cast on it.
export const seatOf = (token) => token?.split("-")[0];
export const isShown = (token) => seatOf(token) === seatOf(shownToken());

// From the cookie, because the page's own copy goes stale if someone signs in in another tab.
export const csrfHeader = () => ({
  "X-CSRFToken": document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "",
});
