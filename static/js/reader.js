// The reader: type size, the linked passage, excluded ranges, and the tools for a selection.

import { copy } from "./notices.js";
import { offsetAt, paint, rangesOf, reveal, spanOf } from "./offsets.js";

export const text = document.getElementById("text");
export const tools = document.getElementById("selection-tools");
/** The words selected last. They are kept while a tool or a dialog has the focus. */
export let selected = null;

const numbers = (range) => range.split("-").map(Number);
const [start, end = start] = text.dataset.at ? numbers(text.dataset.at) : [];

function paintRanges() {
  if (start < end) paint("linked", rangesOf(text, start, end));
  for (const kind of ["headings", "excluded"]) {
    const spans = new Set([...text.querySelectorAll(".passage")].flatMap((passage) => passage.dataset[kind].split(" ")));
    spans.delete("");
    paint(kind, [...spans].flatMap((span) => rangesOf(text, ...numbers(span))));
  }
}

function setTypeSize(step) {
  const size = Math.min(3, Math.max(1, Number(localStorage.getItem("type-size") ?? 1.5) + step / 8));
  localStorage.setItem("type-size", size);
  text.style.setProperty("--type-size", `${size}rem`);
}

function pageAt(offset) {
  const passage = [...text.querySelectorAll(".passage")].findLast((each) => each.dataset.start <= offset);
  return ([...passage.querySelectorAll(".page")].findLast((mark) => offsetAt(mark, 0) <= offset) ?? passage).dataset.cite;
}

function setParameter(link, name, value) {
  const parameters = new URLSearchParams(link.search);
  parameters.set(name, value);
  link.search = parameters;
}

function offerTools() {
  const selection = getSelection();
  const span = selection.isCollapsed ? null : spanOf(text, selection.getRangeAt(0));
  tools.hidden = !span;
  if (!span) return;
  selected = span;
  const box = rangesOf(text, span.start, span.end).at(-1).getBoundingClientRect();
  const left = Math.min(box.left + box.width / 2 - tools.offsetWidth / 2, document.documentElement.clientWidth - tools.offsetWidth - 8);
  tools.style.left = `${scrollX + Math.max(8, left)}px`;
  tools.style.top = `${scrollY + box.bottom + 4}px`;
  for (const link of tools.querySelectorAll("[data-search]")) setParameter(link, "q", span.quote.slice(0, 200));
  for (const link of tools.querySelectorAll("[data-assign]")) setParameter(link, "at", `${link.dataset.assign}:${span.start}:${span.end}`);
  const exclusion = document.querySelector("#exclude form")?.elements;
  if (exclusion) [exclusion.start.value, exclusion.end.value] = [span.start, span.end];
  tools.dispatchEvent(new Event("offered"));
}

// The tools wait until the button is released, or they would get under the pointer.
let isDragging = false;
text.addEventListener("mousedown", () => (isDragging = tools.hidden = true));
document.addEventListener("mouseup", () => {
  if (isDragging) offerTools();
  isDragging = false;
});
document.addEventListener("selectionchange", () => isDragging || offerTools());
// Pressing a tool must not take the selection away.
tools.addEventListener("mousedown", (event) => event.preventDefault());
tools.querySelector("[data-copy-link]").addEventListener("click", ({ currentTarget }) => {
  const link = new URL(`${text.dataset.address}?at=${selected.start}-${selected.end}`, location.href);
  const pages = [...new Set([pageAt(selected.start), pageAt(selected.end - 1)])].filter(Boolean).join(" – ");
  copy(`${[text.dataset.title, pages].filter(Boolean).join(", ")}. ${link}`, currentTarget.dataset.done);
});

for (const button of document.querySelectorAll("[data-size]")) {
  button.addEventListener("click", () => setTypeSize(Number(button.dataset.size)));
}
text.addEventListener("htmx:load", paintRanges);
text.addEventListener("rearranged", paintRanges);

setTypeSize(0);
paintRanges();
if (start > 0 || end > 0) {
  document.fonts.ready.then(() => {
    const [first] = rangesOf(text, start, start).slice(-1);
    if (first) reveal(first);
  });
}
