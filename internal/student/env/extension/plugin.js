// Crib's extension of JupyterLab. It leaves other notebooks alone.
/** @import {App, Context, Panel} from "./jupyter.js" */
import {keepSafe} from "./keep.js";
import {showProgress} from "./progress.js";
import {shareScreen} from "./screen.js";

/** @type {Record<string, string>} */
const kinds = {notebooks: "Lesson", exercises: "Exercises", solutions: "Solution"};

/** @type {WeakMap<Context, Panel[]>} The views of each open notebook. */
const views = new WeakMap();

/**
 * @param {App} app
 * @param {Panel} panel
 * @param {Context} context
 */
async function attach(app, panel, context) {
  const others = views.get(context), panels = others ?? [];
  panels.push(panel);
  views.set(context, panels);
  if (!others) shareScreen(context, panels);

  await context.ready;
  const stamp = context.model.getMetadata("crib");
  if (!stamp) return;
  // A new label would rename the file, so the style sheet puts this before it.
  panel.title.dataset = {...panel.title.dataset, crib: kinds[stamp.kind] ?? ""};
  if (!others && !context.model.collaborative) keepSafe(app, context, panels);
  if (stamp.kind === "notebooks" && stamp.chapter.startsWith("00-")) await showProgress(app, panel);
}

export const plugin = {
  id: "crib:course",
  autoStart: true,
  /** @param {App} app */
  activate(app) {
    document.head.append(Object.assign(document.createElement("link"), {rel: "stylesheet", href: new URL("style.css", import.meta.url).href}));
    app.docRegistry.addWidgetExtension("Notebook", {createNew: (panel, context) => void attach(app, panel, context)});
  },
};
