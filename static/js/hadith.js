// A report's boundary moves with one click, and a review needs the keyboard alone.

import { shortcut } from "./keys.js";

const movable = () => document.querySelector("#wording[data-move]");

// One step at a time: a key pressed while the boundary is being saved acts on what that leaves.
let steps = Promise.resolve();
const inTurn = (step) => (steps = steps.then(step).catch(() => {}));

function moveTo(place) {
  const address = movable().dataset.move;
  inTurn(() => {
    const wording = movable();
    const at = wording?.dataset.move === address ? place(wording) : undefined;
    if (at === undefined) return undefined;
    const values = { at, length: wording.dataset.length };
    return htmx.ajax("POST", address, { source: wording, target: wording, swap: "outerHTML", values });
  });
}

document.addEventListener("click", ({ target }) => {
  const word = target.closest("[data-move] [data-at]");
  // The end of a drag is a click too, and should only select.
  if (word && getSelection().isCollapsed) moveTo(() => word.dataset.at);
});

function nextWord(wording) {
  const [first, second] = wording.querySelectorAll(".matn [data-at]");
  return first && (second?.dataset.at ?? wording.dataset.length);
}

const previousWord = (wording) => [...wording.querySelectorAll(".isnad [data-at]")].at(-1)?.dataset.at;

document.addEventListener("keydown", (event) => {
  const isPlain = !(event.ctrlKey || event.metaKey || event.altKey || event.shiftKey);
  if (event.key === "Escape" && event.target.matches("#decision input")) return event.target.blur();
  if (["ArrowLeft", "ArrowRight"].includes(event.key)) {
    if (!isPlain || !movable() || event.target.matches("input:not([type=checkbox]), select, textarea")) return;
    event.preventDefault();
    // The text runs from right to left.
    return moveTo(event.key === "ArrowLeft" ? nextWord : previousWord);
  }
  const control = document.querySelector(`main [data-key="${shortcut(event)}"]`);
  if (!control) return;
  event.preventDefault();
  if (control.list) control.focus();
  else inTurn(() => control.click());
});

document.addEventListener("htmx:afterSettle", ({ target }) => {
  if (target.id !== "step") return;
  target.focus({ preventScroll: true });
  if (target.getBoundingClientRect().top < 0) target.scrollIntoView();
});
