// Takes the reader to the place that an address names, and hands the place to the other edition.
// "#passage-3-2" names a passage (see passages.py), and "#passage-3-2+0.5" its middle.
// "#term-entropy" names a row of the glossary, which each edition sorts in its own way.

document.addEventListener("DOMContentLoaded", () => {
  const passages = [...document.querySelectorAll("[data-passage]")];
  const glossary = passages.filter((passage) =>
    passage.matches("section:is(#notation-glossary, :has(> #notation-glossary)) tbody tr"),
  );
  const term = (cell) => `#term-${encodeURIComponent(cell.textContent.trim())}`;
  const root = document.documentElement;
  const readingLine = () => parseFloat(getComputedStyle(root).scrollPaddingTop);

  /** The element that the fragment names, and how far into it. */
  function destination() {
    const row = glossary.find(({ cells }) => term(cells[1]) === location.hash);
    if (row) return { target: row, depth: 0 };
    const [, section, count, depth] =
      location.hash.match(/^#passage-(\d+)-(\d+)(\+[\d.]+)?$/) ?? [];
    if (!section) return { target: document.querySelector(":target"), depth: 0 };
    // A twin may have fewer paragraphs; then the nearest earlier one serves.
    const target = passages.findLast((passage) => {
      const [s, c] = passage.dataset.passage.split("-");
      return (s - section || c - count) <= 0;
    });
    return { target, depth: Number(depth) || 0 };
  }

  function unfold(target) {
    if (!target) return;
    // The title of a closed block is in sight already.
    const start = target.matches(".admonition-title") ? target.parentElement.parentElement : target;
    for (let block = start; block; block = block.parentElement) {
      if (block.matches("details")) block.open = true;
      if (block.matches(".toggle-hidden")) block.querySelector(".toggle-button").click();
      if (block.matches(".quiz-reason")) block.parentElement.classList.add("marked");
    }
  }

  /** Mark the words that a search found in a passage. MathJax needs formulas left whole. */
  function mark(passage, words) {
    const patterns = words.map((word) => {
      const literal = word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replaceAll(" ", "\\s+");
      return (
        (/^[a-z]/i.test(word) ? "(?<![a-zA-Z])" : "") +
        literal +
        (/[a-z]$/i.test(word) ? "(?![a-z])" : "")
      );
    });
    const pattern = new RegExp(patterns.sort((a, b) => b.length - a.length).join("|"), "g");
    const walker = document.createTreeWalker(passage, NodeFilter.SHOW_TEXT);
    const texts = [];
    while (walker.nextNode()) texts.push(walker.currentNode);
    for (const text of texts) {
      if (text.parentElement.closest(".math, script, .explorable-live")) continue;
      for (const match of [...text.data.matchAll(pattern)].reverse()) {
        const range = new Range();
        range.setStart(text, match.index);
        range.setEnd(text, match.index + match[0].length);
        range.surroundContents(document.createElement("mark"));
      }
    }
    passage.classList.add("search-hit");
  }

  function go() {
    const { target, depth } = destination();
    if (!target) return;
    unfold(target);
    const box = target.getBoundingClientRect();
    scrollBy({ top: box.top + depth * box.height - readingLine(), behavior: "instant" });
    target.querySelector("mark")?.scrollIntoView({ block: "nearest", behavior: "instant" });
  }

  /** Go now, and again once formulas and fonts have moved the text, unless the reader has moved. */
  async function arrive() {
    let moved = false;
    for (const type of ["wheel", "pointerdown", "keydown"]) {
      addEventListener(type, () => (moved = true), { once: true, passive: true });
    }
    go();
    await window.MathJax?.startup?.promise;
    if (!moved) go();
    await document.fonts.ready;
    if (!moved) go();
  }

  /** The fragment that names what the reader sees at the top of the window. */
  function here() {
    if (scrollY === 0) return "";
    // The last sections of a page cannot reach the top, so there a followed link says more.
    const followed = destination().target?.getBoundingClientRect().top;
    const atEnd = scrollY + innerHeight >= root.scrollHeight - 2;
    const line = atEnd && followed > readingLine() ? followed : readingLine();
    const passage =
      passages.find(
        (each) =>
          each.checkVisibility({ visibilityProperty: true }) &&
          each.getBoundingClientRect().bottom > line + 4,
      ) ?? passages.at(-1);
    if (!passage) return "";
    if (glossary.includes(passage)) return term(passage.cells[0]);
    const box = passage.getBoundingClientRect();
    const depth = box.top < line - 4 ? `+${((line - box.top) / box.height).toFixed(2)}` : "";
    return `#passage-${passage.dataset.passage}${depth}`;
  }

  for (const link of document.querySelectorAll(".language-switch")) {
    const update = () => {
      const query = document.querySelector(".bd-search-container input")?.value;
      link.search = query ? new URLSearchParams({ q: query }) : "";
      link.hash = here();
    };
    // Not on a click alone: the link may be copied, or opened in a new tab.
    for (const type of ["pointerdown", "focus", "click"]) link.addEventListener(type, update);
  }

  const words = new URLSearchParams(location.search).getAll("mark").filter(Boolean);
  const { target } = destination();
  if (target?.dataset.passage && words.length) mark(target, words);
  // After Back or a reload, the browser returns to where the reader was.
  if (performance.getEntriesByType("navigation")[0].type === "navigate") arrive();
  else unfold(target);
  addEventListener("hashchange", () => unfold(destination().target));
});
