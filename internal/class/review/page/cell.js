// A cell is one student's answer to one question. These are its type, and what can be read from it.

/**
 * @typedef {{marks: number, wording?: string}[]} Stamp says which scheme a mark was given under.
 * @typedef {{points: number, ticks?: boolean[], scheme?: Stamp}} Award
 *
 * @typedef {object} Mark
 * @property {number | null} points
 * @property {boolean[]} ticks
 * @property {string} comment
 * @property {string} answer the digest of the answer that was seen
 * @property {Stamp | null} scheme
 * @property {Award | null} outdated a mark that does not fit today's scheme
 *
 * @typedef {Mark & {revision: number, save: string}} Stored
 * @typedef {{digest: string, blank: boolean, checked: number, unchecked: boolean, slip: string}} Work
 *
 * @typedef {object} Question
 * @property {string} id
 * @property {boolean} code
 * @property {number} marks
 * @property {number} weight multiplies its marks in a total
 * @property {string} title
 * @property {string} prompt
 * @property {string} worked
 * @property {{marks: number, text: string}[]} scheme
 * @property {Stamp} stamp
 *
 * @typedef {object} Student
 * @property {string} id
 * @property {string} chapter
 * @property {string} name
 * @property {string} file
 * @property {string} shuffle
 * @property {boolean} missing the chapter was not handed in
 * @property {number | null} elsewhere the total in the assignment's other chapters
 * @property {number} number the place in the order on the page, from 1
 * @property {string[]} flags worded; the first is the cause, if the file is unreadable
 * @property {{answers: string[], text: string}[]} notes with no answers, a note is about the whole notebook
 * @property {string[]} doubts the questions whose answer may be somewhere else
 * @property {Record<string, Cell>} cells
 *
 * @typedef {object} Cell
 * @property {Student} student
 * @property {Question} question
 * @property {Work} work as it is shown
 * @property {Work} latest as the server last had it
 * @property {Mark} mark as this tab has it
 * @property {string} save the id of that mark
 * @property {number} revision the last that this tab has shown, and so may replace
 * @property {Stored} stored as the server last had it
 * @property {boolean} unsent the mark is not known to be stored
 * @property {string[]} sent the ids of saves that have had no reply
 * @property {Mark | null} draft a mark that cannot be saved as it is
 * @property {string} typed text in the mark's box that is not a mark
 * @property {boolean} conflict
 * @property {string} error why the server refused the mark
 * @property {boolean} foreign the mark came from elsewhere while this page was open
 * @property {number} settled when the last reply came
 */

const longestComment = 20_000;

/**
 * plain fills in what the server leaves out, and drops what is no part of a mark.
 * @param {Partial<Mark>} [m]
 * @returns {Mark}
 */
export const plain = (m = {}) => ({
  points: m.points ?? null, ticks: m.ticks ?? [], comment: m.comment ?? "", answer: m.answer ?? "", scheme: m.scheme ?? null, outdated: m.outdated ?? null,
});

/** @type {(a: Mark, b: Mark) => boolean} */
export const same = (a, b) => JSON.stringify({ ...plain(a), scheme: null }) === JSON.stringify({ ...plain(b), scheme: null });

/** @type {(cell: Cell) => boolean} */
export const pending = (cell) => cell.unsent || cell.draft !== null || cell.typed !== "";

/**
 * overtaken reports that another tab has saved a mark which this one has not shown.
 * @type {(cell: Cell) => boolean}
 */
export const overtaken = (cell) => !cell.unsent && (cell.stored.revision !== cell.revision || cell.stored.save !== cell.save);

/** @type {(cell: Cell) => Mark} */
const newest = (cell) => (overtaken(cell) ? cell.stored : cell.mark);

/** @type {(cell: Cell) => boolean} */
export const changed = (cell) => cell.mark.points !== null && cell.mark.answer !== cell.work.digest;

/**
 * stale reports a mark that was given to another answer, or under another scheme.
 * @param {Cell} cell
 */
export function stale(cell) {
  const { points, answer, outdated } = newest(cell);
  return outdated !== null || (points !== null && answer !== cell.latest.digest);
}

/**
 * earned returns the mark that counts, if there is one.
 * @param {Cell} cell
 */
export function earned(cell) {
  if (stale(cell)) return null;
  return newest(cell).points ?? (cell.question.code && !cell.latest.unchecked ? cell.latest.checked : null);
}

/** @type {(cell: Cell) => boolean} */
export const waiting = (cell) => earned(cell) === null;

/** @type {(cell: Cell) => Student["notes"]} */
export const notesOn = (cell) => cell.student.notes.filter((n) => n.answers.includes(cell.question.id));

/**
 * doubtful reports that the writing may be elsewhere, so that a blank needs a look.
 * @type {(cell: Cell) => boolean}
 */
export const doubtful = (cell) => cell.student.doubts.includes(cell.question.id);

/**
 * readPoints returns null for no mark, and NaN for text that is not one.
 * @param {string} typed
 * @param {Question} question
 */
export function readPoints(typed, question) {
  const text = typed.normalize("NFKC").trim().replace(",", ".");
  if (text === "") return null;
  return /^(\d+\.?\d{0,2}|\.\d{1,2})$/.test(text) && Number(text) <= question.marks ? Number(text) : NaN;
}

/**
 * faultIn says why a mark cannot be saved, or returns "".
 * @param {Mark} mark
 * @param {Question} question
 */
export function faultIn(mark, question) {
  if (mark.comment.length > longestComment) return `a comment has at most ${longestComment} characters`;
  const given = mark.points !== null || mark.outdated !== null;
  return question.code && given && mark.comment.trim() === "" ? "an override needs a reason" : "";
}

/**
 * heldBack says why something typed for the cell is not on its way, or returns "".
 * @param {Cell} cell
 */
export function heldBack({ typed, draft, question }) {
  if (typed) return `“${typed}” is not a mark from 0 to ${question.marks}, with at most two decimals`;
  return draft ? faultIn(draft, question) : "";
}

/**
 * keptTicks returns the ticks of an outdated mark if one item at most has been
 * reworded, and none has moved. Otherwise nobody can tell which items they meant.
 * @param {Award} award
 * @param {Stamp} now
 */
export function keptTicks({ ticks = [], scheme = [] }, now) {
  const alike = scheme.length === now.length && now.every((item, i) => item.marks === scheme[i].marks);
  return alike && now.filter((item, i) => item.wording !== scheme[i].wording).length <= 1 ? ticks : [];
}
