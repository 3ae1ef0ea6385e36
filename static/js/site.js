// What all pages share. Behaviour hangs on data attributes, since the content security policy allows no inline script.

import { copy, reasonFor, toast } from "./notices.js";
import { flush, headers } from "./outbox.js";

flush();
document.addEventListener("htmx:configRequest", ({ detail }) => Object.assign(detail.headers, headers()));
document.addEventListener("htmx:responseError", ({ detail }) => toast(reasonFor(detail.xhr)));
document.addEventListener("htmx:sendError", () => toast(document.body.dataset.offline));

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm ?? event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (!button) return;
  if (button.dataset.open) document.getElementById(button.dataset.open).showModal();
  if ("close" in button.dataset) button.closest("dialog").close();
  if (button.dataset.copy) copy(button.dataset.copy, button.dataset.done);
});

// Enter in a dialog means the dialog's own button, not the first one of the form around it.
document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.matches("dialog input")) return;
  event.preventDefault();
  event.target.closest("dialog").querySelector("button.primary").click();
});

// On a narrow screen the open tab may lie out of sight.
for (const tab of document.querySelectorAll(".tabs [aria-current]")) {
  const [row, box] = [tab.parentElement.getBoundingClientRect(), tab.getBoundingClientRect()];
  tab.parentElement.scrollLeft += box.left + box.width / 2 - row.left - row.width / 2;
}

// Lists with boxes to tick.

const boxesIn = (group) => [...group.querySelectorAll("input[name][value]:is([type=checkbox], [type=radio])")].filter((box) => !box.closest("dialog"));
const shownBoxesIn = (group) => boxesIn(group).filter((box) => !box.closest("[hidden]"));

function reflectTicks() {
  for (const all of document.querySelectorAll("[data-all]")) {
    const boxes = shownBoxesIn(all.closest("[data-group]"));
    const ticked = boxes.filter((box) => box.checked).length;
    all.checked = ticked > 0 && ticked === boxes.length;
    all.indeterminate = ticked > 0 && ticked < boxes.length;
  }
  for (const count of document.querySelectorAll("[data-count]")) {
    count.value = boxesIn(count.closest("[data-selection]")).filter((box) => box.checked).length;
  }
}

document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-all]")) {
    for (const box of shownBoxesIn(target.closest("[data-group]"))) box.checked = target.checked;
  }
  if (target.closest("[data-selection]")) reflectTicks();
});

document.addEventListener("input", ({ target }) => {
  const detail = target.closest("[data-ticks]");
  if (detail) detail.parentElement.querySelector("[type=checkbox]").checked = true;
  if (!target.matches("[data-filter]")) return;
  const wanted = target.value.trim().toLowerCase();
  for (const group of target.closest("[data-selection]").querySelectorAll("[data-name]")) {
    const options = [...group.querySelectorAll(".option")];
    for (const option of options) option.hidden = !`${group.dataset.name} ${option.textContent}`.toLowerCase().includes(wanted);
    group.hidden = options.every((option) => option.hidden);
  }
});

addEventListener("pageshow", reflectTicks);

// A chart's marks carry their description for screen readers; hovering shows it too.
document.addEventListener("mouseover", ({ target }) => {
  if (!target.matches?.(".chart path[aria-label]:empty")) return;
  const title = document.createElementNS(target.namespaceURI, "title");
  title.textContent = target.getAttribute("aria-label");
  target.append(title);
});
