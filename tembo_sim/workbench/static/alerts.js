// The strip that stays in view however the page is scrolled: refusals, what Save would leave out, and the files' notices.

import { button, byId, html, show, withCode } from "./dom.js";

// What has been typed or painted but is not in play, by a key of its own. Each has a `name`, a way to `putBack` what was
// there and, once it has been refused, `why`.
export const leftOut = new Map();

const read = new Set(); // the notices that have been put away
let onLeftOut;

export const watchLeftOut = (listener) => (onLeftOut = listener);

export function leaveOut(key, thing) {
  const wasListed = leftOut.get(key)?.why;
  thing ? leftOut.set(key, thing) : leftOut.delete(key);
  onLeftOut();
  if (!wasListed && !thing?.why) return;
  if (leftOut.size === 0) refuse("bar", null);
  const line = ({ name, why, putBack }) =>
    why && html("div", { class: "problem row" }, html("span", {}, html("b", {}, `Save leaves out ${name}. `), why), button("Put it back", putBack));
  show(byId("left-out"), [...leftOut.values()].map(line));
}

// The strip repeats a refusal whenever its own place is out of sight, or so low that the strip may cover it.
const sight = new IntersectionObserver((entries) => (byId("refusal").hidden = entries.at(-1).intersectionRatio > 0.9), {
  threshold: 0.9,
  rootMargin: "0px 0px -25% 0px",
});

// Put a problem in the element with this id, if there is one. Without a problem, take the last one away.
export function refuse(id, problem) {
  const place = byId(id);
  sight.disconnect();
  if (place) place.textContent = problem ?? "";
  byId("refusal").hidden = Boolean(place);
  show(byId("refusal"), problem && html("div", { class: "problem row" }, html("span", {}, problem), button("Close", () => refuse(id, null))));
  if (place && problem) sight.observe(place);
}

// A notice that has been put away comes back if what it says changes.
export function showNotices(notices) {
  const unread = notices.filter((notice) => !read.has(notice));
  const close = () => unread.forEach((notice) => read.add(notice)) ?? showNotices(notices);
  show(byId("notices"), unread.length > 0 &&
    html("div", { class: "notice row" }, html("ul", {}, unread.map((notice) => html("li", {}, withCode(notice)))), button("Close", close)));
}
