// Between places in the page and offsets in the text. The server counts code points; the browser counts UTF-16 units.
// Each paragraph says where it starts, and holds no characters but the text's own.

const PARAGRAPHS = "p[data-start]";
const codePoints = (text) => [...text].length;

function offsetIn(paragraph, node, offset) {
  const before = new Range();
  before.setStart(paragraph, 0);
  before.setEnd(node, offset);
  return Number(paragraph.dataset.start) + codePoints(before.toString());
}

export function offsetAt(node, offset) {
  const paragraph = (node.nodeType === Node.TEXT_NODE ? node.parentElement : node).closest(PARAGRAPHS);
  return paragraph ? offsetIn(paragraph, node, offset) : null;
}

/** What a range covers of the text, less white space at its ends; null if nothing. */
export function spanOf(root, range) {
  let start = null;
  let quote = "";
  let end = 0;
  for (const paragraph of root.querySelectorAll(PARAGRAPHS)) {
    if (!range.intersectsNode(paragraph)) continue;
    const part = new Range();
    part.selectNodeContents(paragraph);
    if (paragraph.contains(range.startContainer)) part.setStart(range.startContainer, range.startOffset);
    if (paragraph.contains(range.endContainer)) part.setEnd(range.endContainer, range.endOffset);
    const from = offsetIn(paragraph, part.startContainer, part.startOffset);
    // A line feed stands between paragraphs, but not where one paragraph goes on in the next passage.
    quote += (start !== null && from > end ? "\n" : "") + part.toString();
    start ??= from;
    end = from + codePoints(part.toString());
  }
  if (!quote.trim()) return null;
  start += quote.length - quote.trimStart().length;
  quote = quote.trim();
  return { start, end: start + codePoints(quote), quote };
}

function pointIn(paragraph, offset) {
  let left = offset - paragraph.dataset.start;
  const walker = document.createTreeWalker(paragraph, NodeFilter.SHOW_TEXT);
  for (let node; (node = walker.nextNode()); ) {
    const characters = [...node.data];
    if (left <= characters.length) return [node, characters.slice(0, Math.max(left, 0)).join("").length];
    left -= characters.length;
  }
  return [paragraph, paragraph.childNodes.length];
}

/** The loaded part of a span, as one range for each paragraph. */
export function rangesOf(root, start, end) {
  const ranges = [];
  for (const paragraph of root.querySelectorAll(PARAGRAPHS)) {
    const from = Number(paragraph.dataset.start);
    if (from > end) break;
    // Units are never fewer than code points, so this passes over most paragraphs without counting.
    if (from + paragraph.textContent.length < start) continue;
    const range = new Range();
    range.setStart(...pointIn(paragraph, start));
    range.setEnd(...pointIn(paragraph, end));
    if (!range.collapsed || start === end) ranges.push(range);
  }
  return ranges;
}

export function paint(name, ranges, priority = 0) {
  const highlight = new Highlight();
  for (const range of ranges) highlight.add(range);
  highlight.priority = priority;
  CSS.highlights.set(name, highlight);
}

export function reveal(range) {
  const box = range.getClientRects()[0] ?? range.startContainer.parentElement.getBoundingClientRect();
  if (box.top < 0 || box.bottom > innerHeight * 0.7) scrollBy(0, box.top - innerHeight / 3);
}
