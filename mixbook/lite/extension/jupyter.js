// What the extension uses of the application's own packages.

async function shared(name) {
  const [version] = Object.values(window._JUPYTERLAB.mixbook.shared[name]);
  return (await version.get())();
}

export const { Dialog, showDialog } = await shared("@jupyterlab/apputils");
export const { PageConfig } = await shared("@jupyterlab/coreutils");
export const { INotebookCellExecutor, INotebookTracker, runCell } =
  await shared("@jupyterlab/notebook");
export const { IDefaultDrive } = await shared("@jupyterlab/services");
export const { ILocalForage } = await shared("@jupyterlite/localforage");
export const { BrowserStorageDrive } = await shared("@jupyterlite/services");
export const { UUID } = await shared("@lumino/coreutils");
export const { Widget } = await shared("@lumino/widgets");
