// Where the instructor is, and what each command does. No command waits for the
// server, so a key always acts on the student that the keys before it led to.

import { answerOf, changed, setMarks, store, waiting } from "./store.js";

export const desk = {
  question: null,
  cell: null, // null once the question has no answer waiting
  order: [], // the students
  hidden: localStorage.getItem("hide names") === "true",
  bank: [], // this question's comments, in an order that holds still
  draft: null, // an override that still lacks its mark or its reason
  reusing: false, // the next digit picks a comment
  toast: "",
};

const history = []; // steps to undo, each a list of a cell and its mark before

export const cells = (question = desk.question) => desk.order.map((s) => s.cells[question.id]);
// A flag reads "where: what", and where may list several answers.
export const flagsOf = (cell) => cell.student.flags.filter((f) => f.split(": ")[0].split(", ").includes(cell.question.id));
// A flag may mean that the writing is somewhere else in the notebook, so such a blank is left for a look.
export const doubtful = (cell) => flagsOf(cell).length > 0 || cell.student.flags.some((f) => /under no question|too long to read/.test(f));
export const blanks = () => store.questions.filter((q) => !q.code).flatMap((q) => cells(q))
  .filter((c) => c.blank && c.mark.points === null && !doubtful(c));
export const count = (n, noun) => `${n} ${noun}${n === 1 ? "" : "s"}`;

export function nameOf(student) {
  if (desk.hidden) return "Student " + student.number;
  return student.name && student.name !== student.id ? `${student.name} (${student.id})` : student.id;
}

export function arrange() {
  const key = desk.hidden ? (s) => s.shuffle : (s) => s.name || s.id;
  const { compare } = new Intl.Collator(undefined, { numeric: true });
  desk.order = [...store.students.values()].sort((a, b) => compare(key(a), key(b)));
  desk.order.forEach((s, i) => (s.number = i + 1));
}

export function toggleNames() {
  localStorage.setItem("hide names", (desk.hidden = !desk.hidden));
  arrange();
}

export function go(cell, question = cell.question) {
  if (desk.draft) desk.toast = `The override for ${nameOf(desk.cell.student)} was not saved: it needs a mark and a reason.`;
  const kept = question === desk.question ? desk.bank : [];
  Object.assign(desk, { question, cell, draft: null });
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
  return [...all.slice(at), ...all.slice(0, at)].filter((c) => waiting(c) || (c.question.code && flagsOf(c).length > 0));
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
  const last = history.at(-1);
  if (!(typing && last?.typing && last.before[0][0] === desk.cell)) history.push({ typing, before: changes.map(([c]) => [c, c.mark]) });
  setMarks(changes);
}

// shown is the mark as the form has it.
export const shown = () => desk.draft ?? desk.cell.mark;

function edit(fields, typing) {
  const cell = desk.cell;
  const mark = { ...shown(), ...fields };
  const incomplete = cell.question.code && (mark.points === null) !== (mark.comment.trim() === "");
  desk.draft = incomplete ? mark : null;
  if (!incomplete) change([[cell, mark]], typing);
}

export const give = (points, ticks = []) => edit({ points, ticks, answer: desk.cell.digest });
export const comment = (text) => edit({ comment: text }, true);
export const clear = () => edit({ points: null, ticks: [], ...(desk.question.code && { comment: "" }) });

export function tick(item) {
  const { scheme } = desk.question;
  if (item >= scheme.length) return;
  const ticks = scheme.map((_, i) => Boolean(desk.cell.mark.ticks[i]) !== (i === item));
  give(scheme.reduce((sum, line, i) => sum + (ticks[i] ? line.marks : 0), 0), ticks);
}

export function giveAll(met) {
  give(met ? desk.question.marks : 0, desk.question.scheme.map(() => met));
  if (!desk.question.code) next();
}

export function keep() {
  if (!changed(desk.cell)) return;
  edit({ answer: desk.cell.digest });
  next();
}

export function reuse(line) {
  const lines = shown().comment.split("\n").filter((l) => l.trim());
  if (line && !lines.includes(line)) edit({ comment: [...lines, line].join("\n") });
}

export function zeroBlanks() {
  const all = blanks();
  desk.toast = all.length ? `Gave 0 to ${count(all.length, "blank answer")}.` : "No unflagged blank answer is waiting.";
  if (all.length) change(all.map((c) => [c, { points: 0, ticks: c.question.scheme.map(() => false), answer: c.digest }]));
  if (all.includes(desk.cell)) next();
}

export function undo() {
  if (desk.draft) {
    desk.draft = null;
    return;
  }
  const step = history.pop();
  desk.toast = step ? `Undid the change to ${count(step.before.length, "answer")}.` : "There is nothing to undo.";
  if (!step) return;
  setMarks(step.before);
  if (step.before.length === 1) go(step.before[0][0]);
}

// forget drops a cell from the history once another tab has changed it, so that undo cannot overwrite that unseen.
export function forget(cell) {
  for (const step of history) step.before = step.before.filter(([c]) => c !== cell);
  history.splice(0, Infinity, ...history.filter((step) => step.before.length > 0));
}
