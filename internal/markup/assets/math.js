/* global MathJax */
/* exported typeset */

/**
 * typeset replaces each formula under root with its rendering, by MathJax as
 * JupyterLab sets it up. One that cannot be read keeps its source, and gains the
 * class "broken". Definitions last to the end of the call, but those within an
 * element of class "student" stay there, and it sees none from outside.
 * @type {(root: ParentNode) => void}
 */
var typeset = (() => {
  // Macros that call macros can make a formula of any size.
  const maxNodes = 20000;

  // A sheet made by script needs no leave from the page's Content-Security-Policy.
  const sheet = new CSSStyleSheet();
  document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
  const adaptor = MathJax.browserAdaptor();
  const insertRules = adaptor.insertRules.bind(adaptor, { sheet });
  adaptor.insertRules = (/** @type {Element} */ _, /** @type {string[]} */ rules) => insertRules(rules);
  const handler = MathJax.AssistiveMmlHandler(MathJax.SafeHandler(new MathJax.HTMLHandler(adaptor)));

  class LinkedFont extends MathJax.TeXFont {
    static defaultFonts = {}; // the page has fonts.css
  }
  const output = new MathJax.CHTML({ font: new LinkedFont(), matchFontHeight: false });

  /** newEngine returns a MathJax that knows no macros. */
  function newEngine() {
    const input = new MathJax.TeX({
      packages: MathJax.AllPackages.filter((/** @type {string} */ name) => name !== "noerrors"),
      macros: { require: ["", 1] }, // every package is here already
      formatError: (/** @type {unknown} */ _, /** @type {Error} */ error) => { throw error; },
    });
    input.parseOptions.options.ignoreDuplicateLabels = true;
    const page = handler.create(document, {
      InputJax: input,
      OutputJax: output,
      safeOptions: { allow: { URLs: "none", classes: "none", cssIDs: "none", styles: "safe" } },
    });
    let nodes = 0;
    const factory = input.parseOptions.nodeFactory;
    const create = factory.create.bind(factory);
    factory.create = (/** @type {unknown[]} */ ...args) => {
      if (++nodes > maxNodes) throw new Error("The formula is too large.");
      return create(...args);
    };
    return {
      /** @type {(tex: string, display: boolean) => HTMLElement} */
      convert(tex, display) {
        nodes = 0;
        return page.convert(tex, { display });
      },
      /** @param {string} tex a formula that is read only for what it defines */
      define(tex) {
        nodes = 0;
        try {
          input.compile(new page.options.MathItem(tex, input, true), page);
        } catch {
          // What it defined before the error stands, as in JupyterLab.
        }
      },
      addStyles() {
        const style = output.styleSheet(page);
        if (sheet.cssRules.length === 0) sheet.replaceSync(style.textContent);
      },
    };
  }

  /**
   * @param {HTMLElement[]} spans the formulas of one scope
   * @param {string[]} macros
   */
  function typesetScope(spans, macros) {
    const engine = newEngine();
    const sources = spans.map((span) => span.textContent ?? "");
    // A reference may come before its label.
    const labelled = sources.filter((tex) => tex.includes("\\label"));
    [...macros, ...labelled].forEach(engine.define);
    spans.forEach((span, i) => {
      const display = span.hasAttribute("data-display");
      try {
        span.replaceChildren(engine.convert(sources[i], display));
      } catch (error) {
        const dollars = display ? "$$" : "$";
        span.textContent = dollars + sources[i] + dollars;
        span.title = /** @type {Error} */ (error).message;
        span.classList.add("broken");
      }
      span.classList.add("done");
    });
    engine.addStyles();
  }

  return (root) => {
    /** @type {Map<Element | null, HTMLElement[]>} */
    const scopes = new Map();
    for (const span of root.querySelectorAll(".math:not(.done)")) {
      const scope = span.closest(".student");
      if (!scopes.has(scope)) scopes.set(scope, []);
      scopes.get(scope)?.push(/** @type {HTMLElement} */ (span));
    }
    for (const [scope, spans] of scopes) {
      typesetScope(spans, [...(scope?.querySelectorAll(".macro") ?? [])].map((macro) => macro.textContent ?? ""));
    }
  };
})();
