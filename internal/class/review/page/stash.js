// Changes that the server does not have yet are kept in the browser, so that they
// outlive the tab. A tab holds a lock for as long as it is open, by which the others
// know whose changes to leave alone.

import { pending } from "./cell.js";

/**
 * @typedef {import("./cell.js").Cell} Cell
 * @typedef {Pick<Cell, "mark" | "save" | "revision" | "unsent" | "sent" | "draft" | "typed">} Change
 * @typedef {{tab: string, folder: string, chapter: string, student: string, id: string, change: Change}} Stashed
 */

const prefix = "unsaved ";
const tab = crypto.randomUUID();
await new Promise((granted) => navigator.locks.request(tab, () => new Promise(() => granted(null))));

/** @type {(s: Stashed) => string} */
const keyOf = (s) => prefix + JSON.stringify([s.tab, s.folder, s.chapter, s.student, s.id]);

/** @type {() => Stashed[]} */
const everything = () => Object.keys(localStorage).filter((key) => key.startsWith(prefix))
  .flatMap((key) => JSON.parse(localStorage.getItem(key) ?? "[]"));

/** @param {Stashed} stashed */
function put(stashed) {
  try {
    localStorage.setItem(keyOf(stashed), JSON.stringify(stashed));
  } catch {
    // With the storage full, the warning on leaving the page still stands.
  }
}

/** @type {(stashed: Stashed) => void} */
export const drop = (stashed) => localStorage.removeItem(keyOf(stashed));

/**
 * stash keeps the cell's change, or forgets it once there is none.
 * @param {{folder: string, chapter: string}} where
 * @param {Cell} cell
 */
export function stash({ folder, chapter }, cell) {
  const { mark, save, revision, unsent, sent, draft, typed } = cell;
  const change = { mark, save, revision, unsent, sent, draft, typed };
  (pending(cell) ? put : drop)({ tab, folder, chapter, student: cell.student.id, id: cell.question.id, change });
}

/** orphans returns the changes of tabs that have closed. */
export async function orphans() {
  // A tab that opens between these two lines has stashed nothing that the first could see.
  const owners = new Set(everything().map((s) => s.tab));
  const { held = [] } = await navigator.locks.query();
  return everything().filter((s) => owners.has(s.tab) && !held.some((lock) => lock.name === s.tab));
}

/**
 * addressWithChanges returns where to go to hand this browser's changes to a
 * server at another port, whose page cannot read this one's storage.
 * @param {string} address as crib review printed it
 * @returns {string} "" if it is no such address
 */
export function addressWithChanges(address) {
  const found = /http:\/\/(?:127\.0\.0\.1|localhost|\[::1\]):\d+\/(?=(?:\?\S*)?#(\w+))/.exec(address);
  return found ? `${found[0]}${location.search}#${found[1]}&carry=${encodeURIComponent(JSON.stringify(everything()))}` : "";
}

/** @type {(carried: string) => void} */
export const takeIn = (carried) => JSON.parse(decodeURIComponent(carried)).forEach(put);
