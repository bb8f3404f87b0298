// The parts of MathJax that JupyterLab 4 imports. build.sh makes one script of them.
export { AssistiveMmlHandler } from "mathjax-full/ts/a11y/assistive-mml.ts";
export { browserAdaptor } from "mathjax-full/ts/adaptors/browserAdaptor.ts";
export { HTMLHandler } from "mathjax-full/ts/handlers/html/HTMLHandler.ts";
export { TeX } from "mathjax-full/ts/input/tex.ts";
export { AllPackages } from "mathjax-full/ts/input/tex/AllPackages.ts";
export { CHTML } from "mathjax-full/ts/output/chtml.ts";
export { TeXFont } from "mathjax-full/ts/output/chtml/fonts/tex.ts";
export { SafeHandler } from "mathjax-full/ts/ui/safe/SafeHandler.ts";
