"use strict";

// On a page opened as a file, a browser shows the notebook that a link names, and does not save it.
// It does save a blob, so the link loads a script that calls saveNotebook.
const downloadLink = /** @type {HTMLAnchorElement | null} */ (document.querySelector(".actions a[download]"));

/** @param {string} text the notebook */
function saveNotebook(text) { // eslint-disable-line no-unused-vars
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/x-ipynb+json" }));
  link.download = downloadLink?.getAttribute("href") ?? "";
  link.click();
}

if (location.protocol === "file:") {
  downloadLink?.addEventListener("click", (event) => {
    event.preventDefault();
    document.head.append(Object.assign(document.createElement("script"), { src: downloadLink.href + ".js" }));
  });
}
