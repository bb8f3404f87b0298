/* global MiniSearch, sections, typeset */
"use strict";

// In the text, a formula is \uE000, its source, \uE001, the words that find it, and \uE000.
const formula = /\uE000([^\uE001]*)\uE001([^\uE000]*)\uE000/g;
const wordPattern = /[\p{L}\p{N}\p{M}]+/gu;
const extractLength = 260;
const mostShown = 40;

/** @param {string} text */
const withoutTeX = (text) => text.replace(formula, " $2 ");

/**
 * fold drops what a reader may spell in two ways: case, accents, a plural, and -ize for -ise.
 * @param {string} word
 */
const fold = (word) => word.normalize("NFKD").toLowerCase().replace(/^(\p{L})\u0302$/u, "$1hat").replace(/\p{M}/gu, "")
  .replace(/(?<=...)iz/, "is").replace(/(?<=...)ies$/, "y").replace(/(?<=..[^siu])s$/, "");

/**
 * compounds returns the words of a text, grouped where hyphens or dots join them.
 * @param {string} text
 */
const compounds = (text) => withoutTeX(text).replace(/['’]s\b/g, "").split(/[^\p{L}\p{N}\p{M}\p{Pd}.]+/u)
  .map((compound) => compound.match(wordPattern) ?? []).filter((words) => words.length > 0);

/**
 * keyOf is the same for "R-hat", "R hat" and "rhat".
 * @param {string} text
 */
const keyOf = (text) => fold(compounds(text).flat().join(""));

/**
 * tokens returns each word, and each compound as one word too.
 * @param {string} text
 */
const tokens = (text) => compounds(text).flatMap((words) => (words.length > 1 ? [...words, words.join("")] : words)).map(fold);

const index = new MiniSearch({
  fields: ["heading", "terms", "results", "passages", "code"],
  stringifyField: (/** @type {string | string[]} */ value) => [value].flat().join("\n"),
  tokenize: (/** @type {string} */ text, /** @type {string} */ field) => [...tokens(text), ...(field === "terms" ? text.split("\n").map(keyOf) : [])],
  searchOptions: { boost: { heading: 4, terms: 3, results: 2, code: 0.3 }, tokenize: (/** @type {string} */ word) => [fold(word)] },
});
index.addAll(sections.map((section, id) => ({ id, ...section })));

/**
 * teacherOf returns the first section of a lesson that introduces a term, or has it for a heading, or else -1.
 * Failing that, the term is taught with one that adds a word to it, as "Gibbs sampling" does to "Gibbs".
 * @param {string} term
 */
function teacherOf(term) {
  const key = keyOf(term);
  const cuts = [/^$/, /: .*/, /[ \p{Pd}][^ \p{Pd}]+$/u, /^\S+ /]; // nothing, a subtitle, the last word, the first
  const teaches = (/** @type {Section} */ s, /** @type {RegExp} */ cut) =>
    !s.isSheet && [s.heading.replace(/^(the|an?) /i, ""), ...(s.terms ?? [])].some((name) => keyOf(name.replace(cut, "")) === key);
  return cuts.map((cut) => sections.findIndex((s) => teaches(s, cut))).find((id) => id >= 0) ?? -1;
}

/**
 * find returns the sections that hold all the words, or some of them, the best first.
 * @param {string} text
 * @param {boolean} all
 */
function find(text, all) {
  const parts = compounds(text).slice(0, 20);
  /** @type {(words: string[], apart: object[] | string[]) => object} */
  const joinedOr = (words, apart) => ({ combineWith: "OR", queries: [words.join(""), { combineWith: "AND", queries: apart }] });
  const each = parts.map((words) => joinedOr(words, words));
  const query = all ? joinedOr(parts.flat(), each) : { combineWith: "OR", queries: each };
  const boostDocument = (/** @type {number} */ id) => (sections[id].isSheet ? 0.4 : 1);
  let hits = index.search(query, { boostDocument, prefix: (/** @type {string} */ word) => word.length > 3, weights: { prefix: 0.2, fuzzy: 0.2 } });
  if (!hits.length) hits = index.search(query, { boostDocument, fuzzy: (/** @type {string} */ word) => (word.length > 6 ? 1 : 0) });
  const teacher = (all ? [text, text.trim().replace(/ \S+$/, "")] : parts.map((words) => words.join("-"))).map(teacherOf).find((id) => id >= 0);
  return hits.sort((a, b) => Number(b.id === teacher) - Number(a.id === teacher));
}

/**
 * @param {string} tag
 * @param {object} properties
 * @param {(Node | string)[]} children
 */
function make(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

/**
 * marked returns nodes for a text, with its formulas ready to typeset and the terms marked.
 * @param {string} text
 * @param {string[]} terms
 */
function marked(text, terms) {
  /** @type {(piece: string, node: Node | string) => Node | string} */
  const mark = (piece, node) => (tokens(piece).some((token) => terms.includes(token)) ? make("mark", {}, node) : node);
  return text.split(/(\uE000[^\uE000]*\uE000|[\p{L}\p{N}\p{M}]+(?:\p{Pd}[\p{L}\p{N}\p{M}]+)*)/u).map((piece) => {
    if (!piece.startsWith("\uE000")) return mark(piece, piece);
    const source = piece.replace(formula, "$1");
    return /\\begin|\\\\/.test(source) ? "…" : mark(piece, make("span", { className: "math" }, source)); // one of many rows would not fit
  });
}

/**
 * clip returns the words around the first of the terms, and never cuts a formula.
 * @param {string} text
 * @param {string[]} terms
 */
function clip(text, terms) {
  const words = text.match(/(?:\uE000[^\uE000]*\uE000|[^\s\uE000])+/g) ?? [];
  const first = Math.max(0, words.findIndex((word) => tokens(word).some((token) => terms.includes(token))) - 12);
  let last = first;
  for (let length = 0; last < words.length && length < extractLength; last++) length += Math.min(words[last].length, 15) + 1;
  return (first ? "… " : "") + words.slice(first, last).join(" ") + (last < words.length ? " …" : "");
}

/**
 * @param {Section} section
 * @param {string[]} terms those of the index that it matched
 */
function result({ page, address, heading, passages = [], results = [], code = [] }, terms) {
  const candidates = [...passages, ...results, ...code];
  const hits = candidates.map((text) => [...new Set(tokens(text))].filter((token) => terms.includes(token)).join("").length);
  const best = hits.indexOf(Math.max(...hits));
  const extract = marked(clip(candidates[best] ?? "", terms), terms);
  return make("li", {},
    make("p", { className: "label" }, page),
    make("h2", {}, make("a", { href: address }, ...marked(heading, terms))),
    best < passages.length + results.length ? make("p", {}, ...extract) : make("p", {}, make("code", {}, ...extract)));
}

/** @param {string} query */
function search(query) {
  const list = /** @type {HTMLElement} */ (document.getElementById("results"));
  const status = /** @type {HTMLElement} */ (document.getElementById("count"));
  const asked = compounds(query).length > 0;
  const found = asked ? find(query, true) : [];
  const near = asked && !found.length ? find(query, false) : [];
  list.replaceChildren(...[...found, ...near].slice(0, mostShown).map((hit) => result(sections[hit.id], hit.terms)));
  typeset(list);
  // A formula may need a macro from its own page.
  for (const span of list.querySelectorAll(".math.broken, .math:has(mtext[mathcolor=red])")) span.replaceWith("…");
  status.textContent = !asked ? "" : `${found.length || "No"} ${found.length > 1 ? "sections match" : "section matches"} “${query.trim()}”.` +
    (found.length > mostShown ? ` These are the best ${mostShown}.` : "") + (near.length ? " These hold some of the words." : "");
}

const box = /** @type {HTMLInputElement} */ (document.getElementById("query"));
box.value = new URLSearchParams(location.search).get("q") ?? "";
box.oninput = () => {
  search(box.value);
  history.replaceState(history.state, "", "?" + new URLSearchParams({ q: box.value })); // so that Back returns to these results
};
search(box.value);
