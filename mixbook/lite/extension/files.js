// Notebooks as files: reading one, comparing two, and where they are on the site.

import { words } from "./words.js";

const LITE = new URL("../../", import.meta.url);
const KERNEL = { display_name: "Python (Pyodide)", language: "python", name: "python" };

export const sourceOf = (cell) => [cell.source].flat().join("");

// Everything that a person can type or paste into a notebook, as one string.
export const typed = (notebook) =>
  JSON.stringify(notebook.cells.map((cell) => [sourceOf(cell), cell.attachments ?? {}]));

export const pageOf = (path) =>
  new URL(`notebooks/index.html?${new URLSearchParams({ path })}`, LITE).href;

// The site's name for the assignment that this notebook is a copy of, if it is one.
export function assignmentFile(notebook) {
  const { assignment, lang } = notebook.metadata.mixbook ?? {};
  return assignment && `${assignment}-${lang}.ipynb`;
}

export async function readNotebook(blob, name) {
  const notebook = await new Response(blob).json().catch(() => null);
  const isCell = (cell) => cell?.cell_type && cell.metadata && "source" in cell;
  if (!notebook?.metadata || !Array.isArray(notebook.cells) || !notebook.cells.every(isCell)) {
    throw new Error(words.notANotebook(name));
  }
  notebook.metadata.kernelspec = KERNEL; // with any other, JupyterLite asks which kernel to use
  return notebook;
}

// These two ask the server itself, since a cached file would hide a correction.
const fetchFresh = async (path) => (await fetch(new URL(path, LITE), { cache: "reload" })).json();

export const publishedNotebook = (name) => fetchFresh(`files/${encodeURIComponent(name)}`);

export const publishedNames = async () =>
  (await fetchFresh("api/contents/all.json")).content.map((file) => file.name);
