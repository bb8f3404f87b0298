"use strict";

const formulaMark = "\uE000"; // stands on each side of a formula
const snippetLength = 260;

// fold drops case and accents. It keeps the length, so a place in its result is a place in the text.
const fold = (text) => text.replace(/[A-Z\u00C0-\u1FFF]/g, (c) => c.normalize("NFD")[0].toLowerCase());
const wordsOf = (text) => fold(text.normalize()).match(/[\p{L}\p{N}]+/gu) ?? [];

// A word matches at the start of a word, so "ula" finds ULA and not "formula".
const startOf = (word) => new RegExp(`(?<![\\p{L}\\p{N}])(?:${word})`, "gu");
const count = (text, pattern) => text.match(pattern)?.length ?? 0;

for (const s of sections) {
  s.folded = { heading: fold(s.heading), prose: fold(s.passages.join("\n")), code: fold(s.code.join("\n")) };
}

// score is zero unless the section holds every word. A heading counts for most, and code for least.
function score({ folded }, patterns, phrase) {
  const weigh = (p) => 8 * count(folded.heading, p) + 2 * Math.log1p(count(folded.prose, p)) + Math.log1p(count(folded.code, p)) / 2;
  const scores = patterns.map(weigh);
  return scores.includes(0) ? 0 : scores.reduce((a, b) => a + b) + 3 * weigh(phrase);
}

function make(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

// marked returns nodes for a text, with its formulas ready to typeset and its matches marked.
function marked(text, any) {
  return text.split(formulaMark).flatMap((piece, i) => {
    if (i % 2) return make("span", { className: "math" }, piece);
    const nodes = [];
    let end = 0;
    for (const match of fold(piece).matchAll(any)) {
      nodes.push(piece.slice(end, match.index));
      end = match.index + match[0].length;
      nodes.push(make("mark", {}, piece.slice(match.index, end)));
    }
    return [...nodes, piece.slice(end)];
  });
}

// clip returns the words around the first match, and never cuts a formula.
function clip(text, any) {
  const words = text.match(/(?:\uE000[^\uE000]*\uE000|[^\s\uE000])+/g) ?? [];
  const first = Math.max(0, words.findIndex((word) => count(fold(word), any)) - 12);
  let last = first;
  for (let length = 0; last < words.length && length < snippetLength; last++) length += Math.min(words[last].length, 15) + 1;
  return (first ? "… " : "") + words.slice(first, last).join(" ") + (last < words.length ? " …" : "");
}

function result(section, patterns, phrase, any) {
  const candidates = [...section.passages, ...section.code];
  const hits = candidates.map((text) => [...patterns, phrase].filter((p) => count(fold(text), p)).length);
  const best = hits.indexOf(Math.max(...hits));
  const snippet = marked(clip(candidates[best] ?? "", any), any);
  return make("li", {},
    make("p", { className: "label" }, section.page),
    make("h3", {}, make("a", { href: section.address }, ...marked(section.heading, any))),
    best < section.passages.length ? make("p", {}, ...snippet) : make("p", {}, make("code", {}, ...snippet)));
}

function search(query) {
  const words = wordsOf(query).slice(0, 20);
  const list = document.getElementById("results");
  const status = document.getElementById("count");
  list.replaceChildren();
  status.textContent = "";
  if (!words.length) return;
  const patterns = words.map(startOf);
  const phrase = startOf(words.join("[^\\p{L}\\p{N}]+") + "(?![\\p{L}\\p{N}])");
  const found = sections.map((section) => ({ section, score: score(section, patterns, phrase) }))
    .filter((hit) => hit.score > 0).sort((a, b) => b.score - a.score);
  const shown = found.slice(0, 40);
  list.append(...shown.map((hit) => result(hit.section, patterns, phrase, startOf(words.join("|")))));
  typeset(list);
  status.textContent = `${found.length || "No"} ${found.length > 1 ? "sections match" : "section matches"} “${query.trim()}”.` +
    (shown.length < found.length ? ` These are the best ${shown.length}.` : "");
}

const box = document.getElementById("query");
box.value = new URLSearchParams(location.search).get("q") ?? "";
box.oninput = () => {
  search(box.value);
  history.replaceState(null, "", "?" + new URLSearchParams({ q: box.value })); // so that Back returns to these results
};
search(box.value);
