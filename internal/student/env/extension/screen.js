// A kernel is sent only the cell that runs. A check needs the others too.
/** @import {Context, Kernel, Panel, SavedCell} from "./jupyter.js" */
import {onScreen, role, typed} from "./cells.js";

const coursesID = /^((prose|hint)-\d+|origin)$/;

/**
 * The text that a check judges: its answer's cell, and for a written answer, the student's other writing below it.
 * @param {SavedCell[]} cells
 * @param {number} index the check's
 * @returns {string | undefined} nothing for a cell that is not a check
 */
function judged(cells, index) {
  const id = /^(.+)-check$/.exec(role(cells[index]))?.[1];
  const first = id ? cells.findIndex(cell => role(cell) === id) : -1;
  if (first < 0) return undefined;
  const next = cells.findIndex((cell, i) => i > Math.max(index, first) && (cell.metadata.nbgrader || coursesID.test(cell.id)));
  const end = cells[first].cell_type === "code" ? first + 1 : next < 0 ? cells.length : next;
  return typed(cells.slice(first, end).filter(cell => cell.cell_type === cells[first].cell_type));
}

/**
 * Sends the notebook's text with each cell that is run, and greys a verdict once its answer changes.
 * @param {Context} context
 * @param {Panel[]} panels
 */
export function shareScreen(context, panels) {
  /** @type {Map<string, string | undefined>} By a cell's id, what it judged when it last ran or was loaded. */
  const seen = new Map();
  /** @type {WeakSet<Kernel>} */
  const wrapped = new WeakSet();

  function markOutdated() {
    const cells = onScreen(context);
    cells.forEach((cell, i) => {
      const now = judged(cells, i);
      if (!seen.has(cell.id)) seen.set(cell.id, now);
      for (const panel of panels) {
        if (!panel.isDisposed) panel.content.widgets[i]?.node.classList.toggle("crib-outdated", seen.get(cell.id) !== now);
      }
    });
  }

  function wrap() {
    const kernel = context.sessionContext.session?.kernel;
    if (kernel?.name !== "crib" || wrapped.has(kernel)) return;
    wrapped.add(kernel);
    const send = kernel.requestExecute.bind(kernel);
    kernel.requestExecute = (content, disposeOnDone, metadata) => {
      const cells = onScreen(context);
      seen.delete(metadata?.cellId ?? "");
      markOutdated();
      return send(content, disposeOnDone, {...metadata, crib: {cells}});
    };
  }

  context.sessionContext.kernelChanged.connect(wrap);
  wrap();
  void context.ready.then(() => {
    markOutdated();
    context.model.contentChanged.connect(markOutdated);
  });
}
