// The calculator's examples and letters fill in its field. The server does all of the reckoning.

const field = document.getElementById("q");

document.addEventListener("click", (event) => {
  const { example, letter } = event.target.closest("[data-example], [data-letter]")?.dataset ?? {};
  if (!example && !letter) return;
  event.preventDefault();
  if (example) field.value = example;
  else field.setRangeText(letter, field.selectionStart, field.selectionEnd, "end");
  field.dispatchEvent(new Event("input", { bubbles: true }));
  if (example) field.scrollIntoView({ block: "nearest" });
});

document.getElementById("typing").hidden = false;
