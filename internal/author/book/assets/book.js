"use strict";

// A browser may break a line between a formula and its comma, so the comma moves inside.
function keepPunctuation() {
  for (const span of document.querySelectorAll("article .math:not([data-display], .broken)")) {
    const next = span.nextSibling;
    const marks = next?.nodeType === Node.TEXT_NODE && next.data.match(/^[.,;:?!)]+/);
    if (!marks) continue;
    const tail = Object.assign(document.createElement("span"), { className: "punctuation", textContent: marks[0] });
    span.querySelector(".katex-html").lastElementChild.append(tail);
    next.data = next.data.slice(marks[0].length);
  }
}

// Each equation records its width in ems, from which the style sheets shrink it to fit.
// A formula in a line of text stays whole if it is short, and scrolls if some piece of it is wider than the line.
function measure() {
  const width = (node) => node.getBoundingClientRect().width;
  const lines = [...document.querySelectorAll(".katex-display, .crib-derivation > div > span:first-child, .crib-matrix > .math")];
  const ems = lines.map((line) => {
    const parts = [...(line.matches(".katex-display") ? line.querySelector(".katex-html") : line).children];
    return parts.reduce((sum, part) => sum + width(part), 0) / parseFloat(getComputedStyle(line).fontSize);
  });
  const inline = [...document.querySelectorAll(":is(p, li) > .math:not([data-display])")];
  const classes = inline.map((span) => {
    const widths = [...span.querySelectorAll(".katex-html > *")].map(width);
    const room = span.parentNode.clientWidth;
    return { whole: widths.reduce((a, b) => a + b, 0) < Math.min(room / 2, 200), long: Math.max(...widths) > room };
  });
  lines.forEach((line, i) => ems[i] > 0 && line.style.setProperty("--ems", (1.02 * ems[i]).toFixed(2)));
  inline.forEach((span, i) => Object.entries(classes[i]).forEach(([name, on]) => span.classList.toggle(name, on)));
}

// The list of sections stands open where there is room beside the text, and marks the reader's place.
function followSections(list) {
  const wide = matchMedia("(min-width: 72rem)");
  (wide.onchange = () => (list.open = wide.matches))();
  const links = [...list.querySelectorAll("a")];
  const headings = links.map((link) => document.getElementById(decodeURIComponent(link.hash.slice(1))));
  addEventListener("scroll", () => {
    const current = headings.findLastIndex((heading) => heading.getBoundingClientRect().top < innerHeight / 4);
    links.forEach((link, i) => link.classList.toggle("current", i === current));
  }, { passive: true });
}

function foldCode(button) {
  let shown = true;
  button.hidden = false;
  button.onclick = () => {
    shown = !shown;
    for (const cell of document.querySelectorAll(".cell.optional")) cell.open = shown;
    button.textContent = shown ? "Hide code" : "Show code";
  };
}

typeset(document);
keepPunctuation();
document.querySelectorAll(".sections details").forEach(followSections);
document.querySelectorAll("button.fold").forEach(foldCode);
addEventListener("load", async () => {
  await document.fonts.ready;
  measure();
  matchMedia("(orientation: portrait)").onchange = measure;
  document.documentElement.classList.add("ready");
});
