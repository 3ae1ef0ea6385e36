// Annotations' values in the reader: above their words, or in place of them.
// A value is drawn from an attribute and the letters are only hidden, so a paragraph's text, and with it every offset,
// stays what it was.

import { annotations } from "./annotating.js";
import { rangesOf } from "./offsets.js";
import { text } from "./reader.js";

const GAP_PIXELS = 6;
const switches = document.getElementById("reading-switches");
const [modern, values] = switches.querySelectorAll("input");
const above = Object.assign(document.createElement("div"), { className: "values-above", ariaHidden: "true" });
/** For each value that stands in place of its words, its mark and the elements that hide them. */
const replaced = new Map();

/** Of overlapping values one is shown: an accepted one, then one that a person has changed, then the longest. */
function chosen() {
  const rank = (each) => (each.state === "accepted" ? 2 : Number(each.revision > 1));
  const candidates = annotations.filter((each) => each.value && each.state !== "rejected" && each.ranges.length);
  candidates.sort((one, other) => rank(other) - rank(one) || other.end - other.start - (one.end - one.start) || other.id - one.id);
  const kept = [];
  for (const each of candidates) if (!kept.some((other) => other.start < each.end && each.start < other.end)) kept.push(each);
  return kept.sort((one, other) => one.start - other.start);
}

function markOf(annotation, kind) {
  const mark = Object.assign(document.createElement("span"), { className: `${kind} ${annotation.colour} ${annotation.state}` });
  mark.dataset.value = annotation.value;
  return mark;
}

/** Node by node, so that a page mark or a footnote's call between the letters stays where it is. */
function hide(range) {
  const { startContainer, startOffset, endContainer, endOffset } = range;
  const walker = document.createTreeWalker(startContainer.parentElement.closest("p"), NodeFilter.SHOW_TEXT);
  const nodes = [];
  while (walker.nextNode()) if (range.intersectsNode(walker.currentNode)) nodes.push(walker.currentNode);
  return nodes.flatMap((node) => {
    const [from, to] = [node === startContainer ? startOffset : 0, node === endContainer ? endOffset : node.length];
    if (from >= to) return [];
    node.splitText(to);
    const letters = node.splitText(from);
    const cover = Object.assign(document.createElement("span"), { hidden: true });
    letters.replaceWith(cover);
    cover.append(letters);
    return [cover];
  });
}

/** Brings the page into line with what is wanted, and says whether that changed it. */
function replace(wanted) {
  const keyed = new Map(wanted.map((each) => [[each.start, each.end, each.ranges.length, each.state, each.colour, each.value].join(), each]));
  const stale = [...replaced].filter(([key]) => !keyed.has(key));
  for (const [key, { mark, covers }] of stale) {
    replaced.delete(key);
    mark.remove();
    for (const cover of covers) {
      const paragraph = cover.parentElement;
      cover.replaceWith(...cover.childNodes);
      paragraph.normalize();
    }
  }
  const fresh = [...keyed].filter(([key]) => !replaced.has(key));
  for (const [key, annotation] of fresh) {
    const covers = rangesOf(text, annotation.start, annotation.end).flatMap(hide);
    const mark = Object.assign(markOf(annotation, "modern"), { title: annotation.words });
    covers[0]?.before(mark);
    replaced.set(key, { mark, covers });
  }
  return stale.length + fresh.length > 0;
}

function label(wanted) {
  above.replaceChildren();
  const origin = above.getBoundingClientRect();
  const boxes = wanted.map((each) => [...each.ranges[0].getClientRects()].find((box) => box.width > 0));
  const marks = wanted.map((each) => markOf(each, "above"));
  above.append(...marks.filter((_mark, index) => boxes[index]));
  const widths = marks.map((mark) => mark.offsetWidth);
  let last = null;
  for (const [index, box] of boxes.entries()) {
    if (!box) continue;
    // A value wider than its letters gives way to the one before it on the line.
    const free = last?.top === box.top && box.left < last.from ? last.left - GAP_PIXELS : origin.right;
    const left = Math.max(Math.min(box.left + (box.width + widths[index]) / 2, free) - widths[index], origin.left);
    Object.assign(marks[index].style, { left: `${left - origin.left}px`, top: `${box.top - origin.top}px` });
    last = { top: box.top, from: box.left, left };
  }
}

function show() {
  const wanted = chosen();
  if (wanted.length) switches.hidden = false;
  values.disabled = modern.checked;
  document.getElementById("modern-notice").hidden = !modern.checked;
  label(values.checked && !modern.checked ? wanted : []);
  if (replace(modern.checked ? wanted : [])) text.dispatchEvent(new Event("rearranged"));
}

for (const box of [modern, values]) {
  box.checked = JSON.parse(localStorage.getItem(`readings-${box.name}`)) ?? box.defaultChecked;
  box.addEventListener("change", () => (localStorage.setItem(`readings-${box.name}`, box.checked), show()));
}

// The browser would copy neither the hidden letters nor their values.
document.addEventListener("copy", (event) => {
  const selection = getSelection();
  if (!selection.rangeCount || document.activeElement.matches("input, textarea")) return;
  const copied = selection.getRangeAt(0).cloneContents();
  if (!copied.querySelector(".modern")) return;
  for (const cover of copied.querySelectorAll("[hidden]")) cover.remove();
  for (const mark of copied.querySelectorAll(".modern")) mark.replaceWith(mark.dataset.value);
  const paragraphs = [...copied.querySelectorAll("p[data-start]")];
  event.clipboardData.setData("text/plain", (paragraphs.length ? paragraphs : [copied]).map((each) => each.textContent).join("\n"));
  event.preventDefault();
});

text.prepend(above);
text.addEventListener("annotated", show);
document.fonts.addEventListener("loadingdone", show);
new ResizeObserver(() => requestAnimationFrame(show)).observe(text);
// The type size is a property on the text, and a short text keeps its box when that changes.
new MutationObserver(show).observe(text, { attributeFilter: ["style"] });
