// Keeps a notebook to one tab at a time. Plain HTTP has no locks; there drive.js alone guards it.

import { language, words } from "./words.js";

let path = new URLSearchParams(location.search).get("path") ?? "";
let release;

// Resolves, once the lock is held, to a function that releases it.
function lock(file) {
  const name = new URL(`../../${file}`, import.meta.url).href;
  return new Promise((granted) => navigator.locks.request(name, () => new Promise(granted)));
}

export async function waitForOtherTabs() {
  if (!path.endsWith(".ipynb") || !navigator.locks) return;
  const notice = document.createElement("p");
  notice.lang = language;
  notice.role = "status";
  notice.textContent = words.openElsewhere;
  notice.style = "max-width: 30em; margin: 30vh auto; padding: 1em; font: 1.1rem/1.6 sans-serif";
  const timer = setTimeout(() => document.body.append(notice), 500);
  release = await lock(path);
  clearTimeout(timer);
  notice.remove();
}

// The lock and the tab's address go with a notebook that is renamed.
export function followRenaming(contents) {
  contents.fileChanged.connect(async (_, { type, oldValue, newValue }) => {
    if (type !== "rename" || oldValue.path !== path) return;
    path = newValue.path;
    history.replaceState(null, "", `?${new URLSearchParams({ path })}`);
    if (!release) return;
    release();
    release = await lock(path);
  });
}
