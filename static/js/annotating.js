// Annotations in the reader: painting and listing those in view, and making new ones from a selection.

import { shortcut } from "./keys.js";
import { paint, rangesOf } from "./offsets.js";
import { headers } from "./outbox.js";
import { open, panel, shown, submit, write } from "./panel.js";
import { selected, text, tools } from "./reader.js";

const POLL_MILLISECONDS = 2000;
const margin = document.getElementById("margin");
const list = document.getElementById("in-view");
/** Those in and near the window, each with its `ranges` in the page. */
export let annotations = [];
let painted = [];
let lastAnswer = "";
let latest = 0;

async function refresh() {
  const near = [...text.querySelectorAll(".passage")].filter((passage) => {
    const box = passage.getBoundingClientRect();
    return box.bottom > -innerHeight && box.top < 2 * innerHeight;
  });
  if (!near.length) return;
  const span = new URLSearchParams({ start: near[0].dataset.start, end: near.at(-1).dataset.end });
  const number = ++latest;
  const response = await fetch(`${margin.dataset.list}?${span}`, { headers: headers() }).catch(() => null);
  const answer = response?.ok ? await response.text() : null;
  if (answer === null || number !== latest || `${span}${answer}` === lastAnswer) return;
  lastAnswer = `${span}${answer}`;
  const { annotations: found, isCurrent } = JSON.parse(answer);
  if (margin.dataset.isCurrent && !isCurrent) return void (document.getElementById("corrected").hidden = false);
  const wasOpen = annotations.some(isOpen);
  annotations = found.map((each) => ({ ...each, ranges: rangesOf(text, each.start, each.end) }));
  repaint();
  const [now, before] = [annotations.find(isOpen), shown()];
  const isStale = now ? now.revision > before.revision || now.replies > before.replies : wasOpen;
  if (isStale) open(before.annotation, { quietly: true });
}

const isOpen = (annotation) => String(annotation.id) === shown()?.annotation;

function repaint() {
  for (const name of painted) CSS.highlights.delete(name);
  const standing = annotations.filter((each) => each.state !== "rejected");
  const { start, end } = panel.querySelector("form:has([name=quote])")?.elements ?? {};
  const groups = {
    chosen: start ? [{ ranges: rangesOf(text, Number(start.value), Number(end.value)) }] : [],
    ...Object.groupBy(standing, (each) => each.colour),
    proposed: standing.filter((each) => each.state === "proposed" && !each.is_private),
    open: annotations.filter(isOpen),
  };
  painted = Object.keys(groups);
  for (const [name, members] of Object.entries(groups)) paint(name, members.flatMap((each) => each.ranges), name === "open" ? 2 : 1);
  relist();
  text.dispatchEvent(new Event("annotated"));
}

function relist() {
  const inWindow = (range) => {
    const box = range.getBoundingClientRect();
    return box.bottom > 0 && box.top < innerHeight;
  };
  const focused = list.contains(document.activeElement) && document.activeElement.value;
  list.replaceChildren(...annotations.filter((each) => each.ranges.some(inWindow)).map(entry));
  if (focused) list.querySelector(`[value="${focused}"]`)?.focus({ preventScroll: true });
  document.getElementById("no-annotations").hidden = list.childElementCount > 0;
}

function entry(annotation) {
  const item = document.getElementById("entry").content.firstElementChild.cloneNode(true);
  const part = (selector) => item.querySelector(selector);
  Object.assign(part("button"), { value: annotation.id, className: `${annotation.state} ${isOpen(annotation) ? "open" : ""}` });
  Object.assign(part(".chip"), { textContent: annotation.name, className: `chip ${annotation.colour}` });
  part(".arabic").textContent = annotation.words;
  part(".value").textContent = annotation.value;
  part(".replies").hidden = !annotation.replies;
  part(".replies output").value = annotation.replies;
  for (const state of item.querySelectorAll("[data-state]")) state.hidden = state.dataset.state !== (annotation.is_private ? "private" : annotation.state);
  return item;
}

list.addEventListener("click", ({ target }) => target.closest("button") && open(target.closest("button").value));

// Where annotations overlap, each click opens the next, from the shortest on.
text.addEventListener("click", ({ clientX: x, clientY: y, target }) => {
  if (!getSelection().isCollapsed || target.closest("a")) return;
  const isHit = (box) => box.left <= x && x <= box.right && box.top <= y && y <= box.bottom;
  const under = annotations.filter((each) => each.ranges.some((range) => [...range.getClientRects()].some(isHit)));
  under.sort((one, other) => one.end - one.start - (other.end - other.start));
  if (under.length) open(under[(under.findIndex(isOpen) + 1) % under.length].id);
});

tools.addEventListener("offered", () => {
  const move = tools.querySelector("[data-move]");
  if (move) move.hidden = !shown()?.mayEdit;
});

tools.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-label], [data-write], [data-move]");
  if (!button) return;
  const span = selected;
  getSelection().removeAllRanges();
  if ("write" in button.dataset) write(span);
  else if ("move" in button.dataset) submit(shown().address, Object.entries({ ...span, action: "edit", revision: shown().revision, version: margin.dataset.version }));
  else submit(margin.dataset.create, Object.entries({ ...span, label: button.dataset.label }));
});

document.addEventListener("keydown", (event) => {
  if (tools.hidden) return;
  const isEnter = event.key === "Enter" && !event.target.closest("a, button, dialog, input, textarea, summary");
  const button = tools.querySelector(isEnter ? "[data-write]" : `[data-key="${shortcut(event)}"]`);
  if (!button) return;
  event.preventDefault();
  button.click();
});

let settling;
addEventListener("scroll", () => {
  clearTimeout(settling);
  settling = setTimeout(() => (relist(), refresh()), 120);
});
panel.addEventListener("changed", () => (repaint(), refresh()));
text.addEventListener("htmx:load", refresh);
text.addEventListener("rearranged", () => {
  for (const each of annotations) each.ranges = rangesOf(text, each.start, each.end);
  repaint();
});
setInterval(() => document.hidden || refresh(), POLL_MILLISECONDS);

refresh();
const asked = new URLSearchParams(location.search).get("annotation");
if (/^\d+$/.test(asked)) open(asked);
else write();
