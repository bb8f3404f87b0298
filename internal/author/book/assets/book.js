"use strict";

// A browser may break a line between a formula and its comma, so the comma moves inside.
function keepPunctuation() {
  for (const span of document.querySelectorAll("article .math:not([data-display], .broken)")) {
    const next = span.nextSibling;
    const marks = next?.nodeType === Node.TEXT_NODE && next.data.match(/^[.,;:?!)]+/);
    if (!marks) continue;
    span.append(marks[0]);
    next.data = next.data.slice(marks[0].length);
  }
}

// Each equation records its width in ems, from which the style sheets shrink it to fit.
// A formula in a line of text scrolls if it is wider than the line.
function measure() {
  const width = (node) => node.getBoundingClientRect().width;
  const lines = [...document.querySelectorAll(".math[data-display] > mjx-container, .crib-derivation > div > span:first-child, .crib-matrix > .math")];
  const ems = lines.map((line) => {
    const style = getComputedStyle(line);
    const parts = [...line.children].filter((part) => !part.matches("mjx-assistive-mml"));
    // A numbered equation fills the line, and says what it needs.
    const needed = line.matches("[width=full]") ? parseFloat(style.minWidth) : parts.reduce((sum, part) => sum + width(part), 0);
    return needed / parseFloat(style.fontSize);
  });
  const inline = [...document.querySelectorAll(":is(p, li, .reference td) > .math:not([data-display], .broken)")];
  const long = inline.map((span) => Math.max(width(span), span.scrollWidth) > span.parentNode.clientWidth - (span.closest("td") ? 16 : 0));
  lines.forEach((line, i) => ems[i] > 0 && line.style.setProperty("--ems", (1.02 * ems[i]).toFixed(2)));
  inline.forEach((span, i) => span.classList.toggle("long", long[i]));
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

// The button folds all the code, or unfolds what was open at first.
function foldCode(button) {
  const cells = [...document.querySelectorAll(".cell")];
  const usual = cells.filter((cell) => cell.open);
  const shown = () => cells.some((cell) => cell.open);
  const label = () => (button.textContent = shown() ? "Hide code" : "Show code");
  button.hidden = !cells.length;
  button.onclick = () => {
    if (shown()) cells.forEach((cell) => (cell.open = false));
    else (usual.length ? usual : cells).forEach((cell) => (cell.open = true));
    label();
  };
  document.addEventListener("toggle", label, true);
}

// What scrolls sideways can be reached, and so scrolled, from the keyboard.
function markScrollers() {
  const boxes = [...document.querySelectorAll("pre, .scroll, .math[data-display], .math.long, .crib-matrix, .crib-derivation > div, #results p")];
  const scrolls = boxes.map((box) => box.scrollWidth > box.clientWidth);
  boxes.forEach((box, i) => (scrolls[i] ? box.setAttribute("tabindex", "0") : box.removeAttribute("tabindex")));
}

typeset(document);
keepPunctuation();
document.querySelectorAll(".sections details").forEach(followSections);
document.querySelectorAll("button.fold").forEach(foldCode);
const returnToPlace = keepPlace();
addEventListener("load", async () => {
  await document.fonts.ready;
  measure();
  matchMedia("(orientation: portrait)").onchange = measure;
  markScrollers();
  addEventListener("resize", markScrollers);
  returnToPlace();
  document.documentElement.classList.add("ready");
});
