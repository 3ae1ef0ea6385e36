// Dropping files and folders, and a bar while they are sent.

import { reasonFor, toast } from "./notices.js";

async function filesUnder(entry) {
  if (entry.isFile) return [{ path: entry.fullPath.slice(1), file: await new Promise((got, failed) => entry.file(got, failed)) }];
  const reader = entry.createReader();
  const found = [];
  // A folder is listed in batches, and an empty one ends it.
  for (let batch; (batch = await new Promise((got, failed) => reader.readEntries(got, failed))).length; ) {
    for (const child of batch) found.push(...(await filesUnder(child)));
  }
  return found;
}

for (const form of document.querySelectorAll("form[data-upload]")) {
  const zone = form.querySelector(".dropzone");
  const input = zone.querySelector("input");
  const bar = form.querySelector("progress");
  let chosen = [];

  const choose = (files) => {
    chosen = files;
    input.required = !files.length;
    const names = files.slice(0, 3).map(({ path }) => `\u2068${path}\u2069`);
    zone.querySelector("output").value = names.join(", ") + (files.length > 3 ? ` +${files.length - 3}` : "");
  };
  input.addEventListener("change", () => choose([...input.files].map((file) => ({ path: file.name, file }))));
  zone.addEventListener("dragenter", () => zone.classList.add("over"));
  zone.addEventListener("dragleave", () => zone.classList.remove("over"));
  zone.addEventListener("dragover", (event) => event.preventDefault());
  zone.addEventListener("drop", async (event) => {
    event.preventDefault();
    zone.classList.remove("over");
    const dropped = [...event.dataTransfer.items].filter((item) => item.kind === "file").map((item) => {
      const entry = item.webkitGetAsEntry();
      return entry ? filesUnder(entry) : [{ path: item.getAsFile().name, file: item.getAsFile() }];
    });
    choose((await Promise.all(dropped)).flat());
  });

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (chosen.reduce((bytes, { file }) => bytes + file.size, 0) > zone.dataset.limit) return toast(zone.dataset.tooLarge);
    const data = new FormData(form);
    data.delete("files");
    for (const { path, file } of chosen) {
      data.append("files", file);
      data.append("paths", path);
    }
    const button = form.querySelector("button.primary");
    const request = new XMLHttpRequest();
    request.open("POST", form.action);
    request.setRequestHeader("HX-Request", "true");
    request.upload.onprogress = ({ loaded, total }) => (bar.value = loaded / total);
    request.onloadend = () => {
      bar.hidden = true;
      button.disabled = false;
      if (request.status === 201) location.assign(request.responseText);
      else toast(reasonFor(request));
    };
    bar.hidden = false;
    button.disabled = true;
    request.send(data);
  });
}
