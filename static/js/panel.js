// The panel beside the text: one annotation with its thread, or the form for a new one.

import { toast } from "./notices.js";
import { drafts, headers, post } from "./outbox.js";

const margin = document.getElementById("margin");
export const panel = document.getElementById("panel");
const members = JSON.parse(document.getElementById("members")?.textContent ?? "[]");
const changed = () => panel.dispatchEvent(new Event("changed"));
/** The request whose answer the panel is waiting to show. */
let awaited = null;

export const shown = () => panel.querySelector("[data-annotation]")?.dataset;

function fill(form, fields) {
  for (const box of form.querySelectorAll("[type=checkbox]")) box.checked = fields.some(([name, value]) => name === box.name && value === box.value);
  for (const [name, value] of fields) {
    const control = form.elements.namedItem(name);
    if (control?.type && control.type !== "checkbox") control.value = value;
  }
}

function show(html, isConflict = false) {
  const focused = panel.contains(document.activeElement) ? document.activeElement : null;
  const opened = [...panel.querySelectorAll("details")].map((details) => details.open);
  const before = shown()?.annotation;
  panel.innerHTML = html;
  const isSame = before === shown().annotation;
  if (isSame && !awaited) panel.querySelectorAll("details").forEach((details, index) => (details.open ||= opened[index]));
  for (const form of panel.querySelectorAll("form[data-draft]")) {
    const draft = drafts.get(form.dataset.draft);
    if (!draft) continue;
    // Having been shown the other's change, the person now edits on top of it.
    if (isConflict) drafts.set(form.dataset.draft, { ...draft, fields: draft.fields.filter(([name]) => name !== "revision") });
    fill(form, drafts.get(form.dataset.draft).fields);
    form.closest("details")?.setAttribute("open", "");
  }
  const again = isSame && focused?.name && panel.querySelector(`textarea[name="${focused.name}"]`);
  if (again) {
    again.focus({ preventScroll: true });
    again.setSelectionRange(focused.selectionStart, focused.selectionEnd);
  }
  awaited = null;
  changed();
}

export async function open(id, { quietly = false } = {}) {
  if (quietly && awaited) return;
  const response = await fetch(margin.dataset.panel.replace("/0/", `/${id}/`), { headers: headers() });
  const text = await response.text();
  if (quietly && (awaited || shown()?.annotation !== String(id))) return;
  if (!response.ok) return quietly || toast(text);
  show(text);
  if (quietly) return;
  margin.scrollTop = 0;
  panel.firstElementChild.focus({ preventScroll: true });
}

export function shut() {
  awaited = null;
  panel.replaceChildren();
  changed();
}

/** With no span, brings back a note that was begun and not saved, if there is one. */
export function write(span) {
  const form = document.getElementById("new-annotation")?.content.firstElementChild.cloneNode(true);
  const draft = form && drafts.get(form.dataset.draft);
  if (!span && !draft) return;
  if (draft) fill(form, draft.fields);
  // The offsets of a draft belong to the version on which it was begun.
  if (span) fill(form, [...new FormData(form), ...Object.entries(span)]);
  else form.setAttribute("action", draft.action);
  form.querySelector(".quote").textContent = form.elements.quote.value;
  awaited = null;
  panel.replaceChildren(form);
  changed();
  if (span) form.elements.note.focus({ preventScroll: true });
}

export function submit(action, fields, draft) {
  awaited = post(action, fields, draft);
}

panel.addEventListener("input", ({ target }) => {
  const { form } = target;
  if (form?.dataset.draft) drafts.set(form.dataset.draft, { action: form.getAttribute("action"), fields: [...new FormData(form)] });
  if (target.matches("textarea")) offerNames(target);
});

panel.addEventListener("submit", (event) => {
  event.preventDefault();
  const form = event.target;
  submit(form.getAttribute("action"), [...new FormData(form, event.submitter)], form.dataset.draft);
  for (const control of form.elements) control.disabled = true;
});

panel.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.target.form?.requestSubmit();
  if (event.key === "Escape") shut();
});

panel.addEventListener("click", ({ target }) => {
  if (target.closest("[data-shut]")) shut();
  if (!target.closest("[data-discard]")) return;
  drafts.forget(target.form.dataset.draft);
  const id = shown()?.annotation;
  shut();
  if (id) open(id);
});

document.addEventListener("kept", ({ detail }) => {
  const notice = panel.querySelector(".kept") ?? Object.assign(document.createElement("p"), { className: "notice kept", role: "status" });
  notice.textContent = `${margin.dataset.kept} ${detail.reason}`;
  panel.prepend(notice);
});

document.addEventListener("sent", (event) => {
  const { id, status, text } = event.detail;
  panel.querySelector(".kept")?.remove();
  if (id !== awaited) return changed();
  if (status < 300 || status === 409) {
    event.preventDefault();
    return show(text, status === 409);
  }
  awaited = null;
  for (const control of panel.querySelectorAll(":disabled")) control.disabled = false;
});

function offerNames(box) {
  box.parentElement.querySelector(".mentions")?.remove();
  const begun = /(?:^|\s)@([^@\n]{0,30})$/.exec(box.value.slice(0, box.selectionStart))?.[1];
  if (begun === undefined) return;
  const list = Object.assign(document.createElement("div"), { className: "row mentions" });
  for (const name of members.filter((member) => member.toLowerCase().startsWith(begun.toLowerCase())).slice(0, 8)) {
    const button = Object.assign(document.createElement("button"), { type: "button", className: "small", textContent: name });
    button.addEventListener("click", () => {
      box.setRangeText(`${name} `, box.selectionStart - begun.length, box.selectionStart, "end");
      box.focus();
      box.dispatchEvent(new Event("input", { bubbles: true }));
    });
    list.append(button);
  }
  box.after(list);
}
