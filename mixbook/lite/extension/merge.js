// Moves a student's work from one version of an assignment into another.

import { sourceOf } from "./files.js";

const RELEASED_ID = /^cell-\d+$/;

const gradeId = (cell) => cell.metadata.nbgrader?.grade_id;
const isAnswer = (cell) => Boolean(cell.metadata.nbgrader?.solution);
const functionsOf = (cell) => sourceOf(cell).match(/^def \w+/gm) ?? [];

// The same as cell_digest in mixbook/assignments/preprocessors.py.
async function digest(text) {
  const hash = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text.replace(/\s/g, "")));
  return Array.from(new Uint8Array(hash, 0, 5), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

// Whether the student left this cell as it came.
async function isGiven(cell, digests) {
  if (Object.keys(cell.attachments ?? {}).length) return false;
  if (cell.metadata.nbgrader?.locked) return true;
  // Browsers do not hash on plain HTTP.
  if (!crypto.subtle) return RELEASED_ID.test(cell.id) && !isAnswer(cell);
  return digests.has(await digest(sourceOf(cell)));
}

// Returns, for each old cell, the index of the same cell among the new ones, or -1.
function counterparts(old, fresh) {
  const taken = new Set();
  const places = old.map(() => -1);
  function pair(matches) {
    old.forEach((cell, i) => {
      if (places[i] >= 0) return;
      places[i] = fresh.findIndex((other, j) => !taken.has(j) && matches(cell, other, i, j));
      taken.add(places[i]);
    });
  }
  pair((cell, other) => gradeId(cell) && gradeId(cell) === gradeId(other));
  pair((cell, other) => sourceOf(cell) === sourceOf(other));
  // Some editors drop metadata, and then an answer is known by its function.
  pair((cell, other) => isAnswer(other) && functionsOf(cell).includes(functionsOf(other).at(-1)));
  // A cell that either side has reworded is known by the cell before it.
  pair((cell, other, i, j) => {
    const before = places.slice(0, i).findLast((place) => place >= 0) ?? -1;
    const isPlain = !gradeId(cell) && !gradeId(other) && cell.cell_type === other.cell_type;
    return isPlain && RELEASED_ID.test(cell.id) && j === before + 1;
  });
  return places;
}

// `unlisted` holds the digests of the releases that did not list their own cells.
export async function merge(old, fresh, unlisted) {
  const digests = new Set(old.metadata.mixbook.cells?.split(" ") ?? unlisted);
  const places = counterparts(old.cells, fresh.cells);
  const groups = [[], ...fresh.cells.map((cell) => [cell])]; // each new cell and what follows it
  const ids = new Set(fresh.cells.map((cell) => cell.id));
  let group = groups[0];
  for (const [i, cell] of old.cells.entries()) {
    const counterpart = fresh.cells[places[i]];
    if (counterpart) group = groups[places[i] + 1];
    if (await isGiven(cell, digests)) continue;
    if (counterpart && isAnswer(counterpart)) {
      group[0] = { ...cell, id: counterpart.id, metadata: counterpart.metadata };
    } else if (!counterpart || cell.attachments || sourceOf(cell) !== sourceOf(counterpart)) {
      const { nbgrader, deletable, editable, ...metadata } = cell.metadata;
      let id = RELEASED_ID.test(cell.id) || !cell.id ? `own-${i}` : cell.id;
      while (ids.has(id)) id += "x";
      ids.add(id);
      group.push({ ...cell, id, metadata });
    }
  }
  return { ...fresh, cells: groups.flat() };
}
