// What the formula checker offers the marker: items of the scheme, and the answers that share a slip.

import { answerOf } from "./answers.js";
import { cells, desk } from "./desk.js";
import { $, count, make, part, rich } from "./dom.js";

/** @typedef {import("./cell.js").Cell} Cell */

/**
 * sameSlip returns the other answers whose first cross is this one's, from the next student round to the last.
 * @param {Cell} cell
 * @returns {Cell[]}
 */
export function sameSlip(cell) {
  const all = cells();
  const at = cell.student.number;
  return cell.work.slip ? [...all.slice(at), ...all.slice(0, at - 1)].filter((c) => c.work.slip === cell.work.slip) : [];
}

/** @type {(label: string, key: string) => HTMLElement} */
function button(label, key) {
  const element = make("button", {}, label + " ", make("kbd", {}, key));
  element.dataset.key = key;
  return element;
}

export function drawChecker() {
  const { cell } = desk;
  const answer = cell && answerOf(cell);
  const suggestions = answer?.suggestions ?? [];
  const others = cell ? sameSlip(cell).length : 0;
  [...$("scheme").children].forEach((item, i) => item.classList.toggle("suggested", suggestions.some((s) => s.item === i)));
  part($("checker"), [answer, others], () => [
    ...(suggestions.length > 0 ? [make("div", { className: "bar" }, make("h2", { className: "heading" }, "Reached in the answer"), button(`Accept ${count(suggestions.length, "suggested item")}`, "a"))] : []),
    ...suggestions.map((s) => make("div", { className: "reached" }, make("small", {}, `Item ${s.item + 1}, on line ${s.line}`), rich("div", s.html))),
    ...(others > 0 ? [make("div", { className: "slip" }, `The same slip is in ${count(others, "other answer")}.`,
      make("div", { className: "bar" }, button("Go to the next", "g"), button("Give them this comment", "d")))] : []),
  ]);
}
