// Ties an open notebook to its stored file: shows the last save, and follows a replacement.

import { link } from "./banner.js";
import { onReplaced } from "./drive.js";
import { pageOf } from "./files.js";
import { Widget } from "./jupyter.js";
import { language, words } from "./words.js";

export function showLastSave(shell, context, drive) {
  const label = new Widget();
  label.id = "mixbook-last-save";
  shell.add(label, "top", { rank: 1000 });
  async function update() {
    const stored = await drive.stored(context.path);
    const style = { dateStyle: "medium", timeStyle: "medium" };
    label.node.textContent = stored
      ? words.saved(new Date(stored.last_modified).toLocaleString(language, style))
      : words.notSaved;
  }
  context.fileChanged.connect(update);
  update();
}

// Autosave's timer may never fire again in a tab that has been left.
export function saveOnLeaving(context) {
  document.addEventListener("visibilitychange", () => {
    if (document.hidden && context.model.dirty) context.save();
  });
}

// `afterwards` is called each time that the editor has read a replacement.
export function followReplacements(context, drive, banner, afterwards) {
  function tell(backup) {
    if (backup) banner.say("backup", words.kept, link(backup, pageOf(backup)));
  }

  const revert = context.revert.bind(context);
  async function read() {
    tell(await drive.backUpUnsaved(context.path, context.model.toJSON()));
    await revert();
    await context.save(); // a save that was under way may have written the old cells
  }
  async function readIfReplaced() {
    if (await drive.isUnread(context.path)) await read();
  }
  let reading = Promise.resolve();
  const inTurn = (step) => (reading = reading.then(step, step));

  context.revert = () => inTurn(read); // for Reload from Disk and Revert to Checkpoint
  onReplaced(async ({ path, backup }) => {
    if (path !== context.path) return;
    tell(backup);
    await inTurn(readIfReplaced);
    await afterwards();
  });
}
