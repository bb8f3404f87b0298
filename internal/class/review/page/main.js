// Joins keys and clicks to the desk's commands.

import { load, store, waiting, watch } from "./store.js";
import * as commands from "./desk.js";
import { $, draw } from "./view.js";

const { desk, markable } = commands;

function focus(id) {
  draw();
  $(id).focus();
  if (id === "points") $(id).select();
}

function giveAll(met) {
  commands.giveAll(met);
  if (desk.question.code) focus("comment");
}

const moves = {
  j: () => commands.stepStudent(1),
  k: () => commands.stepStudent(-1),
  "]": () => commands.stepQuestion(1),
  "[": () => commands.stepQuestion(-1),
};
const anywhere = { ...moves, n: commands.next, b: commands.zeroBlanks, u: commands.undo, h: commands.toggleNames, "?": () => $("help").showModal() };
const onAnswer = {
  f: () => giveAll(true),
  0: () => giveAll(false),
  x: commands.clear,
  y: commands.keep,
  m: () => focus("points"),
  c: () => focus("comment"),
  r: () => (desk.reusing = true),
};
for (let i = 1; i <= 9; i++) onAnswer[i] = () => commands.tick(i - 1);
const synonyms = { arrowright: "j", arrowleft: "k", enter: "n" };

function press(key) {
  const reusing = desk.reusing;
  Object.assign(desk, { reusing: false, toast: "" });
  if (reusing && /^\d$/.test(key)) {
    if (markable()) commands.reuse(desk.bank[key - 1]);
  } else if (key in anywhere) anywhere[key]();
  else if (markable()) onAnswer[key]();
}

// takePoints reads the typed mark, and reports whether it could.
function takePoints() {
  const text = $("points").value.trim().replace(",", ".");
  if (!desk.cell || text === String(commands.shown().points ?? "")) return true;
  if (text !== "" && !(/^(\d+\.?\d{0,2}|\.\d{1,2})$/.test(text) && Number(text) <= desk.question.marks)) {
    desk.toast = `“${text}” was not saved: a mark is from 0 to ${desk.question.marks}, with at most two decimals.`;
    return false;
  }
  desk.toast = "";
  if (!markable()) return false;
  if (text === "") commands.clear();
  else commands.give(Number(text));
  return true;
}

function keyInField(event) {
  const field = event.target;
  if (event.key === "Escape" && field.id === "points") field.value = commands.shown().points ?? "";
  else if (event.key !== "Escape" && (event.key !== "Enter" || event.shiftKey || event.isComposing)) return;
  event.preventDefault();
  if (field.id === "points" && !takePoints()) field.select();
  else if (field.id === "points" && event.key === "Enter" && desk.question.code) focus("comment");
  else field.blur();
  draw();
}

addEventListener("keydown", (event) => {
  if (!desk.question || $("help").open) return;
  if (event.target.matches("input, textarea")) return keyInField(event);
  // Some keyboards need AltGr or Option for a bracket.
  if (event.metaKey || ((event.ctrlKey || event.altKey) && !(event.altKey && "[]".includes(event.key)))) return;
  if (event.target.matches("select") || (event.key === "Enter" && event.target.matches("button, summary"))) return;
  const key = synonyms[event.key.toLowerCase()] ?? event.key.toLowerCase();
  if (!(key in anywhere || key in onAnswer)) return;
  event.preventDefault();
  if (event.repeat && !(key in moves)) return; // a held key must not mark the class
  press(key);
  draw();
});

// A typed mark belongs to the student in view, so it is taken before a click can move on.
addEventListener("click", (event) => event.target.closest("input, textarea, label") || $("points").blur(), true);
addEventListener("click", (event) => {
  const key = event.target.closest("[data-key]")?.dataset.key;
  if (key) press(key);
  // After a click with the mouse, Enter must move on, and not press that button again.
  if (event.detail > 0) event.target.closest("button, summary")?.blur();
  draw();
});

$("points").onblur = () => {
  takePoints();
  draw();
};
$("comment").oninput = () => {
  if (markable()) commands.comment($("comment").value);
  draw();
};
$("who").onchange = () => {
  commands.go(commands.cells()[$("who").selectedIndex]);
  $("who").blur();
  draw();
};
$("chapter").onchange = () => (location.search = new URLSearchParams({ chapter: $("chapter").value }));
addEventListener("beforeunload", (event) => (store.unsaved.size > 0 || desk.draft) && event.preventDefault());
addEventListener("hashchange", () => location.reload());

async function refresh() {
  try {
    await load();
  } catch (error) {
    store.failure = error.message;
    return draw();
  }
  if (!desk.question) {
    commands.arrange();
    commands.open(store.questions.find((q) => commands.cells(q).some(waiting)) ?? store.questions[0]);
    history.replaceState(null, "", "?" + new URLSearchParams({ chapter: store.chapter }) + location.hash);
    addEventListener("focus", refresh); // for late work, and marks made in another tab
    watch();
  }
  store.onChange();
}

store.onReplace = commands.forget;
store.onChange = () => {
  if (desk.order.length !== store.students.size) commands.arrange();
  draw();
};
refresh();
