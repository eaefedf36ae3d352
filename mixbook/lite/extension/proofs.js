// Makes a cell for a written answer look like one, and puts the cursor in it when it is opened.

import { words } from "./words.js";

const STUB = /^YOUR ANSWER HERE · 여기에 답을 쓴다$/;

const isProof = (cell) =>
  cell.model.type === "markdown" && Boolean(cell.model.getMetadata("nbgrader")?.solution);

export function markProofs(notebook) {
  notebook.node.style.setProperty("--mixbook-write-here", JSON.stringify(words.writeHere));
  function mark() {
    for (const cell of notebook.widgets.filter(isProof)) {
      cell.addClass("mixbook-proof");
    }
  }
  notebook.model.cells.changed.connect(() => queueMicrotask(mark));
  mark();

  // Until the editor has the focus, letters are commands that add and cut cells.
  async function edit({ type, target }) {
    const cell = notebook.activeCell;
    if (cell?.model.type !== "markdown" || !cell.node.contains(target)) return;
    const isBlank = isProof(cell) && STUB.test(cell.model.sharedModel.getSource());
    if (type === "click" && !isBlank) return;
    cell.rendered = false;
    await cell.ready;
    notebook.mode = "edit";
    cell.editor.focus();
    if (isBlank) {
      const end = cell.editor.getPositionAt(cell.model.sharedModel.getSource().length);
      cell.editor.setSelection({ start: { line: 0, column: 0 }, end });
    }
  }
  notebook.node.addEventListener("click", edit);
  notebook.node.addEventListener("dblclick", edit);
}
