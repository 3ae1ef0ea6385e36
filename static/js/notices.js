let timer;

export function toast(text) {
  const box = document.getElementById("toast");
  box.textContent = text;
  box.hidden = false;
  clearTimeout(timer);
  timer = setTimeout(() => (box.hidden = true), 3000 + 50 * text.length);
}

/** Our own refusals are plain text; anything else means that the server is not itself. */
export function reasonFor(xhr) {
  return xhr.getResponseHeader("Content-Type")?.startsWith("text/plain") ? xhr.responseText : document.body.dataset.offline;
}

export async function copy(text, done) {
  try {
    await navigator.clipboard.writeText(text);
    toast(done);
  } catch {
    // Browsers keep the clipboard from pages that are not served over HTTPS or from this machine.
    prompt("", text);
  }
}
