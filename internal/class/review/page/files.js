// Shows what a student handed in besides the answer: other files, and the whole notebook.

import { call, messageOf, request } from "./api.js";
import { make, rich } from "./dom.js";
import { showPDF } from "./pdf.js";

/**
 * @typedef {{name: string, id?: string, mime?: string, size?: number, problem?: string, linked?: boolean, earlier?: boolean}} File
 * @typedef {{files?: File[], notebook?: File}} HandedIn
 */

const pdf = "application/pdf";
/** @type {(type: string) => boolean} */
const isPicture = (type) => type.startsWith("image/");
const longestText = 200_000; // bytes shown of a text file

/** @type {WeakMap<Element, AbortController>} */
const showing = new WeakMap();

/**
 * filesOf builds the list that is to go in an element, and ends any work on the list that was there.
 * @param {Element} element
 * @param {import("./cell.js").Student} student
 * @param {HandedIn} handedIn
 * @param {{unfold: boolean, nameless: boolean}} how unfold opens the files that no cell shows
 */
export function filesOf(element, student, { files = [], notebook }, { unfold, nameless }) {
  const work = new AbortController();
  showing.get(element)?.abort();
  showing.set(element, work);
  const whose = String(new URLSearchParams({ student: student.id, chapter: student.chapter }));
  /** @type {(file: File) => Promise<Blob>} */
  const read = (file) => request(`file?${whose}&id=${file.id}`);
  /** @type {(file: File, body: HTMLElement) => Promise<void>} */
  const showNotebook = async (file, body) => body.append(rich("div", await call(`notebook?${whose}&id=${file.id}`)));

  /** @type {(file: File, title: string, name: string, fill: (body: HTMLElement) => Promise<void>) => HTMLDetailsElement} */
  const fold = (file, title, name, fill) => {
    const body = make("div");
    /** @type {(error: unknown) => void} */
    const fail = (error) => body.append(make("p", { className: "note" }, "This cannot be shown: " + messageOf(error)));
    const download = make("button", { onclick: () => read(file).then((blob) => save(blob, name), fail) }, "Download");
    const details = /** @type {HTMLDetailsElement} */ (make("details", {}, make("summary", {}, title), body, download));
    details.addEventListener("toggle", () => fill(body).catch(fail), { once: true });
    return details;
  };

  const list = files.map((file, i) => {
    const name = nameless ? `File ${i + 1}${/\.\w{1,5}$/.exec(file.name)?.[0] ?? ""}` : file.name;
    if (!file.id) return make("p", { className: "note" }, `⚑ ${name} was not kept` + (nameless ? "." : `: ${file.problem}`));
    const details = fold(file, name + (file.earlier ? ", from an earlier submission" : ""), name, async (body) => {
      if (!file.mime) throw new Error("it is not a picture, a PDF or text. Download it to look.");
      if (file.mime === "application/x-ipynb+json") await showNotebook(file, body);
      else await show(file.mime, await read(file), body, work.signal);
    });
    details.open = unfold && !file.linked && (!file.mime || file.mime === pdf || isPicture(file.mime));
    return details;
  });
  if (!notebook?.id) return list;
  const whole = fold(notebook, "The whole notebook (w)", nameless ? "notebook.ipynb" : notebook.name, async (body) => {
    await showNotebook(notebook, body);
    whole.scrollIntoView();
  });
  whole.className = "whole";
  return [...list, whole];
}

/**
 * @param {string} type as the server found it from the content
 * @param {Blob} blob
 * @param {HTMLElement} body
 * @param {AbortSignal} gone
 */
async function show(type, blob, body, gone) {
  if (type === pdf) return showPDF(blob, body, gone);
  if (!isPicture(type)) {
    const rest = blob.size > longestText ? "\n[cut short: download the file for the rest]" : "";
    return body.append(make("pre", {}, (await blob.slice(0, longestText).text()) + rest));
  }
  // An SVG at a data: address has no origin, even if it is opened in a tab of its own.
  const reader = new FileReader();
  await new Promise((done) => Object.assign(reader, { onloadend: done }).readAsDataURL(new Blob([blob], { type })));
  const picture = Object.assign(new Image(), { src: String(reader.result), alt: "a picture handed in by the student" });
  await new Promise((onload, failed) => Object.assign(picture, { onload, onerror: () => failed(new Error("the picture is damaged.")) }));
  body.append(picture);
}

/**
 * @param {Blob} blob
 * @param {string} name
 */
function save(blob, name) {
  const href = URL.createObjectURL(blob);
  make("a", { href, download: name.split("/").at(-1) }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
