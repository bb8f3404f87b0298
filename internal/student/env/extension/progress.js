// The start page says where the student has got to, from their saved exercises.
/** @import {App, Entry, Panel, SavedNotebook} from "./jupyter.js" */
import {joined, role} from "./cells.js";

/**
 * @typedef {{code: boolean, begun: boolean, done: boolean, failed: boolean, title: string}} Answer
 * @typedef {{title: string, lesson: string, sheet: string, saved: number, answers: Answer[]}} Chapter
 */

/**
 * @param {SavedNotebook} notebook
 * @returns {Answer[]}
 */
function answersIn({cells}) {
  let title = "";
  return cells.flatMap(cell => {
    const source = joined(cell.source), code = cell.cell_type === "code";
    if (!cell.metadata.nbgrader?.solution) {
      if (!code) title = [...source.matchAll(/^#+ (.*)/gm)].at(-1)?.[1].replace(/\s*\(\d+ marks?\)/, "") ?? title;
      return [];
    }
    const outputs = cells.find(other => role(other) === `${role(cell)}-check`)?.outputs ?? [];
    const shows = (/** @type {string} */ verdict) => outputs.some(out => joined(out.data?.[code ? "text/html" : "text/markdown"] ?? "").includes(verdict));
    const begun = code ? !source.includes("not attempted yet") : !["", "YOUR ANSWER HERE"].includes(source.trim());
    const failed = begun && shows(code ? "crib-check crib-failed" : "crib-written crib-fails");
    return [{code, title, begun, failed, done: begun && (code ? shows("crib-check crib-passed") : !failed)}];
  });
}

/**
 * @param {App} app
 * @param {string} root the workspace's path, which is empty or ends in a slash
 * @param {Map<string, Chapter>} known by path, to spare reading what has not changed
 * @returns {Promise<Chapter[]>}
 */
async function readChapters(app, root, known) {
  const {contents} = app.serviceManager;
  const folder = /** @type {Entry<Entry[]>} */ (await contents.get(`${root}exercises`));
  const sheets = folder.content.filter(entry => /^\d\d-[a-z0-9-]+\.ipynb$/.test(entry.name)).toSorted((a, b) => a.name.localeCompare(b.name));
  const chapters = await Promise.all(sheets.map(async entry => {
    const saved = Date.parse(entry.last_modified), old = known.get(entry.path);
    if (old?.saved === saved) return [old];
    const chapter = {title: entry.name, lesson: "", sheet: entry.path, saved, answers: /** @type {Answer[]} */ ([])};
    try {
      const {content} = /** @type {Entry<SavedNotebook>} */ (await contents.get(entry.path));
      chapter.title = /^# Exercises (.*)/.exec(joined(content.cells[0].source))?.[1] ?? entry.name;
      chapter.lesson = `${root}notebooks/${content.metadata.crib?.chapter}.ipynb`;
      chapter.answers = answersIn(content);
    } catch {
      chapter.title += " (cannot be read)";
    }
    known.set(entry.path, chapter);
    return [chapter];
  }));
  return chapters.flat();
}

/**
 * @param {string} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
function element(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), {className});
  node.append(...children);
  return node;
}

/**
 * @param {App} app
 * @param {string} path
 * @param {string} text
 */
function link(app, path, text) {
  const button = element("button", "", text);
  button.dataset.path = path;
  button.onclick = () => app.commands.execute("docmanager:open", {path});
  return button;
}

/**
 * Goes round a list from a place in it, or from its start if that is -1.
 * @template T
 * @param {T[]} list
 * @param {number} i
 */
const fromIndex = (list, i) => i < 0 ? list : [...list.slice(i), ...list.slice(0, i)];

/**
 * What to open next: where the student last worked, or else the next chapter with something left.
 * @param {App} app
 * @param {Chapter[]} chapters
 * @returns {(Node | string)[]}
 */
function whatNext(app, chapters) {
  const begun = chapters.filter(chapter => chapter.answers.some(answer => answer.begun));
  const latest = begun.toSorted((a, b) => b.saved - a.saved)[0];
  const next = fromIndex(chapters, chapters.indexOf(latest)).find(chapter => chapter.answers.some(answer => !answer.done));
  if (!next) return ["Nothing is left to answer."];
  const exercises = link(app, next.sheet, `exercises ${next.title}`);
  const left = fromIndex(next.answers, next.answers.findLastIndex(answer => answer.begun)).find(answer => !answer.done);
  if (begun.includes(next)) return ["Next: go on with ", exercises, `, at “${left?.title}”.`];
  if (next === chapters[0]) return ["Next: read this page, and then open ", exercises, "."];
  return ["Next: read ", link(app, next.lesson, `lesson ${next.title}`), ", and then open ", link(app, next.sheet, "its exercises"), "."];
}

/**
 * @param {App} app
 * @param {Chapter} chapter
 */
function row(app, {title, sheet, answers}) {
  const signs = answers.map(answer => {
    const [sign, state] = answer.failed ? ["✗", "failed"] : answer.done && answer.code ? ["✓", "passed"] : answer.begun ? ["✎", "begun"] : ["·", "blank"];
    return Object.assign(element("span", `crib-sign-${state}`, sign), {title: answer.title});
  });
  return element("li", "", link(app, sheet, title), element("span", "crib-signs", ...signs));
}

/**
 * @param {App} app
 * @param {Panel} panel the start page
 */
export async function showProgress(app, panel) {
  const box = element("section", "crib-progress"), known = new Map();
  box.setAttribute("aria-label", "Your progress");
  let latest = 0;
  async function refresh() {
    if (panel.isDisposed || !panel.isVisible) return;
    const mine = ++latest;
    const chapters = await readChapters(app, panel.context.path.replace(/[^/]*\/?[^/]*$/, ""), known).catch(() => []);
    const first = panel.content.widgets[0];
    await first?.ready;
    if (mine !== latest) return;
    if (chapters.length === 0) return box.remove(); // this copy of the page is not in a workspace
    box.replaceChildren(
      element("p", "crib-next", ...whatNext(app, chapters)),
      element("ul", "", ...chapters.map(chapter => row(app, chapter))),
      element("p", "crib-key", "As last checked and saved: ✓ passed, ✗ not right yet, ✎ written, · not begun. In a terminal, crib check checks them afresh."),
    );
    if (box.parentNode !== first?.node) first?.node.prepend(box);
  }
  const soon = () => void setTimeout(refresh); // once the tabs have changed
  app.shell.currentChanged.connect(soon);
  app.serviceManager.contents.fileChanged.connect(soon);
  window.addEventListener("focus", soon);
  await refresh();
}
