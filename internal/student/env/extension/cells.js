/** @import {Context, SavedCell} from "./jupyter.js" */

/**
 * The cells on the screen, without their outputs.
 * @param {Context} context
 * @returns {SavedCell[]}
 */
export function onScreen(context) {
  return Array.from(context.model.cells, cell => ({
    cell_type: cell.type, id: cell.id, source: cell.sharedModel.getSource(), metadata: {nbgrader: cell.getMetadata("nbgrader")},
  }));
}

/** @param {string | string[]} text as a notebook may store it */
export const joined = text => [text].flat().join("");

/** @param {SavedCell} cell @returns {string} the id by which the course knows it */
export const role = cell => cell.metadata.nbgrader?.grade_id ?? cell.id;

/** @param {SavedCell[]} cells @returns {string} what a person typed in them, for comparing */
export const typed = cells => JSON.stringify(cells.map(cell => [cell.cell_type, joined(cell.source)]));
