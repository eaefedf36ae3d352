// Carrying on from a downloaded file, in the notebook and in the list of files.

import { onReplaced } from "./drive.js";
import { assignmentFile, pageOf, readNotebook } from "./files.js";
import { Dialog, showDialog } from "./jupyter.js";
import { words } from "./words.js";

async function resume(file, context, drive) {
  const notebook = await readNotebook(file, file.name);
  // Another assignment, or the other language's edition, goes to its own place.
  const home = assignmentFile(notebook);
  const isThisOne = !home || home === assignmentFile(context.model.toJSON());
  await context.save();
  await drive.replace(isThisOne ? context.path : home, notebook);
  if (!isThisOne) location.assign(pageOf(home));
}

export function addResumeCommand(commands, tracker, drive) {
  const chooser = Object.assign(document.createElement("input"), { type: "file", accept: ".ipynb" });
  chooser.onchange = async () => {
    const [file] = chooser.files;
    try {
      await resume(file, tracker.currentWidget.context, drive);
    } catch (error) {
      showDialog({ title: words.resume, body: error.message, buttons: [Dialog.okButton()] });
    }
    chooser.value = ""; // or choosing the same file again would not be a change
  };
  commands.addCommand("mixbook:resume", { label: words.resume, execute: () => chooser.click() });
}

// An upload of "k-means-en (1).ipynb" is not listed under that name, so say where it went.
export function offerToOpenUploads() {
  onReplaced(async ({ path, backup }) => {
    if (!path.endsWith(".ipynb") || backup === undefined || !document.hasFocus()) return;
    const { button } = await showDialog({
      title: words.resume,
      body: words.uploaded(path) + (backup ? ` ${words.kept} ${backup}` : ""),
      buttons: [Dialog.cancelButton({ label: words.dismiss }), Dialog.okButton({ label: words.open })],
    });
    if (button.accept) open(pageOf(path));
  });
}
