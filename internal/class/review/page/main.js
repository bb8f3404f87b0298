// Joins keys and clicks to the desk's commands.

import { token } from "./api.js";
import { heldBack, waiting } from "./cell.js";
import { sameSlip } from "./checker.js";
import * as commands from "./desk.js";
import { $ } from "./dom.js";
import { catchUp, flush, poll, store } from "./store.js";
import { draw } from "./view.js";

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

function toggleNotebook() {
  const whole = $("files").querySelector(".whole");
  if (!whole) desk.toast = "The notebook was not kept. Run crib mark again to see it here.";
  else if ((whole.open = !whole.open)) whole.scrollIntoView();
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
  a: commands.accept,
  g: () => commands.go(sameSlip(desk.cell)[0] ?? desk.cell),
  d: () => commands.share(sameSlip(desk.cell)),
  x: commands.clear,
  y: commands.keep,
  w: toggleNotebook,
  s: () => catchUp(desk.cell),
  m: () => focus("points"),
  c: () => focus("comment"),
  r: () => (desk.reusing = true),
};
for (let i = 1; i <= 9; i++) onAnswer[i] = () => commands.tick(i - 1);
const synonyms = { arrowright: "j", arrowleft: "k", enter: "n" };

let deaf = false; // a field could not be opened, and the words meant for it must not be taken for commands

function press(key) {
  const reusing = desk.reusing;
  Object.assign(desk, { reusing: false, toast: "" });
  if (reusing && /^\d$/.test(key)) {
    if (markable()) commands.reuse(desk.bank[key - 1]);
  } else if (key in anywhere) anywhere[key]();
  else if (markable()) onAnswer[key]();
  else if (key === "c" || key === "m") {
    deaf = true;
    desk.toast = "There is no answer in view to type for. Press Esc.";
  }
}

function keyInPoints(event) {
  if (event.key === "Escape") commands.cancelPoints();
  else if (desk.cell.typed) {
    desk.toast = `Not saved: ${heldBack(desk.cell)}.`;
    return $("points").select();
  } else if (markable()) commands.confirmPoints();
  if (event.key === "Enter" && desk.question.code && commands.shown().points !== null) focus("comment");
  else $("points").blur();
}

function keyInField(event) {
  if (event.isComposing || (event.key !== "Escape" && (event.key !== "Enter" || event.shiftKey))) return;
  event.preventDefault();
  if (event.target.id === "points") keyInPoints(event);
  else event.target.blur();
  draw();
}

let pressedOn = null; // the element that had the focus when a key last went down

addEventListener("keydown", (event) => {
  if (!desk.question || document.querySelector("dialog[open]")) return;
  // A held key must not mark the class, press a button again, or run on into the field that it opened.
  if (!event.repeat) pressedOn = event.target;
  else if (event.key !== "Tab" && (pressedOn !== event.target || (event.key === "Enter" && event.target.matches("button")))) return event.preventDefault();
  if (event.target.matches("input, textarea")) return keyInField(event);
  if (deaf) {
    if (!(deaf = event.key !== "Escape" && event.key !== "Enter")) desk.toast = "What you typed was not saved: there was no answer in view.";
    return draw();
  }
  // Some keyboards need AltGr or Option for a bracket.
  if (event.metaKey || ((event.ctrlKey || event.altKey) && !(event.altKey && "[]".includes(event.key)))) return;
  if (event.target.matches("select") || (event.key === "Enter" && event.target.matches("button, summary"))) return;
  const key = synonyms[event.key.toLowerCase()] ?? event.key.toLowerCase();
  if (!(key in anywhere || key in onAnswer)) return;
  event.preventDefault();
  if (event.repeat && !(key in moves)) return;
  press(key);
  draw();
});

let lastClick = { target: null, timeStamp: -Infinity, x: Infinity, y: Infinity };

// The first click of a double click may bring up another student, or put another button under the pointer.
addEventListener("click", (event) => {
  const target = event.target.closest("button");
  const second = event.detail > 1
    ? Math.hypot(event.x - lastClick.x, event.y - lastClick.y) < 40
    : target === lastClick.target && event.timeStamp - lastClick.timeStamp < 300; // taps may not be counted
  if (target && !(target.dataset.key in moves) && second) {
    event.stopPropagation();
    if (event.detail > 0) target.blur();
    desk.toast = "A double click counts once.";
    return draw();
  }
  lastClick = { target, timeStamp: event.timeStamp, x: event.x, y: event.y };
  deaf = false;
  // Some browsers leave the focus in a field when a button is clicked, and the typing would go on for another student.
  if (!event.target.closest("input, textarea, label") && store.typing()) document.activeElement.blur();
}, true);
addEventListener("click", (event) => {
  const key = event.target.closest("[data-key]")?.dataset.key;
  if (key) press(key);
  if (event.target.matches("canvas, img")) event.target.classList.toggle("large");
  // After a click with the mouse, Enter must move on, and not press that button again.
  if (event.detail > 0) event.target.closest("button, summary")?.blur();
  draw();
});

for (const [field, take] of [[$("points"), commands.typePoints], [$("comment"), commands.comment]]) {
  field.oninput = () => {
    desk.toast = "";
    if (markable()) take(field.value);
    draw();
  };
  field.onblur = () => {
    if (document.activeElement !== field) commands.endTyping(); // and not just the window that has lost the focus
    draw();
  };
}
$("who").onchange = () => {
  commands.go(commands.cells()[$("who").selectedIndex]);
  $("who").blur();
  draw();
};
$("chapter").onchange = () => {
  const chapter = $("chapter").value;
  $("chapter").value = store.chapter; // in case the instructor chooses to stay
  location.search = new URLSearchParams({ chapter });
};
addEventListener("beforeunload", (event) => {
  flush();
  if (store.unsaved.size > 0 && !desk.moving) event.preventDefault();
});
addEventListener("pagehide", flush);
addEventListener("hashchange", () => location.reload());

let arranged = null;

store.typing = () => document.activeElement.matches("input, textarea");
store.onReplace = commands.forget;
store.onChange = () => {
  if (arranged !== store.students) commands.arrange();
  arranged = store.students;
  if (store.questions.length > 0 && !store.questions.includes(desk.question)) {
    commands.open(store.questions.find((q) => commands.cells(q).some(waiting)) ?? store.questions[0]);
    history.replaceState(null, "", `?${new URLSearchParams({ chapter: store.chapter })}#${token}`);
  }
  draw();
};

addEventListener("focus", poll); // a browser slows the timers of a tab that is out of sight
const watch = () => poll().finally(() => setTimeout(watch, 1000));
watch();
