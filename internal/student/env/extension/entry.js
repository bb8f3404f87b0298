// What JupyterLab loads: the container that its own build tools would have made.
// The extension needs none of JupyterLab's modules, so it shares nothing.
(() => {
  const here = /** @type {HTMLScriptElement} */ (document.currentScript).src;
  const page = /** @type {{_JUPYTERLAB?: Record<string, unknown>}} */ (/** @type {unknown} */ (window));
  (page._JUPYTERLAB ??= {}).crib = {
    init() {},
    async get() {
      const {plugin} = await import(new URL("plugin.js", here).href);
      return () => ({__esModule: true, default: plugin});
    },
  };
})();
