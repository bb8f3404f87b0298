// Draws a PDF's pages as pictures, with PDF.js. The browser's own viewer would
// run the file's scripts, follow its links, and take the keys from the page.

import { messageOf } from "./api.js";
import { count, make } from "./dom.js";

const library = new URL("pdfjs/", location.href).href;
const atOnce = 12; // pages
const longestSide = 2000; // pixels

/**
 * showPDF appends the first pages, and a button for any more.
 * @param {Blob} file
 * @param {HTMLElement} into
 * @param {AbortSignal} gone ends the work, once the file is out of view
 */
export async function showPDF(file, into, gone) {
  const pdfjs = await import(library + "pdf.min.mjs");
  const data = await file.arrayBuffer();
  if (gone.aborted) return;
  pdfjs.GlobalWorkerOptions.workerSrc = library + "pdf.worker.min.mjs";
  const task = pdfjs.getDocument({ data, wasmUrl: library + "wasm/", standardFontDataUrl: library + "fonts/", isEvalSupported: false });
  gone.addEventListener("abort", () => task.destroy());
  const pdf = await task.promise;

  /** @param {number} number */
  async function drawPage(number) {
    const page = await pdf.getPage(number);
    const { width, height } = page.getViewport({ scale: 1 });
    const viewport = page.getViewport({ scale: longestSide / Math.max(width, height) });
    const canvas = make("canvas", { width: viewport.width, height: viewport.height, role: "img", ariaLabel: `Page ${number} of ${pdf.numPages}` });
    await page.render({ canvas, viewport }).promise;
    page.cleanup();
    return canvas;
  }

  /** @param {number} first */
  async function drawFrom(first) {
    const last = Math.min(first + atOnce - 1, pdf.numPages);
    for (let number = first; number <= last && !gone.aborted; number++) {
      into.append(await drawPage(number).catch((error) => make("p", { className: "note" }, `Page ${number} cannot be shown: ${messageOf(error)}`)));
    }
    if (last === pdf.numPages) return;
    const more = make("button", {}, `Show more: ${count(pdf.numPages - last, "page")} left`);
    more.onclick = () => {
      more.remove();
      drawFrom(last + 1);
    };
    into.append(more);
  }

  await drawFrom(1);
}
