// Draws the page from the store and the desk.

import { drawAlerts, drawNotes } from "./alerts.js";
import { answerOf, previewOf } from "./answers.js";
import { call, messageOf } from "./api.js";
import { doubtful, earned, heldBack, notesOn, plain, stale, waiting } from "./cell.js";
import { drawChecker } from "./checker.js";
import { ahead, blanks, cells, desk, go, markable, nameOf, open, reuse, shown, tick, ticksOf } from "./desk.js";
import { $, count, make, part, rich } from "./dom.js";
import { filesOf } from "./files.js";
import { store } from "./store.js";

const aside = (text) => [make("p", { className: "aside" }, text)];

export function draw() {
  drawAlerts();
  if (!desk.question) return;
  document.querySelector("main").hidden = false;
  $("assignment").textContent = store.assignment;
  $("toast").textContent = desk.toast;
  $("hide").textContent = desk.hidden ? "Show names" : "Hide names";
  part($("chapter"), [store.chapters], () => store.chapters.map((c) => new Option(c, c, false, c === store.chapter)));
  drawQuestions();
  drawRoll();
  drawAnswer();
  drawMarking();
  drawChecker();
}

function drawQuestions() {
  part($("questions"), [store.questions], () => store.questions.flatMap((q, i) => {
    const title = rich("span", q.title.replace(/ \(\d+ marks?\)|(?<=^<p>)(Question|Exercise) /g, ""));
    const button = make("button", { onclick: () => open(q) }, title, make("small"), make("progress"));
    return q.code === store.questions[i - 1]?.code ? [button] : [make("h2", { className: "heading" }, q.code ? "Code" : "Written"), button];
  }));
  $("questions").querySelectorAll("button").forEach((button, i) => {
    const question = store.questions[i];
    const all = cells(question);
    const left = all.filter(waiting).length;
    const flagged = question.code ? all.filter((c) => waiting(c) || notesOn(c).length > 0).length : 0;
    button.ariaCurrent = question === desk.question;
    button.querySelector("small").textContent = question.code ? (flagged ? `⚑ ${flagged}` : "") : `${all.length - left}/${all.length}`;
    Object.assign(button.querySelector("progress"), { max: all.length, value: all.length - left, hidden: question.code });
  });
  const blank = blanks().length;
  $("blanks").hidden = blank === 0;
  $("blanks").firstChild.textContent = `Give 0 to ${count(blank, "blank")}`;
  $("unreadable").hidden = store.unreadable.length === 0;
  const missing = store.unreadable.filter((s) => s.missing).length;
  $("unreadable").firstChild.textContent = [[store.unreadable.length - missing, "unreadable file"], [missing, "missing notebook"]]
    .filter(([n]) => n > 0).map(([n, noun]) => count(n, noun)).join(", ");
  part($("unreadable").lastChild, [store.unreadable, desk.hidden], () => desk.hidden
    ? [make("li", {}, "Show names to see whose.")]
    : store.unreadable.map((s) => make("li", {}, `${nameOf(s)}: ${s.flags[0]} `, s.missing ? "" : make("button", { onclick: () => showFiles(s) }, "Files"))));
}

// showFiles is for a student with no readable notebook, and so no answer to show them under.
async function showFiles(student) {
  const list = $("handed-in").querySelector(".files");
  const files = await call("files?" + new URLSearchParams({ student: student.id, chapter: student.chapter }))
    .then((handedIn) => filesOf(list, student, handedIn, { unfold: true, nameless: false }), (error) => aside(messageOf(error)));
  $("handed-in").querySelector("h2").textContent = nameOf(student);
  list.replaceChildren(...(files.length > 0 ? files : aside("No file of this student's is kept in the marking folder.")));
  $("handed-in").showModal();
}

function stateOf(cell) {
  if (cell.conflict || cell.error || heldBack(cell) || stale(cell)) return "attention";
  const points = earned(cell);
  return points === null ? "" : points === cell.question.marks ? "full" : points > 0 ? "some" : "none";
}

function drawRoll() {
  const { question, cell, order } = desk;
  $("prompt").className = question.prompt ? "" : "bare";
  part($("title"), [question, store.edits], () => [rich("span", question.title)]);
  part($("prompt").lastChild, [question, store.edits], () => [rich("div", question.prompt)]);
  part($("roll"), [order], () => order.map((s) => make("i", { title: nameOf(s), onclick: () => go(s.cells[desk.question.id]) })));
  const squares = [...$("roll").children];
  cells().forEach((c, i) => {
    const className = stateOf(c) + (c === cell ? " here" : "");
    if (squares[i].className === className) return;
    squares[i].className = className;
    if (c === cell) squares[i].scrollIntoView({ block: "nearest" });
  });
  part($("who"), [order], () => order.map((s) => new Option(nameOf(s))));
  $("who").selectedIndex = cell ? cell.student.number - 1 : -1;
  $("place").textContent = cell ? `${cell.student.number} of ${order.length}` : "";
  $("next").textContent = question.code ? "Next flagged" : "Next unmarked";
}

function drawAnswer() {
  const { cell } = desk;
  const answer = cell && answerOf(cell);
  const done = !cell && !store.questions.some((q) => cells(q).some(waiting));
  const more = !cell && cells().some(waiting);
  drawNotes(cell);
  part($("answer"), [cell, answer, done, more, store.waiting, desk.hidden, !answer && store.failure], () => {
    $("given").scrollTop = 0;
    if (done && store.waiting.length > 0) return aside(`Every answer in this chapter is marked. Choose ${store.waiting[0]} at the top, where others wait.`);
    if (done) return aside("Every answer in this chapter is marked. To hand the marks back, run crib export.");
    if (more) return aside("Another answer to this question now waits. Press Enter to see it.");
    if (!cell) return aside("Every answer to this question is marked. Press Enter for the next question.");
    if (!answer) return aside(store.failure ? "This answer could not be loaded." : "Loading…");
    const where = answer.notebook ? "the whole notebook, below," : desk.hidden ? "the notebook" : cell.student.file;
    const blank = doubtful(cell) ? `No answer was found. Look in ${where} before you give 0.` : "No answer.";
    return [...(cell.work.blank ? aside(blank) : [rich("div", answer.html)]), ...verdicts(answer)];
  });
  part($("files"), [cell, answer, desk.hidden], () =>
    filesOf($("files"), cell?.student ?? {}, answer ?? {}, { unfold: !desk.question.code, nameless: desk.hidden }));
  if (answer) [...ahead().slice(0, 3), cells()[cell.student.number]].filter(Boolean).forEach(answerOf);
}

function verdicts({ message, verdicts = [] }) {
  const said = (text) => (text ? [make("p", { className: "message" }, text)] : []);
  return [...said(message), ...verdicts.flatMap((v) => [
    make("p", { className: v.passed ? "met" : "missed" }, `${v.sign} ${v.score}`, make("span", {}, " " + v.name)),
    ...said(v.message),
  ])];
}

function totalOf(student) {
  const marks = store.questions.map((q) => earned(student.cells[q.id]));
  const left = marks.filter((m) => m === null).length;
  const total = store.questions.reduce((sum, q, i) => sum + q.weight * marks[i], 0);
  const most = store.questions.reduce((sum, q) => sum + q.weight * q.marks, 0);
  const score = (a, b) => `${Number(a.toFixed(2))} / ${Number(b.toFixed(2))}`;
  const here = score(total, most) + (left ? `, with ${count(left, "answer")} to mark` : "");
  if (!store.elsewhere) return "Total " + here;
  return `This chapter ${here}` + (left || student.elsewhere === null ? "" : `; in all ${score(total + student.elsewhere, most + store.elsewhere)}`);
}

function drawMarking() {
  const { question, cell } = desk;
  const mark = cell ? shown() : plain();
  const fault = cell ? heldBack(cell) : "";
  const idle = mark.points === null && !mark.outdated && mark.comment.trim() !== "";
  $("controls").disabled = !cell;
  $("most").textContent = "/ " + question.marks;
  $("weight").textContent = question.weight === 1 ? "" : `weight ${question.weight}`;
  $("total").textContent = cell ? totalOf(cell.student) : "";
  $("points").placeholder = cell && question.code && !cell.work.unchecked ? cell.work.checked : "–";
  $("points").ariaInvalid = Boolean(cell?.typed);
  if (document.activeElement !== $("points")) $("points").value = cell?.typed || (mark.points ?? "");
  if ($("comment").value !== mark.comment) $("comment").value = mark.comment;
  $("comment-label").textContent = fault ? "Not saved: " + fault
    : !question.code ? "Comment" : idle ? "No override: this reason needs a mark" : "Reason for an override";
  $("comment-label").className = fault || (question.code && idle) ? "stuck" : "";
  const preview = cell ? previewOf(cell, mark.comment) : "";
  $("preview").hidden = preview === "";
  part($("preview"), [preview], () => [rich("div", preview)]);
  part($("scheme"), [question, store.edits], () => question.scheme.map((line, i) => make("button", { role: "checkbox", onclick: () => markable() && tick(i) },
    make("kbd", {}, i < 9 ? i + 1 : "·"), rich("span", line.text), make("b", {}, line.marks))));
  [...$("scheme").children].forEach((button, i) => (button.ariaChecked = Boolean(ticksOf(mark)[i])));
  $("bank").className = desk.reusing ? "armed" : "";
  part($("bank"), [desk.bank], () => desk.bank.map((line, i) => make("button", { onclick: () => markable() && reuse(line) },
    make("kbd", {}, i < 9 ? `r ${i + 1}` : "·"), make("span", {}, line))));
  part($("worked"), [question, store.edits], () => [rich("div", question.worked)]);
}
