// Shades the reader by the scores of a result's series. The address names it: `shade=RUN-SECTION-SHAPE`.

import { paint, rangesOf } from "./offsets.js";

const LEVELS = ["shade-far-below", "shade-below", "shade-above", "shade-far-above"];
const levelOf = (score) => LEVELS[(score > -0.5) + (score > 0) + (score > 0.5)];

async function shade(series) {
  const [text, key] = [document.getElementById("text"), document.getElementById("shading")];
  const response = await fetch(key.dataset.source.replace("0/0/0", series.replaceAll("-", "/")));
  if (!response.ok || response.redirected) return;
  const { label, back, spans } = await response.json();
  const own = spans.filter(([work]) => work === key.dataset.work);
  const toggle = key.querySelector("input");

  function repaint() {
    const paragraphs = [...text.querySelectorAll("p[data-start]")];
    const [first, last] = [paragraphs[0], paragraphs.at(-1)];
    const [from, to] = [Number(first.dataset.start), Number(last.dataset.start) + last.textContent.length];
    const loaded = toggle.checked ? own.filter(([, start, end]) => end > from && start < to) : [];
    for (const level of LEVELS) {
      const alike = loaded.filter(([, , , score]) => levelOf(score) === level);
      paint(level, alike.flatMap(([, start, end]) => rangesOf(text, start, end)), -1);
    }
  }

  Object.assign(key.querySelector("a"), { href: back, textContent: label });
  key.hidden = !own.length;
  toggle.addEventListener("change", repaint);
  for (const event of ["htmx:load", "rearranged"]) text.addEventListener(event, repaint);
  repaint();
}

const series = new URLSearchParams(location.search).get("shade") ?? "";
if (/^\d+-\d+-\d+$/.test(series)) shade(series);
