// The marks, and their way to and from the server. A cell's mark changes here at
// once, and is sent behind the instructor.
//
// A save may replace only a revision that this tab has shown. So news of the cell
// in view waits in its `stored` and `latest`, and a key pressed meanwhile makes a conflict.

import { call, carried, messageOf, request } from "./api.js";
import { overtaken, pending, plain, same } from "./cell.js";
import { drop, orphans, stash, takeIn } from "./stash.js";

/** @typedef {import("./cell.js").Cell} Cell */

export const store = {
  folder: "",
  chapter: new URLSearchParams(location.search).get("chapter") ?? "",
  chapters: /** @type {string[]} */ ([]),
  assignment: "", // its title, if the folder has one
  elsewhere: 0, // what its other chapters are worth
  waiting: /** @type {string[]} */ ([]), // the other chapters with answers to mark
  questions: /** @type {import("./cell.js").Question[]} */ ([]),
  students: /** @type {import("./cell.js").Student[]} */ ([]),
  unreadable: /** @type {import("./cell.js").Student[]} */ ([]),
  inView: /** @type {Cell | null} */ (null),
  unsaved: /** @type {Set<Cell>} */ (new Set()),
  stranded: /** @type {import("./stash.js").Stashed[]} */ ([]), // left by closed tabs, for no cell of this chapter
  recovered: 0, // changes taken over from closed tabs
  edits: 0, // to the course, since the page was opened
  failure: "", // why the server cannot be reached
  notices: /** @type {string[]} */ ([]),
  trouble: "",
  typing: () => false,
  onChange() {},
  onReplace: /** @type {(cell: Cell) => void} */ (() => {}), // a cell has taken a mark that was made elsewhere
};

let version = ""; // of the folder, when it was last loaded whole
let clock = 0; // orders loads and replies
let loading = Promise.resolve();

const asStored = (m = {}) => ({ ...plain(m), revision: m.revision ?? 0, save: m.save ?? "" });
const keepIfEqual = (old, fresh) => (JSON.stringify(old) === JSON.stringify(fresh) ? old : fresh);
const keepIfSame = (old, fresh) => (old.length === fresh.length && old.every((x, i) => x === fresh[i]) ? old : fresh);

function remember(cell) {
  if (pending(cell)) store.unsaved.add(cell);
  else store.unsaved.delete(cell);
  stash(store, cell);
}

// load fetches the chapter's marks, after any load that is under way.
export function load() {
  const mine = loading.then(async () => {
    const asked = ++clock;
    const latest = await call("class?" + new URLSearchParams({ chapter: store.chapter }));
    if (store.folder && latest.chapter !== store.chapter) throw new Error(`The marking folder no longer holds work on ${store.chapter}.`);
    version = latest.version;
    Object.assign(store, { folder: latest.folder, chapter: latest.chapter, chapters: keepIfEqual(store.chapters, latest.chapters) });
    Object.assign(store, { assignment: latest.assignment, elsewhere: latest.elsewhere, waiting: keepIfEqual(store.waiting, latest.waiting) });
    store.unreadable = keepIfEqual(store.unreadable, latest.unreadable);
    receiveQuestions(latest.questions);
    receiveStudents(latest.students, asked);
  });
  loading = mine.catch(() => {});
  return mine;
}

// A question stays the same object, even if a restarted server has another scheme for it.
function receiveQuestions(questions) {
  const known = new Map(store.questions.map((q) => [q.id, q]));
  if (keepIfEqual(store.questions, questions) === store.questions) return;
  if (known.size > 0) store.edits++;
  store.questions = questions.map((q) => Object.assign(known.get(q.id) ?? {}, q));
}

function receiveStudents(students, asked) {
  const known = new Map(store.students.map((s) => [s.id, s]));
  const present = students.map(({ answers, ...about }) => {
    const student = Object.assign(known.get(about.id) ?? { cells: {} }, about);
    known.delete(student.id);
    for (const question of store.questions) receiveCell(student, question, answers[question.id], asked);
    return student;
  });
  // Work that has left the folder stays while it is in view or has a change, which the server will refuse aloud.
  const lingering = [...known.values()].filter((s) => Object.values(s.cells).some((c) => c === store.inView || pending(c)));
  for (const student of lingering) {
    version = "";
    for (const question of store.questions) if (!student.cells[question.id]) receiveCell(student, question, undefined, asked);
  }
  store.students = keepIfSame(store.students, [...present, ...lingering]);
}

function receiveCell(student, question, { digest = "", blank = false, checked = 0, unchecked = false, slip = "", mark } = {}, asked) {
  const latest = { digest, blank, checked, unchecked, slip };
  const stored = asStored(mark);
  const cell = (student.cells[question.id] ??= {
    student, question, work: latest, mark: plain(stored), save: stored.save, revision: stored.revision,
    unsent: false, sent: [], draft: null, typed: "", conflict: false, error: "", foreign: false, settled: 0,
  });
  cell.latest = latest;
  if (cell !== store.inView || digest === cell.work.digest) cell.work = latest;
  if (cell.settled > asked) version = ""; // a reply has overtaken this load
  else receiveMark(cell, stored);
}

function receiveMark(cell, stored) {
  cell.stored = stored;
  if (cell.unsent) return;
  if (!overtaken(cell)) cell.mark = plain(stored); // an edited scheme may have moved its ticks
  else if (cell !== store.inView && !pending(cell)) takeStored(cell);
}

function takeStored(cell) {
  const { stored } = cell;
  const foreign = stored.revision !== cell.revision || !cell.unsent;
  Object.assign(cell, { mark: plain(stored), save: stored.save, revision: stored.revision, foreign, unsent: false, sent: [], conflict: false, error: "" });
  store.onReplace(cell);
}

// catchUp shows the news that a cell has been holding.
export function catchUp(cell) {
  cell.work = cell.latest;
  if (overtaken(cell)) takeStored(cell);
}

export function view(cell) {
  const left = store.inView;
  if (left) left.work = left.latest;
  if (left && !pending(left)) catchUp(left);
  store.inView = cell;
}

// setMarks takes pairs of a cell and its new mark.
export function setMarks(changes) {
  for (const [cell, mark] of changes) {
    if (same(mark, cell.mark)) continue;
    Object.assign(cell, { mark: plain(mark), save: crypto.randomUUID(), unsent: true, foreign: false });
    remember(cell);
  }
  send();
}

// hold sets a cell's `draft` or `typed`, which are not sent.
export function hold(cell, fields) {
  remember(Object.assign(cell, fields));
}

// overrule ends a conflict by saving a mark over the stored one.
export function overrule(cell, mark) {
  store.onReplace(cell);
  Object.assign(cell, { mark, save: crypto.randomUUID(), revision: cell.stored.revision, conflict: false });
  remember(cell);
  send();
}

// giveWay drops this tab's unsent mark for the stored one.
export function giveWay(cell) {
  takeStored(cell);
  remember(cell);
}

const sendable = () => [...store.unsaved].filter((c) => c.unsent && !c.conflict);

function changeOf(cell) {
  if (!cell.sent.includes(cell.save)) cell.sent.push(cell.save);
  remember(cell);
  const { student, question, mark, revision, save, sent } = cell;
  return { student: student.id, chapter: store.chapter, id: question.id, follows: sent, mark: { ...mark, revision, save } };
}

let sending = false;

// send has one request out at a time. A save that was refused is tried again only if it is in `again`.
async function send(again = new Set()) {
  if (sending) return;
  sending = true;
  try {
    for (;;) {
      const cells = sendable().filter((c) => !c.error || again.has(c)).slice(0, 50);
      if (cells.length === 0) break;
      const outcomes = await call("marks", cells.map(changeOf));
      store.failure = "";
      cells.forEach((cell, i) => {
        again.delete(cell);
        settle(cell, outcomes[i]);
        remember(cell);
      });
      store.onChange();
    }
  } catch (error) {
    store.failure = messageOf(error);
    store.onChange();
  } finally {
    sending = false;
  }
}

function settle(cell, { stored: reply, conflict, error }) {
  if (!cell.unsent) return; // given up meanwhile
  cell.error = conflict ? "" : (error ?? "");
  if (cell.error) return;
  const stored = asStored(reply);
  const own = cell.sent.indexOf(stored.save);
  cell.settled = ++clock;
  if (own >= 0) {
    Object.assign(cell, { revision: stored.revision, sent: cell.sent.slice(own + 1), unsent: cell.save !== stored.save });
  } else {
    // If another tab gave the very same mark there is nothing to ask. It is still theirs, and no licence to change it.
    const differs = !same(cell.mark, stored);
    Object.assign(cell, { sent: [], conflict: differs, unsent: differs });
  }
  receiveMark(cell, stored);
}

// flush sends what it can as the page closes, without waiting its turn. The stash has the rest.
export function flush() {
  const cells = sendable().slice(-50);
  if (cells.length > 0) request("marks", cells.map(changeOf), true).catch(() => {});
}

let toTakeIn = carried;

// recover takes over what closed tabs had not saved.
export async function recover() {
  if (toTakeIn) takeIn(toTakeIn);
  toTakeIn = "";
  const found = await orphans();
  store.stranded = [];
  for (const stashed of found) {
    const { folder, chapter, student, id, change } = stashed;
    const cell = folder === store.folder && chapter === store.chapter && store.students.find((s) => s.id === student)?.cells[id];
    if (!cell) {
      store.stranded.push(stashed);
      continue;
    }
    const arrived = change.unsent && change.save === cell.stored.save;
    const held = { draft: change.draft, typed: change.typed };
    if (!arrived || held.draft || held.typed) {
      if (pending(cell) || (cell === store.inView && store.typing())) continue; // until that is done with
      store.onReplace(cell);
      hold(cell, arrived ? held : change);
      store.recovered++;
    }
    drop(stashed);
  }
}

// poll asks for news, which also shows whether the server is there, and tries failed saves again.
export async function poll() {
  try {
    const news = await call("news");
    Object.assign(store, { notices: news.notices, trouble: news.trouble });
    if (news.version !== version) await load();
    await recover();
    store.failure = "";
  } catch (error) {
    store.failure = messageOf(error);
  }
  send(new Set(store.unsaved));
  store.onChange();
}
