// Sends an image to the server, and shows the answer. Whatever was read from the image reaches the
// page only as text nodes, never as markup.

const DOUBTFUL_BELOW = 0.9; // a word's text_score

const main = document.querySelector("main");
const [choose, copy, save, input, status, sheet] = ["choose", "copy", "save", "file", "status", "sheet"]
  .map((id) => document.getElementById(id));

let request = new AbortController();
const objectUrls = [];

async function read(file) {
  request.abort();
  const { signal } = (request = new AbortController());
  objectUrls.splice(0).forEach(URL.revokeObjectURL);
  main.replaceChildren();
  copy.disabled = save.disabled = true;
  say(`Reading ${file.name}…`);
  try {
    const [answer, picture] = await Promise.all([upload(file, signal), displayable(file)]);
    if (!signal.aborted) show(file.name, answer, picture);
  } catch (error) {
    if (!signal.aborted) say(error.message, true);
  }
}

async function upload(file, signal) {
  const body = new FormData();
  body.append("file", file);
  const response = await fetch("spot", { method: "POST", body, signal }).catch(() => {
    throw new Error("The server cannot be reached.");
  });
  if (response.ok) return response.text();
  const { detail } = await response.json().catch(() => ({}));
  throw new Error(detail ?? `The server answered ${response.status}.`);
}

/** A URL for the file, or null if the browser cannot show it, as with a PDF. */
function displayable(file) {
  const image = Object.assign(new Image(), { src: objectUrl(file) });
  return new Promise((resolve) => {
    image.onload = () => resolve(image.src);
    image.onerror = () => resolve(null);
  });
}

function show(name, answer, picture) {
  const pages = answer.trimEnd().split("\n").map((line) => JSON.parse(line));
  const words = pages.flatMap((page) => page.words ?? []);
  const doubtful = words.filter(isDoubtful).length;
  main.append(...pages.map((page) => render(page, pages.length === 1 ? picture : null)));
  say(
    `${name}: ${words.length || "no"} word${words.length === 1 ? "" : "s"}` +
      (doubtful ? `, ${doubtful} of them doubtful and marked in orange.` : ".") +
      (picture ? "" : " The browser cannot show this file, so only its outlines are drawn."),
  );
  const href = objectUrl(new Blob([answer], { type: "application/json" }));
  const download = name.replace(/\.[^.]*$/, "") + (pages.length === 1 ? ".json" : ".jsonl");
  save.onclick = () => Object.assign(document.createElement("a"), { href, download }).click();
  copy.disabled = save.disabled = false;
}

function render(page, picture) {
  const section = sheet.content.firstElementChild.cloneNode(true);
  const [svg, text] = section.querySelectorAll("svg, .text");
  if (page.error) {
    section.className = "error";
    section.textContent = page.error;
    return section;
  }
  const { width, height, words } = page;
  svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
  if (picture) addShape(svg, "image", { href: picture, width, height });
  words.forEach((word, i) => {
    const span = Object.assign(document.createElement("span"), { textContent: word.text ?? "" });
    text.append(separator(words[i - 1], word), span);
    link(word, addShape(svg, "polygon", { points: word.polygon.join(" ") }), span);
  });
  return section;
}

function separator(previous, word) {
  if (!previous) return "";
  if (previous.block !== word.block) return "\n\n";
  return previous.line === word.line ? " " : "\n";
}

/** Makes a word's outline and its text light up together. */
function link(word, outline, span) {
  if (word.text) span.title = `${Math.round(100 * word.text_score)}% sure`;
  for (const element of [outline, span]) {
    element.classList.toggle("doubtful", isDoubtful(word));
    element.onpointerenter = () => {
      highlight(outline, span);
      if (element === outline) reveal(span);
    };
    // A finger leaves as soon as it lifts, so its word stays lit until the next is touched.
    element.onpointerleave = (event) => event.pointerType === "touch" || highlight();
  }
}

function highlight(...elements) {
  main.querySelectorAll(".active").forEach((element) => element.classList.remove("active"));
  elements.forEach((element) => element.classList.add("active"));
}

/** Scrolls the text alone: moving the window would move the image under the pointer. */
function reveal(span) {
  const panel = span.parentElement;
  const [inner, outer] = [span.getBoundingClientRect(), panel.getBoundingClientRect()];
  if (inner.top < outer.top || inner.bottom > outer.bottom) {
    panel.scrollTop += inner.top - outer.top - outer.height / 2;
  }
}

function addShape(svg, tag, attributes) {
  const shape = svg.appendChild(document.createElementNS(svg.namespaceURI, tag));
  Object.entries(attributes).forEach(([name, value]) => shape.setAttribute(name, value));
  return shape;
}

function isDoubtful(word) {
  return word.text_score < DOUBTFUL_BELOW;
}

function objectUrl(blob) {
  objectUrls.push(URL.createObjectURL(blob));
  return objectUrls.at(-1);
}

function say(message, isError = false) {
  status.textContent = message;
  status.className = isError ? "error" : "";
}

function readFirst(event, files) {
  event.preventDefault();
  if (files.length) read(files[0]);
  else say("That is not an image file.", true);
}

copy.onclick = async () => {
  const panels = [...main.querySelectorAll(".text")];
  try {
    await navigator.clipboard.writeText(panels.map((panel) => panel.textContent).join("\n\n"));
    say("The text is copied.");
  } catch {
    say("The browser allows copying only on localhost or HTTPS. Select the text instead.", true);
  }
};
choose.onclick = () => input.click();
input.onchange = (event) => {
  if (input.files.length) readFirst(event, input.files);
  input.value = ""; // so that the same file can be chosen again
};
document.ondragover = (event) => event.preventDefault();
document.ondrop = (event) => readFirst(event, event.dataTransfer.files);
document.onpaste = (event) => readFirst(event, event.clipboardData.files);
