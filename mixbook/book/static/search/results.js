// The search page: runs the query in its address, and lists the hits with their excerpts.

(() => {
  const language = document.documentElement.lang;
  const EXCERPT = language === "ko" ? 130 : 220; // characters
  const LONGEST_QUERY = 200;

  function element(name, properties, ...children) {
    const made = Object.assign(document.createElement(name), properties);
    made.append(...children);
    return made;
  }

  /** A stretch of a text, with the matches in it marked. */
  function marked(text, matches, from = 0, to = text.length) {
    const parts = [];
    for (const { start, end } of matches) {
      if (start < from || end > to) continue;
      parts.push(text.slice(from, start), element("mark", {}, text.slice(start, end)));
      from = end;
    }
    return [...parts, text.slice(from, to)];
  }

  /** The words to show for a hit. A heading or an equation borrows the prose beside it. */
  function surroundings({ section: { passages }, passage }) {
    const isProse = ({ kind }) => kind === "prose" || kind === "aside";
    const at = passages.indexOf(passage);
    if (passage.kind === "heading") return passages.find(isProse)?.text ?? "";
    if (passage.kind === "signature")
      return `${passage.text} ${passages.slice(at).find(isProse)?.text ?? ""}`;
    if (passage.kind !== "equation") return passage.text;
    const [before, after] = [passages.slice(0, at).findLast(isProse), passages[at + 1]];
    const lead = before?.text.split(/(?<=[.?] )/).at(-1) ?? "";
    return `${lead} ${passage.text} ${after && isProse(after) ? after.text : ""}`.trim();
  }

  function excerpt(hit, locate) {
    const text = surroundings(hit);
    const matches = locate(text);
    const opens = ["heading", "signature"].includes(hit.passage.kind) || hit.cited;
    const first = (!opens && matches[0]) || { start: 0, end: 0 };
    const from = text.lastIndexOf(" ", Math.max(0, first.start - EXCERPT / 3)) + 1;
    const to = `${text} `.indexOf(" ", Math.min(text.length, Math.max(from + EXCERPT, first.end)));
    const words = [
      from ? "… " : "",
      ...marked(text, matches, from, to),
      to < text.length ? " …" : "",
    ];
    return element(
      "p",
      { className: hit.passage.kind === "code" ? "context code" : "context" },
      ...words,
    );
  }

  function item(hit, { terms, phrase }) {
    const { section, passage } = hit;
    const locate = (text) => {
      const whole = phrase ? Edition.matches([{ pattern: phrase }], { text }) : [];
      return whole.length ? whole : Edition.matches(terms.flat(), { text });
    };
    // The page marks these very words, and so needs none of the search's code.
    const words = new Set(locate(passage.text).map((m) => passage.text.slice(m.start, m.end)));
    const marks = new URLSearchParams([...words].map((word) => ["mark", word]));
    const href = `${section.page}.html?${marks}#passage-${passage.place}`;
    const title = [...new Set([section.top, section.heading])].map(({ text }) => text).join(" › ");
    const link = element("a", { href }, ...marked(title, locate(title)));
    return element("li", {}, link, excerpt(hit, locate));
  }

  const field = document.querySelector(".bd-search-container input");
  const summary = document.querySelector(".search-summary");
  field.value = new URLSearchParams(location.search).get("q") ?? "";
  const text = field.value.trim().slice(0, LONGEST_QUERY);
  if (!text) return field.focus();
  const book = new Book(searchIndexes, language);
  const query = book.own.reader.read(text);
  const hits = book.find(text);
  document.querySelector("ul.search").append(...hits.map((hit) => item(hit, query)));
  summary.textContent = summary.dataset[hits.length ? "some" : "none"].replace(
    "{count}",
    hits.length,
  );
})();
