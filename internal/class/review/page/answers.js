// Fetches what is too large to hold for the whole class: answers, and comments as the student will see them.

import { call, messageOf } from "./api.js";
import { load, store } from "./store.js";

/**
 * @typedef {import("./cell.js").Cell} Cell
 * @typedef {{sign: string, score: string, name: string, passed: boolean, message: string}} Verdict
 * @typedef {{item: number, line: number, html: string}} Suggestion
 * @typedef {{digest: string, html: string, suggestions?: Suggestion[], message?: string, verdicts?: Verdict[]} & import("./files.js").HandedIn} Answer
 */

/** @type {Map<Cell, {work: string, answer: Answer | null}>} oldest first; the answer is null while on its way */
const answers = new Map();

/** @type {(cell: Cell) => string} */
const addressOf = (cell) => String(new URLSearchParams({ student: cell.student.id, chapter: store.chapter, id: cell.question.id }));

/**
 * answerOf returns the cell's answer if it is here. Otherwise it asks for it, and store.onChange follows.
 * @param {Cell} cell
 */
export function answerOf(cell) {
  const held = answers.get(cell);
  answers.delete(cell);
  if (held && (!held.answer || held.work === JSON.stringify([cell.work, store.edits]))) {
    answers.set(cell, held);
    return held.answer;
  }
  if (!store.failure) {
    answers.set(cell, { work: "", answer: null });
    if (answers.size > 40) answers.delete([...answers.keys()][0]);
    fetchAnswer(cell);
  }
  return null;
}

/** @param {Cell} cell */
async function fetchAnswer(cell) {
  try {
    /** @type {Answer} */
    const answer = await call("answer?" + addressOf(cell));
    if (answer.digest !== cell.work.digest) { // crib mark has run meanwhile
      await load();
      cell.work = cell.latest;
    }
    if (answer.digest !== cell.work.digest) throw new Error("This answer's record is out of date: run crib mark again.");
    answers.set(cell, { work: JSON.stringify([cell.work, store.edits]), answer });
  } catch (error) {
    answers.delete(cell);
    store.failure = messageOf(error);
  }
  store.onChange();
}

/** @type {{cell: Cell | null, text: string, html: string}} */
let preview = { cell: null, text: "", html: "" };
let previewing = false;

/**
 * previewOf returns the latest rendering of the cell's comment, which may be a few keys behind.
 * @param {Cell} cell
 * @param {string} text
 */
export function previewOf(cell, text) {
  if (text.trim() === "") return "";
  if ((preview.cell !== cell || preview.text !== text) && !previewing && !store.failure) fetchPreview(cell, text);
  return preview.cell === cell ? preview.html : "";
}

/**
 * @param {Cell} cell
 * @param {string} text
 */
async function fetchPreview(cell, text) {
  previewing = true;
  const html = await call("preview", { text }).catch(() => ""); // polling reports a server that has gone
  preview = { cell, text, html };
  previewing = false;
  store.onChange();
}
