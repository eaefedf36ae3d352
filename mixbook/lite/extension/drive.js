// JupyterLite's storage, changed so that whatever is replaced or deleted leaves a backup.

import { publishedNames, readNotebook, typed } from "./files.js";
import { BrowserStorageDrive, IDefaultDrive, ILocalForage, PageConfig } from "./jupyter.js";

export const BACKUPS = "backups";
const WORK = /\.(ipynb|py)$/;
const NUMBERED = /( ?\(\d+\)|[- ]\d+)+(?=\.ipynb$)/; // what browsers add to a second download

const channel = () => new BroadcastChannel(`mixbook ${PageConfig.getOption("baseUrl")}`);
const announcer = channel();

// Calls `listener({ path, backup })` when any tab replaces a file from outside its editor.
// After an upload or the like, `backup` is a path, or null if nothing was stored there.
export function onReplaced(listener) {
  channel().onmessage = ({ data }) => listener(data);
}

const asFile = (content) => ({ type: "notebook", format: "json", content });
const textOf = (file) => (file.content?.cells ? typed(file.content) : file.content);

// A tab may be closed before a save has reached IndexedDB. localStorage is written at once, so a
// draft waits there until the save is done, and is taken up when the notebook next opens.
const draftKey = (path) => `mixbook-draft ${PageConfig.getOption("baseUrl")}${path}`;

export function keepDraft(path, notebook) {
  try {
    localStorage.setItem(draftKey(path), JSON.stringify(notebook));
  } catch {
    localStorage.removeItem(draftKey(path)); // too large; an older one must not outlive the save
  }
}

class BackupDrive extends BrowserStorageDrive {
  #seen = new Map(); // by path, the text that this tab's editor last read or wrote
  #chunks = new Map(); // by path, the parts of an upload so far
  #writing = Promise.resolve();

  async stored(path) {
    return (await this.storage).getItem(path);
  }

  // Whether the file has been replaced since this tab's editor last read or wrote it.
  async isUnread(path) {
    const stored = await this.stored(path);
    return Boolean(stored) && this.#seen.has(path) && this.#seen.get(path) !== textOf(stored);
  }

  async get(path, options) {
    const isForEditor = options?.content && options.type === "notebook";
    const draft = isForEditor && !this.#seen.has(path) && localStorage.getItem(draftKey(path));
    if (draft) {
      localStorage.removeItem(draftKey(path));
      await super.save(path, asFile(JSON.parse(draft)));
    }
    const stored = isForEditor && (await this.stored(path));
    const file = await super.get(path, options);
    if (isForEditor) this.#seen.set(path, textOf(stored ?? file));
    return file;
  }

  save(path, options = {}) {
    if ("chunk" in options) return this.#upload(path, options); // set even for a single part
    if (options.type !== "notebook") return super.save(path, options);
    const draft = localStorage.getItem(draftKey(path));
    return this.#inTurn(async () => {
      if (await this.isUnread(path)) {
        // Once told, the editor backs up its own changes and reads the file.
        announcer.postMessage({ path });
        return this.stored(path);
      }
      const saved = await super.save(path, options);
      this.#seen.set(path, textOf(saved));
      if (localStorage.getItem(draftKey(path)) === draft) localStorage.removeItem(draftKey(path));
      return saved;
    });
  }

  replace(path, notebook) {
    return this.#replace(path, () => super.save(path, asFile(notebook)));
  }

  restoreCheckpoint(path, id) {
    return this.#replace(path, () => super.restoreCheckpoint(path, id));
  }

  async rename(from, to) {
    if (from === to) return this.get(from);
    if (WORK.test(to)) await this.#inTurn(() => this.#backUpStored(to));
    const renamed = await super.rename(from, to);
    if (this.#seen.delete(from)) this.#seen.set(to, textOf(renamed));
    else announcer.postMessage({ path: to });
    return renamed;
  }

  // Deleting comes here, and so does Save As over another file.
  async forgetPath(path) {
    if (WORK.test(path) && !path.startsWith(`${BACKUPS}/`)) {
      await this.#inTurn(() => this.#backUpStored(path));
    }
    return super.forgetPath(path);
  }

  // Backs up an editor's notebook if it has changes that were never saved.
  async backUpUnsaved(path, notebook) {
    if (typed(notebook) === this.#seen.get(path)) return undefined;
    return this.#inTurn(() => this.#backUp(path, asFile(notebook)));
  }

  #inTurn(write) {
    const result = this.#writing.then(write);
    this.#writing = result.catch(() => {}); // the caller gets the error
    return result;
  }

  #replace(path, write) {
    return this.#inTurn(async () => {
      const backup = await this.#backUpStored(path);
      const draft = localStorage.getItem(draftKey(path));
      if (draft) await this.#backUp(path, asFile(JSON.parse(draft)));
      localStorage.removeItem(draftKey(path));
      const result = await write();
      announcer.postMessage({ path, backup });
      return result;
    });
  }

  // Nothing is written until the whole file is here and is known to be sound.
  async #upload(path, { content, chunk }) {
    const earlier = chunk && chunk !== 1 ? this.#chunks.get(path) : "";
    const bytes = earlier + atob(content);
    if (chunk > 0) {
      this.#chunks.set(path, bytes);
      return { path };
    }
    this.#chunks.delete(path);
    if (!path.endsWith(".ipynb")) {
      return this.#replace(path, () => super.save(path, { format: "base64", content: btoa(bytes) }));
    }
    const notebook = await readNotebook(Uint8Array.from(bytes, (c) => c.charCodeAt(0)), path);
    const plain = path.replace(NUMBERED, "");
    return this.replace((await publishedNames()).includes(plain) ? plain : path, notebook);
  }

  async #backUpStored(path) {
    const stored = await this.stored(path);
    return stored && this.#backUp(path, stored);
  }

  async #backUp(path, { type, format, content }) {
    if (!(await this.stored(BACKUPS))) {
      await super.save(BACKUPS, { type: "directory", format: "json" });
    }
    const [, stem, extension] = path.match(/([^/]*?)(\.[^./]*)?$/);
    const time = new Date().toLocaleString("sv").replaceAll(":", "."); // 2030-01-31 14.05.09
    for (let extra = ""; ; extra += "+") {
      const backup = `${BACKUPS}/${stem} ${time}${extra}${extension ?? ""}`;
      if (await this.stored(backup)) continue;
      await super.save(backup, { type, format, content });
      return backup;
    }
  }
}

export const drivePlugin = {
  id: "mixbook:drive",
  autoStart: true,
  provides: IDefaultDrive,
  requires: [ILocalForage],
  // This is JupyterLite's default name. Any other would hide every student's work.
  activate: (_, { localforage }) =>
    new BackupDrive({
      localforage,
      storageName: `JupyterLite Storage - ${PageConfig.getOption("baseUrl")}`,
    }),
};
