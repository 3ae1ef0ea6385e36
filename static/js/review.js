// The review queue, from the keyboard alone.

import { shortcut } from "./keys.js";
import { paint, rangesOf, spanOf } from "./offsets.js";

const card = document.getElementById("card");
const bulk = document.getElementById("bulk");
const part = (selector) => card.querySelector(selector);
const isCorrecting = () => part("#correction")?.hidden === false;
let start, end;

function mark(from, to) {
  [start, end] = [from, to];
  const ranges = rangesOf(card, start, end);
  paint("chosen", ranges);
  paint("open", ranges);
  const { elements } = part("form");
  [elements.start.value, elements.end.value, elements.quote.value] = [start, end, ranges.join("")];
}

function arrive() {
  bulk.close();
  card.focus({ preventScroll: true });
  const context = part(".context");
  if (context) mark(Number(context.dataset.from), Number(context.dataset.to));
  // After a conflict the reviewer's own correction comes back, beneath the colleague's.
  const mine = part("[data-mine]")?.dataset.mine;
  if (mine === undefined) return;
  delete part("[data-mine]").dataset.mine;
  setCorrecting(true);
  if (mine) mark(...mine.split("-").map(Number));
}

function setCorrecting(isOn) {
  Object.assign(part("#correction"), { hidden: !isOn, disabled: !isOn });
  part("[data-correct]").ariaPressed = isOn;
  if (isOn) part("#correction select").focus();
  else arrive();
}

/** Move one end to the next word's start or end, keeping at least one word. */
function nudge(isStart, isForward) {
  const paragraph = part(".context p");
  const edges = [];
  let at = Number(paragraph.dataset.start);
  for (const piece of paragraph.textContent.split(/([\p{L}\p{M}\p{N}]+)/u)) {
    at += [...piece].length;
    edges.push(at);
  }
  const stops = edges.slice(0, -1).filter((_, index) => index % 2 === (isStart ? 0 : 1));
  const now = isStart ? start : end;
  const next = isForward ? stops.find((stop) => stop > now) : stops.findLast((stop) => stop < now);
  const [from, to] = isStart ? [next, end] : [start, next];
  if (from < to) mark(from, to);
}

function correctWith(event) {
  const isTyping = event.target.matches("input, textarea");
  const option = part(`option[data-key="${shortcut(event)}"]`);
  if (event.key === "Escape") setCorrecting(false);
  else if (event.key === "Enter" && !event.shiftKey && !event.target.matches("button, a")) part("[value=accept]").click();
  // The text runs from right to left.
  else if (!isTyping && ["ArrowLeft", "ArrowRight"].includes(event.key)) nudge(event.shiftKey, event.key === "ArrowLeft");
  else if (option) option.selected = true;
  else return;
  event.preventDefault();
}

document.addEventListener("keydown", (event) => {
  if (event.target.closest(".filters") || bulk.open) return;
  if (isCorrecting()) return correctWith(event);
  const control = part(`:is(button, a)[data-key="${shortcut(event)}"]`);
  if (!control) return;
  event.preventDefault();
  control.click();
});

card.addEventListener("click", ({ target }) => target.closest("[data-correct]") && setCorrecting(!isCorrecting()));
card.addEventListener("mouseup", () => {
  const span = isCorrecting() && !getSelection().isCollapsed && spanOf(card, getSelection().getRangeAt(0));
  if (!span) return;
  mark(span.start, span.end);
  getSelection().removeAllRanges();
});
document.addEventListener("htmx:afterSettle", ({ detail }) => (detail.target === bulk ? bulk.showModal() : arrive()));

arrive();
