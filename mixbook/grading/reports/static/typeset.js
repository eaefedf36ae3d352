// Runs in V8 after MathJax's own files, with no browser. See mathjax.py.
const parts = MathJax._;
const adaptor = parts.adaptors.liteAdaptor.liteAdaptor();
const font = new parts.output.svg.fonts.tex_ts.TeXFont();
parts.handlers.html_ts.RegisterHTMLHandler(adaptor);

// Left out: the packages that make links or styles, and those that hide an error.
const PACKAGES = [
  "base", "ams", "amscd", "boldsymbol", "braket", "cancel", "cases", "centernot", "color",
  "configmacros", "empheq", "enclose", "extpfeil", "gensymb", "mathtools", "newcommand",
  "textcomp", "textmacros", "upgreek", "verb",
];
// What students bring from LaTeX packages and from editors that use KaTeX.
const MACROS = {
  argmax: "\\operatorname*{arg\\,max}",
  argmin: "\\operatorname*{arg\\,min}",
  bm: ["\\boldsymbol{#1}", 1],
  mathbbm: ["\\mathbb{#1}", 1],
  mathds: ["\\mathbb{#1}", 1],
  N: "\\mathbb{N}",
  R: "\\mathbb{R}",
  Z: "\\mathbb{Z}",
  require: ["", 1],
};

// MathJax 3 ignores a line break outside a table, and prints ??? for an unknown label.
function refuseLosses({ math, data }) {
  data.root.walkTree((node) => {
    const isBreak = node.isKind("mspace") && node.attributes.get("linebreak") === "newline";
    const isUnknown = node.isKind("mtext") && node.getText().includes("???");
    if (isBreak || (isUnknown && math.math.includes("ref"))) throw new Error("not as typed");
  });
}

// Returns an SVG or null for each [tex, isDisplayed], and the outlines of the glyphs in them.
// Macros and labels last for one call. Once `room` characters are written, the rest are null.
function typeset(formulas, room) {
  const input = new parts.input.tex_ts.TeX({
    packages: PACKAGES,
    macros: MACROS,
    maxBuffer: 20000,
    maxMacros: 1000,
    formatError(_, error) {
      throw error;
    },
  });
  input.postFilters.add(refuseLosses);
  const output = new parts.output.svg_ts.SVG({ font, fontCache: "global" });
  const page = parts.mathjax.mathjax.document("", { InputJax: input, OutputJax: output });
  const drawings = formulas.map(([tex, display]) => {
    if (room < 0) return null;
    try {
      const svg = adaptor.firstChild(page.convert(tex, { display }));
      // On a narrow screen a wide formula shrinks this far, and then scrolls.
      const width = adaptor.getAttribute(svg, "width");
      if (width.endsWith("ex")) adaptor.setStyle(svg, "min-width", `calc(${width} * 0.7)`);
      const drawing = adaptor.outerHTML(svg);
      room -= drawing.length;
      return room < 0 ? null : drawing;
    } catch {
      return null;
    }
  });
  return [drawings, adaptor.outerHTML(output.fontCache.getCache())];
}
