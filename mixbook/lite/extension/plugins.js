// The course's extension of JupyterLite, put together.

import { Banner } from "./banner.js";
import { drivePlugin } from "./drive.js";
import { IDefaultDrive, INotebookTracker, PageConfig } from "./jupyter.js";
import { markProofs } from "./proofs.js";
import { addResumeCommand, offerToOpenUploads } from "./resume.js";
import { executorPlugin, forgetVariables, saveBeforeRunning } from "./running.js";
import { followReplacements, saveOnLeaving, showLastSave } from "./saving.js";
import { offerRestartOnStop } from "./stopping.js";
import { followRenaming } from "./tabs.js";
import { offerNewVersion } from "./versions.js";
import { words } from "./words.js";

async function equip(app, panel, drive) {
  const { context, sessionContext } = panel;
  saveBeforeRunning(context);
  await context.ready;
  const banner = new Banner(panel.contentHeader);
  const checkVersion = () => offerNewVersion(context, drive, banner);
  banner.hint(words.howToResume);
  showLastSave(app.shell, context, drive);
  saveOnLeaving(context);
  followReplacements(context, drive, banner, () =>
    Promise.all([checkVersion(), forgetVariables(sessionContext)]),
  );
  offerRestartOnStop(app.commands, sessionContext);
  markProofs(panel.content);
  document.addEventListener("visibilitychange", () => document.hidden || checkVersion());
  await checkVersion();
}

const pagePlugin = {
  id: "mixbook:page",
  autoStart: true,
  requires: [IDefaultDrive, INotebookTracker],
  activate(app, drive, tracker) {
    const href = new URL("style.css", import.meta.url).href;
    document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href }));
    followRenaming(app.serviceManager.contents);
    addResumeCommand(app.commands, tracker, drive);
    const page = PageConfig.getOption("notebookPage");
    if (page === "tree") offerToOpenUploads();
    if (page === "notebooks") tracker.widgetAdded.connect((_, panel) => equip(app, panel, drive));
  },
};

export default [drivePlugin, executorPlugin, pagePlugin];
