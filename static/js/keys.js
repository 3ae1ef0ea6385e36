/** The Latin letter or digit on the pressed key, whatever the keyboard's layout; null while typing or with a modifier. */
export function shortcut(event) {
  const isTyping = event.target.matches("input:not([type=checkbox], [type=radio]), textarea");
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey || event.repeat || document.querySelector("dialog[open]")) return null;
  if (/^[a-z0-9]$/i.test(event.key)) return event.key.toLowerCase();
  return /^(?:Key|Digit)(.)$/.exec(event.code)?.[1].toLowerCase() ?? null;
}
