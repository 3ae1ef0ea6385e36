// What a person has typed is in the browser's storage until the server has it.
// Each request carries an id, and the server carries out an id once, so sending it again is always safe.

import { toast } from "./notices.js";

const RETRY_MILLISECONDS = 2000;
const { user, csrfCookie, offline } = document.body.dataset;
const keyOf = (kind, name = "") => `${kind}:${user}:${name}`;
const read = (key) => JSON.parse(localStorage.getItem(key));

export function headers() {
  const token = document.cookie.split("; ").find((cookie) => cookie.startsWith(`${csrfCookie}=`))?.split("=")[1];
  return { "X-CSRFToken": token ?? "", "X-User": user, "HX-Request": "true" };
}

export const drafts = {
  get: (name) => read(keyOf("draft", name)),
  set: (name, draft) => localStorage.setItem(keyOf("draft", name), JSON.stringify(draft)),
  forget: (name) => localStorage.removeItem(keyOf("draft", name)),
};

/** Queue a form's fields. The document gets `sent` with the answer, and `kept` each time that there is none. */
export function post(action, fields, draft = null) {
  const id = [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
  localStorage.setItem(keyOf("outbox", `${Date.now()}:${id}`), JSON.stringify({ id, action, fields, draft }));
  if (draft) drafts.forget(draft);
  flush();
  return id;
}

const waiting = () => Object.keys(localStorage).filter((key) => key.startsWith(keyOf("outbox"))).sort();
const announce = (name, detail) => document.dispatchEvent(new CustomEvent(name, { detail, cancelable: true }));
let isFlushing = false;
let retry;

export async function flush() {
  if (isFlushing) return;
  isFlushing = true;
  clearTimeout(retry);
  for (let key; ([key] = waiting()).length; ) {
    const request = read(key);
    const answer = await send(request);
    if (!answer.status || answer.status === 401 || answer.status > 500) {
      announce("kept", { ...request, reason: answer.status === 401 ? answer.text : offline });
      retry = setTimeout(flush, RETRY_MILLISECONDS);
      break;
    }
    // Refused words go back into their form, to be found there.
    if (answer.status >= 400 && request.draft) drafts.set(request.draft, request);
    localStorage.removeItem(key);
    if (announce("sent", { ...request, ...answer }) && answer.status >= 400) toast(answer.reason);
  }
  isFlushing = false;
}

async function send({ id, action, fields }) {
  try {
    const response = await fetch(action, { method: "POST", headers: headers(), body: new URLSearchParams([...fields, ["request_id", id]]) });
    const text = await response.text();
    const isPlain = response.headers.get("Content-Type")?.startsWith("text/plain");
    const reason = isPlain ? text : new DOMParser().parseFromString(text, "text/html").querySelector("[role=alert]")?.textContent;
    return { status: response.status, text, reason: reason ?? offline };
  } catch {
    return { status: 0 };
  }
}
