// Says what is not saved, and why, and what needs a second look at the answer in view.

import { changed, heldBack, notesOn, overtaken } from "./cell.js";
import { desk, discard, go, keep, keepAll, keepable, nameOf, resolve } from "./desk.js";
import { $, count, say } from "./dom.js";
import { addressWithChanges, drop } from "./stash.js";
import { catchUp, store } from "./store.js";

/**
 * @typedef {import("./cell.js").Cell} Cell
 * @typedef {import("./dom.js").Message} Message
 */

/** @type {Set<string>} */
const dismissed = new Set();

/** @type {(m: import("./cell.js").Mark) => string} */
function describe({ points, ticks, comment }) {
  const items = ticks.flatMap((met, i) => (met ? [i + 1] : []));
  const some = items.length > 0 && items.length < ticks.length ? ` for ${items.length === 1 ? "item" : "items"} ${items.join(" and ")}` : "";
  return (points ?? "no mark") + some + (comment ? ` (“${comment}”)` : "");
}

export function drawAlerts() {
  const unsaved = [...store.unsaved];
  const total = unsaved.length + store.stranded.length;
  const blocked = unsaved.filter((c) => c.conflict || c.error || heldBack(c));
  const stuck = store.failure || blocked.length > 0 || store.stranded.length > 0;
  $("saving").textContent = total === 0 ? "All saved" : stuck ? `${count(total, "change")} not saved` : "Saving…";
  $("saving").className = total === 0 ? "" : stuck ? "stuck" : "busy";

  const notices = [...store.notices];
  if (store.recovered > 0) notices.push(`Recovered ${count(store.recovered, "change")} that had not been saved when a page was closed.`);
  if (store.edits > 0) notices.push("The course has been edited since this page was opened. The page now shows its new questions and schemes.");
  say($("alerts"), [
    ...(store.failure ? [{ kind: "failure", text: store.failure, buttons: { "It has a new address": move } }] : []),
    ...(store.trouble ? [{ kind: "failure", text: store.trouble }] : []),
    ...blocked.flatMap(alertFor).slice(0, 3),
    ...store.stranded.slice(0, 3).map(alertForStranded),
    ...notices.filter((n) => !dismissed.has(n)).map((text) => ({ kind: "notice", text, buttons: { Dismiss: () => dismissed.add(text) } })),
  ]);
}

/** @type {(cell: Cell) => Message[]} */
function alertFor(cell) {
  const where = `${nameOf(cell.student)}, ${cell.question.id}`;
  const Show = () => go(cell);
  if (cell.conflict) {
    const theirs = cell.stored.comment.trim();
    return [{
      kind: "conflict",
      about: cell,
      text: `${where}: another tab saved ${describe(cell.stored)}. Yours, ${describe(cell.mark)}, is not saved.`,
      buttons: {
        Show,
        "Keep mine": () => resolve(cell, "mine"),
        ...(!cell.mark.comment.includes(theirs) && { "Mine, with their comment": () => resolve(cell, "both") }),
        "Take theirs": () => resolve(cell, "theirs"),
      },
    }];
  }
  if (!cell.error && cell === desk.cell) return []; // the form says so
  const text = cell.error ? `${where}: ${describe(cell.mark)} could not be saved: ${cell.error}.` : `${where} is not saved: ${heldBack(cell)}.`;
  return [{ kind: "conflict", about: cell, text, buttons: { Show, Discard: () => discard(cell) } }];
}

/** @type {(stashed: import("./stash.js").Stashed) => Message} */
function alertForStranded(stashed) {
  const { folder, chapter, student, id, change } = stashed;
  const elsewhere = folder === store.folder && chapter !== store.chapter && store.chapters.includes(chapter);
  const why = elsewhere ? "Open its chapter to save it." : folder === store.folder ? "That answer is no longer here." : "It is for another marking folder.";
  return {
    kind: "conflict",
    about: JSON.stringify(stashed),
    text: `${desk.hidden ? "A student" : student}, ${id}: ${change.typed || describe(change.draft ?? change.mark)} was not saved when its page was closed. ${why}`,
    buttons: {
      ...(elsewhere && { Open: () => (location.search = String(new URLSearchParams({ chapter }))) }),
      Discard: () => drop(stashed),
    },
  };
}

// move takes the unsaved changes to a server that could not have its old port.
function move() {
  const pasted = prompt("Paste the address that crib review printed.");
  if (pasted === null) return;
  const address = addressWithChanges(pasted);
  desk.moving = address !== "";
  if (address) location.assign(address);
  else desk.toast = "That is not an address that crib review prints.";
}

/** @param {Cell | null} cell */
export function drawNotes(cell) {
  say($("changed"), cell ? newsOf(cell).map((message) => ({ ...message, about: cell })) : []);
  $("changed").hidden = $("changed").childElementCount === 0;
  // A note about the whole notebook may quote a file's name.
  const general = (cell?.student.notes ?? []).filter((n) => n.answers.length === 0)
    .map((n) => "notebook: " + (desk.hidden ? "flagged; show names to read why" : n.text));
  const notes = new Set([...(cell ? notesOn(cell) : []).map((n) => n.text), ...general]);
  say($("flags"), [...notes].map((text) => ({ kind: "note", text: "⚑ " + text })));
}

/** @type {(cell: Cell) => Message[]} */
function newsOf(cell) {
  const { outdated } = cell.mark;
  /** @type {Message[]} */
  const news = [];
  /** @type {(text: string, buttons?: Message["buttons"]) => void} */
  const note = (text, buttons) => void news.push({ kind: "note", text, buttons });
  if (overtaken(cell)) note(`Another tab has just saved ${describe(cell.stored)} for this answer.`, { "Show it (s)": () => catchUp(cell) });
  else if (cell.foreign) note("This was last marked in another tab.");
  if (cell.work.digest !== cell.latest.digest) note("A new version of this answer has just arrived.", { "Show it (s)": () => catchUp(cell) });
  if (changed(cell)) note("This answer has changed since it was marked. Mark it again, or keep the mark.", { "Keep the mark (y)": keep });
  if (outdated) {
    const most = outdated.scheme ? ` of ${outdated.scheme.reduce((sum, item) => sum + item.marks, 0)}` : "";
    const alike = keepable().length;
    note(`This was given ${outdated.points}${most} before the scheme was edited, and that does not count now. Mark it again.`, {
      ...(outdated.points <= cell.question.marks && { [`Keep ${outdated.points} (y)`]: keep }),
      ...(alike > 1 && { "Keep every mark with this maximum": keepAll }),
    });
  }
  return news;
}
