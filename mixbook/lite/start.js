// Starts JupyterLite in the notebook's language, and in one tab at a time for each notebook.

import { waitForOtherTabs } from "./extensions/mixbook/tabs.js";
import { language } from "./extensions/mixbook/words.js";

// These change with each publication, and a cached one would hide new notebooks and packages.
const LISTS = ["jupyter-lite.json", "api/contents/all.json", "pyodide/pyodide-lock.json"];

async function refresh(path) {
  const response = await fetch(new URL(path, import.meta.url), { cache: "reload" });
  await response.blob(); // it is cached once it has been read
}

await waitForOtherTabs();
await Promise.allSettled(LISTS.map(refresh));

// This writes the configuration into the page and requests the application, which reads it later.
await import("./config-utils.js");
const element = document.getElementById("jupyter-config-data");
const config = JSON.parse(element.textContent);
const locale = { en: "en", ko: "ko_KR" }[language];
config.settingsOverrides["@jupyterlab/translation-extension:plugin"] = { locale };
const kernel = config.litePluginSettings["@jupyterlite/pyodide-kernel-extension:kernel"];
kernel.loadPyodideOptions.env = { MIXLIB_LANG: language };
element.textContent = JSON.stringify(config);
