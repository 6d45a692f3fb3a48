export const desk = document.getElementById("desk");

export const find = (selector) => document.querySelector(selector);
export const findAll = (selector) => [...document.querySelectorAll(selector)];

export const shownToken = () => find("#answers")?.dataset.token;

// From the cookie, because the page's own copy goes stale if someone signs in in another tab.
export const csrfHeader = () => ({
  "X-CSRFToken": document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "",
});
