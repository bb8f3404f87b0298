// Typing is saved within moments, and survives another program's replacing the file.
/** @import {App, Context, Entry, Panel, SavedNotebook} from "./jupyter.js" */
import {onScreen, typed} from "./cells.js";

const pause = 1000; // in typing, in milliseconds, after which it is saved
const clockMargin = 500; // by which a file's time may drift on a network's disk
const longestSave = 30_000;
const backups = "backups";

/**
 * Puts a notebook among the backups, unless the latest has the same text.
 * @param {App} app
 * @param {string} name of its file
 * @param {SavedNotebook} notebook
 * @returns {Promise<string>} the backup's path
 */
async function backUp(app, name, notebook) {
  const {contents} = app.serviceManager, stem = name.replace(/ipynb$/, "");
  await contents.save(backups, {type: "directory"});
  const folder = /** @type {Entry<Entry[]>} */ (await contents.get(backups));
  const earlier = folder.content.filter(entry => entry.name.startsWith(stem));
  const latest = earlier.toSorted((a, b) => Date.parse(b.last_modified) - Date.parse(a.last_modified))[0];
  const kept = latest && await readText(app, latest.path);
  if (kept === typed(notebook.cells)) return latest.path;

  const time = new Date().toLocaleString("sv").replace(" ", "-").replaceAll(":", ""); // as crib reset writes it
  let file = `${stem}${time}.screen.ipynb`;
  for (let n = 2; earlier.some(entry => entry.name === file); n++) file = `${stem}${time}.screen-${n}.ipynb`;
  await contents.save(`${backups}/${file}`, {type: "notebook", format: "json", content: notebook});
  return `${backups}/${file}`;
}

/**
 * @param {App} app
 * @param {string} path
 * @returns {Promise<string | undefined>} what was typed in a saved notebook, if it can be read
 */
async function readText(app, path) {
  try {
    return typed(/** @type {Entry<SavedNotebook>} */ (await app.serviceManager.contents.get(path)).content.cells);
  } catch {
    return undefined;
  }
}

/**
 * JupyterLab drops, as it saves, a picture that no text names. Its name may be on the clipboard.
 * @param {Context} context
 */
function hasLoosePicture(context) {
  return Array.from(context.model.cells).some(cell => cell.attachments?.keys.some(key => !cell.sharedModel.getSource().includes(key)));
}

/**
 * @param {App} app
 * @param {Context} context
 * @param {Panel[]} panels
 */
export function keepSafe(app, context, panels) {
  const screen = () => typed(onScreen(context));
  let timer = 0, turn = Promise.resolve();
  let onDisk = screen(), changes = 0;
  /** @type {{began: number, text: string, changes: number} | undefined} The save that is under way. */
  let save;
  // JupyterLab does not report a save that is cancelled.
  const saving = () => save !== undefined && Date.now() - save.began < longestSave;

  /** Reports whether another program has written the file. */
  async function replaced() {
    const ours = context.contentsModel;
    const theirs = await app.serviceManager.contents.get(context.path, {content: false});
    const drift = Math.abs(Date.parse(theirs.last_modified) - Date.parse(ours.last_modified));
    const differs = drift > clockMargin || drift > 0 && await readText(app, context.path) !== onDisk;
    return differs && !saving() && ours.last_modified === context.contentsModel.last_modified;
  }

  /** Shows the file that is now on the disk, having kept what was on the screen. */
  async function reload() {
    let safe = await readText(app, context.path), backup = "";
    if (safe === undefined) return; // JupyterLab asks what to do at the next save
    while (safe !== screen()) {
      safe = screen();
      backup = await backUp(app, context.contentsModel.name, context.model.toJSON());
    }
    for (const panel of panels) if (!panel.isDisposed) panel.content.mode = "command"; // or typing would go on in the heading
    await context.revert();
    onDisk = screen();
    if (backup) {
      const message = `${context.contentsModel.name} was replaced. What you had is kept in ${backups}/.`;
      const actions = [{label: "Open it", callback: () => app.commands.execute("docmanager:open", {path: backup})}];
      await app.commands.execute("apputils:notify", {message, type: "warning", options: {autoClose: false, actions}});
    }
  }

  async function settle() {
    if (context.isDisposed) return;
    if (saving()) return later();
    if (await replaced()) return reload();
    const wanted = context.contentsModel.writable && app.commands.isToggled("docmanager:toggle-autosave");
    if (wanted && context.model.dirty && !saving() && !hasLoosePicture(context)) await context.save();
  }

  function now() {
    clearTimeout(timer);
    turn = turn.then(settle).catch(error => console.warn("crib: the notebook was not saved:", error));
  }

  function later() {
    clearTimeout(timer);
    timer = window.setTimeout(now, pause);
  }

  /** @param {Event} event */
  function onFocus(event) {
    if (context.isDisposed) return;
    const {target, relatedTarget} = /** @type {FocusEvent} */ (event);
    const inside = (/** @type {EventTarget | null} */ t) => t instanceof Node && panels.some(panel => panel.node.contains(t));
    if (target === window || inside(target) !== inside(relatedTarget)) now();
  }

  // A save that overlaps another takes its write for a stranger's, and asks whether to overwrite it.
  const write = context.save.bind(context);
  let lastSave = Promise.resolve();
  context.save = () => {
    const mine = lastSave.then(write);
    lastSave = mine.catch(() => {});
    return mine;
  };

  context.saveState.connect((_, state) => {
    if (state === "completed" && save) {
      onDisk = save.text;
      if (changes !== save.changes) context.model.dirty = true; // JupyterLab forgets what was typed during a save
    }
    save = state === "started" ? {began: Date.now(), text: screen(), changes} : undefined;
  });
  context.model.contentChanged.connect(() => {
    changes++;
    later();
  });
  for (const event of ["focusin", "focusout", "focus", "blur"]) window.addEventListener(event, onFocus);
}
