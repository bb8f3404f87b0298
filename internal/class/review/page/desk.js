// Where the instructor is, and what each command does. No command waits for the
// server, so a key always acts on the student that the keys before it led to.

import { answerOf } from "./answers.js";
import { changed, doubtful, faultIn, keptTicks, notesOn, pending, plain, readPoints, same, waiting } from "./cell.js";
import { count } from "./dom.js";
import { giveWay, hold, overrule, setMarks, store, view } from "./store.js";

export const desk = {
  question: null,
  cell: /** @type {import("./cell.js").Cell | null} */ (null), // null once the question has no answer waiting
  order: [], // the students
  hidden: localStorage.getItem("hide names") === "true",
  bank: [], // this question's comments, in an order that holds still
  reusing: false, // the next digit picks a comment
  moving: false, // to another address, with the unsaved changes
  toast: "",
};

const history = []; // steps to undo, each a list of a cell and its mark before
let typed = null; // the step made by the typing that is going on

export const cells = (question = desk.question) => desk.order.map((s) => s.cells[question.id]);
export const blanks = () => store.questions.filter((q) => !q.code).flatMap((q) => cells(q))
  .filter((c) => c.latest.blank && waiting(c) && c.mark.points === null && !c.mark.outdated?.points && !pending(c) && !doubtful(c));

export function nameOf(student) {
  if (desk.hidden) return "Student " + student.number;
  return student.name && student.name !== student.id ? `${student.name} (${student.id})` : student.id;
}

export function arrange() {
  const key = desk.hidden ? (s) => s.shuffle : (s) => s.name || s.id;
  const { compare } = new Intl.Collator(undefined, { numeric: true });
  desk.order = store.students.toSorted((a, b) => compare(key(a), key(b)));
  desk.order.forEach((s, i) => (s.number = i + 1));
}

export function toggleNames() {
  localStorage.setItem("hide names", (desk.hidden = !desk.hidden));
  arrange();
}

export function go(cell, question = cell.question) {
  endTyping();
  view(cell);
  const kept = question === desk.question ? desk.bank : [];
  Object.assign(desk, { question, cell });
  const uses = new Map();
  for (const line of cells().flatMap((c) => c.mark.comment.split("\n")).map((l) => l.trim())) {
    if (line) uses.set(line, (uses.get(line) ?? 0) + 1);
  }
  desk.bank = [...new Set([...kept.filter((l) => uses.has(l)), ...[...uses.keys()].sort((a, b) => uses.get(b) - uses.get(a))])];
}

export const open = (question) => go(cells(question).find(waiting) ?? cells(question)[0]);

export function stepQuestion(by) {
  const question = store.questions[store.questions.indexOf(desk.question) + by];
  if (question) open(question);
}

export function stepStudent(by) {
  const all = cells();
  const cell = desk.cell ? all[desk.cell.student.number - 1 + by] : all.at(by > 0 ? 0 : -1);
  if (cell) go(cell);
}

// ahead returns the cells that want a look, from the one after this round to the one before it.
export function ahead() {
  const all = cells();
  const at = desk.cell?.student.number ?? 0;
  return [...all.slice(at), ...all.slice(0, at)].filter((c) => waiting(c) || (c.question.code && notesOn(c).length > 0));
}

// next leaves no student in view at the end, so that one key too many changes nothing.
export function next() {
  const [cell] = ahead();
  const question = store.questions.find((q) => cells(q).some(waiting));
  if (cell) go(cell);
  else if (desk.question.code && desk.cell) desk.toast = "No answer to this exercise is flagged.";
  else if (desk.cell) go(null, desk.question);
  else if (question) open(question);
}

// markable refuses an answer that cannot be shown.
export function markable() {
  if (desk.cell && store.failure && !answerOf(desk.cell)) {
    desk.toast = "Not marked: this answer could not be loaded.";
    return false;
  }
  return desk.cell !== null;
}

function change(changes, typing = false) {
  const real = changes.filter(([cell, mark]) => !same(cell.mark, mark));
  if (real.length > 0 && !(typing && typed)) {
    history.push(real.map(([cell]) => [cell, cell.mark]));
    typed = typing ? history.at(-1) : null;
  }
  setMarks(real);
}

export function endTyping() {
  typed = null;
}

// untype takes back what this visit to a field has saved. Each key is saved as it comes,
// so without this "31" would leave a mark of 3, and a reason rubbed out would leave its first letter.
function untype() {
  if (typed) setMarks(history.pop());
  typed = null;
}

// shown is the mark as the form has it.
export const shown = () => desk.cell.draft ?? desk.cell.mark;

function edit(fields, typing = false) {
  const { cell, question } = desk;
  const mark = { ...shown(), ...fields };
  const draft = faultIn(mark, question) ? mark : null;
  if (draft && typing) untype();
  if (!draft) change([[cell, mark]], typing);
  hold(cell, { draft, ...("points" in fields && { typed: "" }) });
}

const award = (cell, points, ticks) => ({ points, ticks, answer: cell.work.digest, scheme: cell.question.stamp, outdated: null });
const give = (points, ticks = []) => edit(award(desk.cell, points, ticks));
export const comment = (text) => edit({ comment: text }, true);
export const clear = () => edit({ ...award(desk.cell, null, []), ...(desk.question.code && { comment: "" }) });

// typePoints takes the text of the mark's box. The mark that was there before keeps its ticks.
export function typePoints(text) {
  const points = readPoints(text, desk.question);
  const before = typed?.[0][1] ?? desk.cell.mark;
  if (Number.isNaN(points)) {
    untype();
    hold(desk.cell, { typed: text.trim() });
  } else edit(award(desk.cell, points, points === before.points ? ticksOf(before) : []), true);
}

export function cancelPoints() {
  untype();
  hold(desk.cell, { typed: "", draft: desk.cell.draft?.comment.trim() ? desk.cell.draft : null });
}

// confirmPoints gives the mark in the box to the answer in view, even if it was there already.
export function confirmPoints() {
  if (changed(desk.cell)) edit({ answer: desk.cell.work.digest });
}

// A mark that has not been sent may be older than an edit to the scheme.
export const ticksOf = (mark) => (JSON.stringify(mark.scheme) === JSON.stringify(desk.question.stamp) ? mark.ticks : []);

// setTicks marks the answer in view by its scheme.
export function setTicks(ticks) {
  give(desk.question.scheme.reduce((sum, line, i) => sum + (ticks[i] ? line.marks : 0), 0), ticks);
}

export function tick(item) {
  const { scheme } = desk.question;
  if (item < scheme.length) setTicks(scheme.map((_, i) => Boolean(ticksOf(desk.cell.mark)[i]) !== (i === item)));
}

// accept ticks the items that the checker suggests, and unticks none.
export function accept() {
  const answer = answerOf(desk.cell);
  const items = answer?.suggestions?.map((s) => s.item) ?? [];
  if (items.length === 0) desk.toast = answer ? "Nothing is suggested for this answer." : "Not marked: this answer is still loading.";
  else setTicks(desk.question.scheme.map((_, i) => items.includes(i) || Boolean(ticksOf(desk.cell.mark)[i])));
}

// share adds the comment in view to other answers' comments, and leaves their marks alone.
export function share(others) {
  const lines = shown().comment.split("\n").map((l) => l.trim()).filter(Boolean);
  const free = others.filter((c) => !pending(c));
  change(free.map((c) => {
    const had = c.mark.comment.split("\n").map((l) => l.trim());
    const added = lines.filter((l) => !had.includes(l));
    return [c, added.length ? { ...c.mark, comment: [c.mark.comment.trimEnd(), ...added].join("\n").trimStart() } : c.mark];
  }));
  desk.toast = lines.length === 0 ? "Write the comment first." : others.length === 0 ? "No other answer makes this slip."
    : `Gave the comment to ${count(free.length, "answer")}` + (free.length < others.length ? `, and not to ${others.length - free.length} with changes unsaved.` : ".");
}

export function giveAll(met) {
  give(met ? desk.question.marks : 0, desk.question.scheme.map(() => met));
  if (!desk.question.code) next();
}

const kept = (cell, { outdated }) => award(cell, outdated.points, keptTicks(outdated, cell.question.stamp));

// keep lets a mark stand although its answer or its scheme has changed.
export function keep() {
  const { cell, question } = desk;
  if (!markable()) return;
  if (changed(cell)) confirmPoints();
  else if (cell.mark.outdated?.points <= question.marks) edit(kept(cell, cell.mark));
  else return;
  next();
}

// keepable returns this question's outdated marks that were out of today's maximum.
export const keepable = () => cells()
  .filter((c) => !pending(c) && c.mark.outdated?.scheme?.reduce((sum, item) => sum + item.marks, 0) === desk.question.marks);

export function keepAll() {
  const all = keepable();
  change(all.map((c) => [c, { ...c.mark, ...kept(c, c.mark), answer: c.mark.answer }]));
  desk.toast = `Kept ${count(all.length, "mark")}.`;
}

export function reuse(line) {
  const text = shown().comment.trimEnd();
  if (line && !text.split("\n").some((l) => l.trim() === line)) edit({ comment: text ? text + "\n" + line : line });
}

export function zeroBlanks() {
  const all = blanks();
  desk.toast = all.length ? `Gave 0 to ${count(all.length, "blank answer")}.` : "No unflagged blank answer is waiting.";
  change(all.map((c) => [c, { ...c.mark, ...award(c, 0, c.question.scheme.map(() => false)) }]));
  if (all.includes(desk.cell)) next();
}

// resolve ends a conflict for "mine", "theirs", or mine with "both" comments. Undo brings back the other side.
export function resolve(cell, choice) {
  const [mine, theirs] = [cell.mark, plain(cell.stored)];
  if (!cell.conflict) return;
  if (choice === "theirs") giveWay(cell);
  else overrule(cell, choice === "both" ? { ...mine, comment: `${theirs.comment}\n${mine.comment}`.trim() } : mine);
  history.push([[cell, choice === "theirs" ? mine : theirs]]);
  endTyping();
}

// discard drops whatever of the cell could not be saved.
export function discard(cell) {
  hold(cell, { draft: null, typed: "" });
  if (cell.error) giveWay(cell);
}

export function undo() {
  endTyping();
  if (desk.cell?.draft || desk.cell?.typed) {
    desk.toast = "Dropped what could not be saved.";
    return hold(desk.cell, { draft: null, typed: "" });
  }
  const step = history.pop()?.filter(([cell]) => store.students.includes(cell.student));
  if (!step?.length) {
    desk.toast = step ? "Not undone: that answer has since been changed elsewhere." : "There is nothing to undo.";
    return;
  }
  desk.toast = `Undid the change to ${count(step.length, "answer")}.`;
  setMarks(step);
  if (step.length === 1) go(step[0][0]);
}

// forget drops a cell from the history once another tab has changed it, so that undo cannot overwrite that unseen.
// Its steps stay, empty, so that undo does not fall on some earlier student.
export function forget(cell) {
  if (cell === desk.cell) endTyping();
  for (const step of history) {
    const i = step.findIndex(([c]) => c === cell);
    if (i >= 0) step.splice(i, 1);
  }
}
