// Prepares the joined pages for printing, and afterwards draws what depends on where they fell.

// Paper needs neither the menu nor the hidden copy for screen readers, and both are slow.
window.MathJax = {
  options: {
    processHtmlClass: "math",
    ignoreHtmlClass: "bd-article",
    enableMenu: false,
    renderActions: { assistiveMml: [], addMenu: [] },
  },
  chtml: { matchFontHeight: false, scale: 1.02 },
};

const TEXT_HEIGHT = (251 / 25.4) * 96; // of a sheet in paper.css, in pixels

const all = (selector) => [...document.querySelectorAll(selector)];
const targetOf = (link) => document.getElementById(decodeURIComponent(link.hash.slice(1)));
const topOf = (element) => element.getBoundingClientRect().top;

async function prepare() {
  await MathJax.startup.promise;
  document.querySelector("main").hidden = false; // MathJax would have laid it out again and again
  await Promise.all([...document.images].map((image) => image.decode()));
  document.body.getBoundingClientRect(); // fonts are asked for at layout
  await document.fonts.ready;
  // Everything is measured before anything changes, so that the book is laid out only once.
  const changes = [...shrinkWhatIsWide(), ...fitPageReferences()];
  for (const change of changes) change();
}

function* shrinkWhatIsWide() {
  for (const each of all("div.math mjx-container, table")) {
    const room = each.matches("table") ? each.parentElement.clientWidth : each.clientWidth;
    const share = room / each.scrollWidth;
    const content = each.querySelector(":scope > mjx-math") ?? each;
    if (share < 1) yield () => (content.style.zoom = share * 0.99);
  }
}

// Drops the gap for a page number where the target is near, and narrows it where it is early.
function* fitPageReferences() {
  for (const gap of all("main .page-number")) {
    const target = targetOf(gap);
    const near = Math.abs(topOf(target) - topOf(gap)) < TEXT_HEIGHT;
    // Sheets are seldom full. A guess that is too high costs only a wider space.
    const guess = Math.ceil((1.2 * topOf(target)) / TEXT_HEIGHT) + 3;
    if (near && target.closest("article") === gap.closest("article")) yield () => gap.remove();
    else yield () => (gap.dataset.room = gap.dataset.room.replace("000", guess));
  }
  // From here on, the address tells a gap from the other links of the PDF.
  for (const gap of all(".page-number")) yield () => (gap.href = `page-of:${gap.hash.slice(1)}`);
}

// Replaces the book by empty sheets that bear only running heads and page numbers.
async function showOverlay(sheets) {
  const make = (kind, ...children) => {
    const element = Object.assign(document.createElement("div"), { className: kind });
    element.append(...children);
    return element;
  };
  const title = (anchor) => make("", ...document.getElementById(anchor).cloneNode(true).childNodes);
  const number = ({ text, in_contents, ...box }) => {
    const element = make(in_contents ? "number" : "number in-text", text);
    for (const [side, points] of Object.entries(box)) element.style[side] = `${points}pt`;
    return element;
  };
  const drawn = sheets.map(({ head, numbers }) =>
    make("sheet", make("running-head", ...head.map(title)), ...numbers.map(number)),
  );
  document.body.replaceChildren(...drawn);
  for (const link of all("a")) link.removeAttribute("href");
  document.body.getBoundingClientRect();
  await document.fonts.ready;
}
