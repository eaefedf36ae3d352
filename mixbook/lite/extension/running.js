// Running a cell: the notebook is saved first, and a cell that was skipped is pointed out.

import { keepDraft } from "./drive.js";
import { INotebookCellExecutor, runCell } from "./jupyter.js";
import { words } from "./words.js";

const contexts = new WeakMap(); // by the notebook's model
const used = new WeakSet(); // the sessions that have run a cell
let saving = Promise.resolve();
let isQueued = false;

export function saveBeforeRunning(context) {
  contexts.set(context.model, context);
}

// What Python remembers came from code that is no longer on the page.
export async function forgetVariables(session) {
  if (used.delete(session)) await session.restartKernel();
}

// Run All asks once for each cell. They share one save, and so keep their order.
function save(context) {
  if (context?.model.dirty) keepDraft(context.path, context.model.toJSON());
  if (!isQueued) {
    isQueued = true;
    saving = saving.then(() => {
      isQueued = false;
      return context?.save().catch(console.warn); // Jupyter has shown the error
    });
  }
  return saving;
}

function explainNameError(cell, notebook) {
  const { outputs } = cell.model;
  const error = outputs.toJSON().at(-1);
  const name = error?.evalue?.match(/^name '(\w+)' is not defined/)?.[1];
  if (!name) return;
  const definition = new RegExp(
    `^(def |class |(from \\S+ )?import .*)\\b${name}\\b|^(\\w+, )*${name}(, \\w+)* =`,
    "m",
  );
  const cells = [...notebook.cells];
  const above = cells.slice(0, cells.indexOf(cell.model));
  const skipped = above.find(
    (other) => other.type === "code" && definition.test(other.sharedModel.getSource()),
  );
  if (!skipped) return;
  const isSetup = skipped.getMetadata("nbgrader")?.grade_id === "setup";
  const advice = isSetup ? words.runSetup : words.runAbove(name);
  outputs.set(outputs.length - 1, { ...error, traceback: [`✗ ${advice}`] });
}

async function saveAndRun(options) {
  const { cell, notebook, sessionContext } = options;
  const saved = save(contexts.get(notebook));
  if (cell.model.type !== "code") return runCell(options);
  await saved;
  await sessionContext?.ready; // any sooner, Jupyter asks which kernel to use
  if (sessionContext) used.add(sessionContext);
  // A long output scrolls, and the notice or the verdict at its end must be in sight.
  const { node } = cell.outputArea;
  const showEnd = () => setTimeout(() => (node.scrollTop = node.scrollHeight), 100);
  cell.model.outputs.changed.connect(showEnd);
  try {
    return await runCell(options);
  } catch (error) {
    explainNameError(cell, notebook);
    throw error;
  } finally {
    cell.model?.outputs.changed.disconnect(showEnd);
  }
}

export const executorPlugin = {
  id: "mixbook:cell-executor",
  autoStart: true,
  provides: INotebookCellExecutor,
  activate: () => ({ runCell: saveAndRun }),
};
