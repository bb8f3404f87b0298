// Builds elements. HTML comes only from the server, which has made it inert. Everything else is set as text.

/** @type {(id: string) => HTMLElement} */
export const $ = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @param {string} tag
 * @param {object} [properties]
 * @param {...(Node | string)} children
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * rich makes an element of the server's HTML, with its mathematics typeset.
 * @param {string} tag
 * @param {string} html
 */
export function rich(tag, html) {
  const element = make(tag, { innerHTML: html });
  /** @type {any} */ (window).typeset(element); // from assets/math.js
  for (const box of element.querySelectorAll(".student, .math[data-display]")) box.setAttribute("tabindex", "0"); // a wide one scrolls
  return element;
}

/** @type {WeakMap<Element, unknown[]>} */
const drawn = new WeakMap();

/**
 * part rebuilds an element only when what it shows has changed, which keeps its scroll, focus and clicks.
 * @param {Element} element
 * @param {unknown[]} inputs
 * @param {() => Node[]} build
 */
export function part(element, inputs, build) {
  const before = drawn.get(element);
  if (before?.length === inputs.length && inputs.every((x, i) => x === before[i])) return;
  drawn.set(element, inputs);
  element.replaceChildren(...build());
}

/** @typedef {{kind: string, text: string, buttons?: Record<string, () => unknown>, about?: unknown}} Message */

/**
 * say fills an element with messages. Two with one text differ in what they are about.
 * @param {Element} element
 * @param {Message[]} messages
 */
export function say(element, messages) {
  part(element, messages.flatMap((m) => [m.text, m.about]), () => messages.map(({ kind, text, buttons = {} }) =>
    make("p", { className: kind }, make("span", {}, text), ...Object.entries(buttons).map(([label, onclick]) => make("button", { onclick }, label)))));
}

/** @type {(n: number, noun: string) => string} */
export const count = (n, noun) => `${n} ${noun}${n === 1 ? "" : "s"}`;
