// Draws the page from the store and the desk. HTML comes only from the server,
// which has made it inert. Everything else is set as text.

import { answerOf, changed, resolve, store, waiting } from "./store.js";
import { ahead, blanks, cells, count, desk, doubtful, flagsOf, go, markable, nameOf, open, reuse, shown, tick } from "./desk.js";

export const $ = (id) => document.getElementById(id);

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function rich(tag, html, className = "") {
  const element = make(tag, { innerHTML: html, className });
  typeset(element);
  return element;
}

// part rebuilds an element only when what it shows has changed, which keeps its scroll, focus and clicks.
const drawn = new Map();
function part(element, inputs, build) {
  const before = drawn.get(element);
  if (before?.length === inputs.length && inputs.every((x, i) => x === before[i])) return;
  drawn.set(element, inputs);
  element.replaceChildren(...build());
}

export function draw() {
  drawAlerts();
  if (!desk.question) return;
  document.querySelector("main").hidden = false;
  $("toast").textContent = desk.toast;
  $("hide").textContent = desk.hidden ? "Show names" : "Hide names";
  part($("chapter"), [store.chapters], () => store.chapters.map((c) => new Option(c, c, false, c === store.chapter)));
  drawQuestions();
  drawRoll();
  drawAnswer();
  drawMarking();
}

const dismissed = new Set();
const describe = (m) => (m.points ?? "no mark") + (m.comment ? ` (“${m.comment}”)` : "");

function drawAlerts() {
  const unsaved = [...store.unsaved];
  const conflicts = unsaved.filter((c) => c.conflict);
  const error = unsaved.find((c) => c.error)?.error;
  const stuck = store.failure || error || conflicts.length > 0;
  $("saving").textContent = unsaved.length === 0 ? "All saved" : stuck ? `${count(unsaved.length, "change")} not saved` : "Saving…";
  $("saving").className = unsaved.length === 0 ? "" : stuck ? "stuck" : "busy";

  const alerts = [store.failure, error && "A mark could not be saved: " + error, store.trouble]
    .filter(Boolean).map((text) => ({ kind: "failure", text, buttons: {} }));
  for (const cell of conflicts.slice(0, 3)) {
    alerts.push({
      kind: "conflict",
      text: `${nameOf(cell.student)}, ${cell.question.id}: another tab saved ${describe(cell.conflict)}. Yours, ${describe(cell.mark)}, is not saved.`,
      buttons: { "Show": () => go(cell), "Keep mine": () => resolve(cell, true), "Take theirs": () => resolve(cell, false) },
    });
  }
  for (const text of store.notices.filter((n) => !dismissed.has(n))) {
    alerts.push({ kind: "notice", text, buttons: { Dismiss: () => dismissed.add(text) } });
  }
  part($("alerts"), alerts.map((a) => a.text), () => alerts.map((a) => make("p", { className: a.kind },
    make("span", {}, a.text), ...Object.entries(a.buttons).map(([label, onclick]) => make("button", { onclick }, label)))));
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
    const flagged = question.code ? all.filter((c) => waiting(c) || flagsOf(c).length > 0).length : 0;
    button.ariaCurrent = question === desk.question;
    button.querySelector("small").textContent = question.code ? (flagged ? `⚑ ${flagged}` : "") : `${all.length - left}/${all.length}`;
    Object.assign(button.querySelector("progress"), { max: all.length, value: all.length - left, hidden: question.code });
  });
  const blank = blanks().length;
  $("blanks").hidden = blank === 0;
  $("blanks").firstChild.textContent = `Give 0 to ${count(blank, "blank")}`;
  $("unreadable").hidden = store.unreadable.length === 0;
  $("unreadable").firstChild.textContent = count(store.unreadable.length, "unreadable file");
  part($("unreadable").lastChild, [store.unreadable, desk.hidden], () => desk.hidden
    ? [make("li", {}, "Show names to see whose.")]
    : store.unreadable.map((s) => make("li", {}, `${nameOf(s)}: ${s.flags[0]}`)));
}

function stateOf(cell) {
  if (cell.conflict || changed(cell)) return "attention";
  const points = cell.mark.points ?? (cell.question.code ? cell.checked : null);
  return points === null ? "" : points === cell.question.marks ? "full" : points > 0 ? "some" : "none";
}

function drawRoll() {
  const { question, cell, order } = desk;
  $("prompt").className = question.prompt ? "" : "bare";
  part($("title"), [question], () => [rich("span", question.title)]);
  part($("prompt").lastChild, [question], () => [rich("div", question.prompt)]);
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
  const aside = (text) => [make("p", { className: "aside" }, text)];
  $("changed").hidden = !cell || !changed(cell);
  part($("flags"), [cell, cell?.student.flags, desk.hidden], () => {
    if (!cell) return [];
    // A flag about the whole notebook may quote a file's name.
    const general = cell.student.flags.filter((f) => f.startsWith("notebook: ")).map((f) => (desk.hidden ? "notebook: flagged; show names to read why" : f));
    return [...new Set([...flagsOf(cell), ...general])].map((f) => make("p", { className: "note" }, "⚑ " + f.replace(cell.question.id + ": ", "")));
  });
  part($("answer"), [cell, answer, done, desk.hidden, !answer && store.failure], () => {
    $("given").scrollTop = 0;
    if (done) return aside("Every answer in this chapter is marked. To hand the marks back, run crib export.");
    if (!cell) return aside("Every answer to this question is marked. Press Enter for the next question.");
    if (!answer) return aside(store.failure ? "This answer could not be loaded." : "Loading…");
    const where = desk.hidden ? "the notebook" : cell.student.file;
    const blank = doubtful(cell) ? `No answer was found. Look in ${where} before you give 0.` : "No answer.";
    return [...(cell.blank ? aside(blank) : [rich("div", answer.html)]), ...(answer.result ? verdicts(answer.result) : [])];
  });
  if (answer) [...ahead().slice(0, 3), cells()[cell.student.number]].filter(Boolean).forEach(answerOf);
}

function verdicts({ message, criteria }) {
  const said = (text) => (text ? [make("p", { className: "message" }, text)] : []);
  return [...said(message), ...criteria.flatMap((c) => [
    make("p", { className: c.passed ? "met" : "missed" }, c.passed ? `✓ ${c.marks}` : `✗ 0 of ${c.marks}`, make("span", {}, " " + c.name)),
    ...said(c.message),
  ])];
}

function drawMarking() {
  const { question, cell } = desk;
  const mark = cell ? shown() : { points: null, ticks: [], comment: "" };
  $("controls").disabled = !cell;
  $("most").textContent = "/ " + question.marks;
  $("points").placeholder = cell && question.code ? cell.checked : "–";
  if (document.activeElement !== $("points")) $("points").value = mark.points ?? "";
  if ($("comment").value !== mark.comment) $("comment").value = mark.comment;
  $("comment-label").textContent = desk.draft ? "Not saved: an override needs a mark and a reason" : question.code ? "Reason for an override" : "Comment";
  $("comment-label").className = desk.draft ? "stuck" : "";
  part($("scheme"), [question], () => question.scheme.map((line, i) => make("button", { role: "checkbox", onclick: () => markable() && tick(i) },
    make("kbd", {}, i < 9 ? i + 1 : "·"), rich("span", line.text), make("b", {}, line.marks))));
  [...$("scheme").children].forEach((button, i) => (button.ariaChecked = Boolean(mark.ticks[i])));
  $("bank").className = desk.reusing ? "armed" : "";
  part($("bank"), [desk.bank], () => desk.bank.map((line, i) => make("button", { onclick: () => markable() && reuse(line) },
    make("kbd", {}, i < 9 ? `r ${i + 1}` : "·"), make("span", {}, line))));
  part($("worked"), [question], () => [rich("div", question.worked)]);
}
