// The marks, and their way to the server. A cell is one student's answer to one
// question. Its mark changes here at once, and is sent behind the instructor.

const token = location.hash.slice(1);

export const store = {
  chapter: new URLSearchParams(location.search).get("chapter") ?? "",
  chapters: [],
  questions: [],
  students: new Map(), // by id; each has its cells, by question id
  unreadable: [],
  unsaved: new Set(), // cells
  failure: "", // why the server cannot be reached
  notices: [],
  trouble: "",
  onChange() {},
  onReplace() {}, // a cell has taken a mark that was made elsewhere
};

async function call(path, body) {
  let response, text;
  try {
    response = await fetch("api/" + path, {
      method: body ? "POST" : "GET",
      headers: { Authorization: "Bearer " + token },
      body: body && JSON.stringify(body),
      signal: AbortSignal.timeout(30_000),
    });
    text = await response.text();
  } catch {
    throw new Error("Crib is not answering. Keep this tab open, and run crib review again.");
  }
  if (!response.ok) throw new Error(text.trim());
  return JSON.parse(text);
}

const plain = (m = {}) => ({ points: m.points ?? null, ticks: m.ticks ?? [], comment: m.comment ?? "", answer: m.answer ?? "" });
const same = (a, b) => JSON.stringify(plain(a)) === JSON.stringify(plain(b));

export const changed = (cell) => cell.mark.points !== null && cell.mark.answer !== cell.digest;
export const waiting = (cell) => changed(cell) || (!cell.question.code && cell.mark.points === null);

// load fetches the chapter's marks. It leaves alone any that this tab has yet to send.
export async function load() {
  const latest = await call("class?" + new URLSearchParams({ chapter: store.chapter }));
  const first = store.questions.length === 0;
  if (first) Object.assign(store, { chapter: latest.chapter, chapters: latest.chapters, questions: latest.questions });
  store.unreadable = latest.unreadable;
  for (const { answers, ...about } of latest.students) {
    const student = Object.assign(store.students.get(about.id) ?? { cells: {} }, about);
    store.students.set(student.id, student);
    for (const question of store.questions) {
      const { digest = "", blank = false, checked = 0, mark } = answers[question.id] ?? {};
      const cell = (student.cells[question.id] ??= { student, question, revision: -1, sent: [] });
      Object.assign(cell, { digest, blank, checked });
      const revision = mark?.revision ?? 0;
      if (revision > cell.revision && !store.unsaved.has(cell)) {
        if (cell.mark) store.onReplace(cell);
        Object.assign(cell, { revision, mark: plain(mark) });
      }
    }
  }
  if (first) recover();
}

// Unsent changes are kept with the tab, so they outlive a reload.
const draftKey = () => `unsaved ${token} ${store.chapter}`;

function remember() {
  const drafts = [...store.unsaved].map((c) => [c.student.id, c.question.id, { mark: c.mark, revision: c.revision, sent: c.sent }]);
  try {
    sessionStorage.setItem(draftKey(), JSON.stringify(drafts));
  } catch {
    // Without storage, the warning on leaving the page still stands.
  }
}

function recover() {
  for (const [student, id, draft] of JSON.parse(sessionStorage.getItem(draftKey()) ?? "[]")) {
    const cell = store.students.get(student)?.cells[id];
    if (cell) store.unsaved.add(Object.assign(cell, draft));
  }
  send();
}

// setMarks takes pairs of a cell and the fields of its mark that change.
export function setMarks(changes) {
  for (const [cell, fields] of changes) {
    const mark = { ...cell.mark, ...fields };
    if (same(mark, cell.mark)) continue;
    cell.mark = mark;
    store.unsaved.add(cell);
  }
  remember();
  send();
}

// resolve ends a conflict, for this tab's mark or the stored one.
export function resolve(cell, keepMine) {
  cell.revision = cell.conflict.revision;
  if (!keepMine) {
    cell.mark = plain(cell.conflict);
    store.unsaved.delete(cell);
    store.onReplace(cell);
  }
  cell.conflict = null;
  remember();
  send();
}

let sending = false;

// send has one request out at a time, so that changes arrive in order.
async function send() {
  if (sending) return;
  sending = true;
  try {
    for (;;) {
      const cells = [...store.unsaved].filter((c) => !c.conflict && !c.error).slice(0, 50);
      if (cells.length === 0) break;
      const marks = cells.map((c) => c.mark);
      for (const c of cells) if (!c.sent.includes(c.mark)) c.sent.push(c.mark);
      remember();
      const outcomes = await call("marks", cells.map((c) => (
        { student: c.student.id, chapter: store.chapter, id: c.question.id, mark: { ...c.mark, revision: c.revision } })));
      store.failure = "";
      cells.forEach((cell, i) => settle(cell, marks[i], outcomes[i]));
      remember();
      store.onChange();
    }
  } catch (error) {
    store.failure = error.message;
    store.onChange();
  } finally {
    sending = false;
  }
}

function settle(cell, mark, { stored, conflict, error }) {
  // A save whose reply was lost looks like a conflict with this tab's own mark.
  if (conflict && !cell.sent.some((m) => same(m, stored))) {
    cell.conflict = stored;
  } else if (error && !conflict) {
    cell.error = error;
  } else {
    cell.revision = stored.revision;
    if (same(cell.mark, conflict ? stored : mark)) store.unsaved.delete(cell);
  }
  cell.sent = [];
}

// watch asks for news, which also shows whether the server is there, and tries failed saves again.
export async function watch() {
  try {
    Object.assign(store, await call("news"), { failure: "" });
    const failed = [...store.unsaved].filter((c) => c.error);
    store.onChange();
    for (const cell of failed) cell.error = "";
    await send();
  } catch (error) {
    store.failure = error.message;
    store.onChange();
  }
  setTimeout(watch, 2000);
}

const answers = new Map(); // cell → its answer, or null while that is on its way; oldest first

// answerOf returns the cell's answer if it is here. Otherwise it asks for it, and onChange follows.
export function answerOf(cell) {
  const held = answers.get(cell);
  if (held?.digest === cell.digest) return held;
  if (held !== null && !store.failure) {
    answers.set(cell, null);
    if (answers.size > 40) answers.delete(answers.keys().next().value);
    fetchAnswer(cell);
  }
  return null;
}

async function fetchAnswer(cell) {
  try {
    const answer = await call("answer?" + new URLSearchParams({ student: cell.student.id, chapter: store.chapter, id: cell.question.id }));
    if (answer.digest !== cell.digest) await load(); // crib mark has run meanwhile
    if (answer.digest !== cell.digest) throw new Error("This answer's record is out of date: run crib mark again.");
    answers.set(cell, answer);
  } catch (error) {
    answers.delete(cell);
    store.failure = error.message;
  }
  store.onChange();
}
