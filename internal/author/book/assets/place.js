"use strict";

/**
 * keepPlace records the folds, the sliders and the place in the page's entry of
 * the history. On a return to that entry it sets the folds and sliders as they were.
 * @returns {() => void} scrolls back to the place, once the page has its final height
 */
function keepPlace() { // eslint-disable-line no-unused-vars -- book.js calls it
  const folds = [...document.querySelectorAll("details")];
  const sliders = /** @type {HTMLInputElement[]} */ ([...document.querySelectorAll("input[type=range]")]);

  /** @type {{ open: boolean[], values: string[], top: number } | null} */
  let saved = history.state;
  if (saved?.open.length !== folds.length || saved.values.length !== sliders.length) saved = null; // the book has changed
  saved?.open.forEach((open, i) => (folds[i].open = open));
  saved?.values.forEach((value, i) => {
    sliders[i].value = value;
    sliders[i].dispatchEvent(new Event("input"));
  });

  const save = () => history.replaceState({ open: folds.map((f) => f.open), values: sliders.map((s) => s.value), top: scrollY }, "");
  let timer = 0;
  const saveSoon = () => { // browsers limit how often the history may be written
    clearTimeout(timer);
    timer = setTimeout(save, 150);
  };
  for (const type of ["click", "submit", "beforeunload"]) addEventListener(type, save, true);
  return () => {
    if (saved) scrollTo(0, saved.top);
    for (const type of ["scroll", "toggle", "input"]) addEventListener(type, saveSoon, true);
  };
}
