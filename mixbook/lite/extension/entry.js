// JupyterLite loads an extension as a webpack container: `init` receives the packages that the
// application shares, and `get` returns the extension. Ours is plain modules and needs no bundler.

window._JUPYTERLAB ??= {};
window._JUPYTERLAB.mixbook = {
  init(shared) {
    this.shared = shared;
  },
  async get(path) {
    const module = await import(path);
    return () => ({ __esModule: true, default: module.default });
  },
};
