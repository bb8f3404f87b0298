// typeset replaces each formula under root with its rendering. One that KaTeX
// cannot read keeps its source, and gains the class "broken".
function typeset(root, output = "htmlAndMathml") {
  for (const span of root.querySelectorAll(".math:not(.done)")) {
    const tex = span.textContent;
    const displayMode = span.hasAttribute("data-display");
    try {
      katex.render(tex, span, { displayMode, output, strict: false, trust: false, maxSize: 20 });
    } catch (error) {
      const dollars = displayMode ? "$$" : "$";
      span.textContent = dollars + tex + dollars;
      span.title = error.message;
      span.classList.add("broken");
    }
    span.classList.add("done");
  }
}
