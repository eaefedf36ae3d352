// Saves each box when it is left, and keeps the marker here while anything is unsaved.
const header = document.querySelector("header");
const replaced = document.getElementById("whole-replaced");
const NO_ANSWER =
  `The server does not answer. If it has stopped, run mixbook mark again with --port ` +
  `${header.dataset.port} and open its address in another tab.`;

// Saves take turns, so that an earlier one cannot arrive after a later one.
let queue = Promise.resolve();
// When a save first found the work replaced. The click that caused it must not leave the page.
let replacedAt = 0;

async function put(address, body) {
  try {
    const response = await fetch(address, {
      method: "PUT",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(30000), // the server waits 20 s for a locked gradebook
    });
    return { ...(await response.json()), isSaved: response.ok };
  } catch {
    return { message: NO_ANSWER, isSaved: false };
  }
}

// Something that is saved. A subclass gives `isChanged`, `send` and `discard`.
class Saved {
  failure = null;

  get isUnsaved() {
    return this.isChanged || this.failure !== null;
  }

  // `always` sends it unchanged too, which confirms a mark.
  save(always = false) {
    queue = queue.then(() => (always || this.isUnsaved) && this.send());
  }

  fail(message, actions = { "Try again": () => this.save(), Discard: () => this.discard() }) {
    this.forgetFailure();
    this.failure = document.createElement("p");
    this.failure.className = "failure";
    this.failure.textContent = `Not saved: ${this.name}. ${message}`;
    for (const [textContent, onclick] of Object.entries(actions)) {
      const button = Object.assign(document.createElement("button"), { textContent, onclick });
      // Leaving a box would save again, and replace this button in the middle of the click.
      button.onmousedown = (event) => event.preventDefault();
      this.failure.append(button);
    }
    document.getElementById("whole-failures").append(this.failure);
  }

  forgetFailure() {
    this.failure?.remove();
    this.failure = null;
  }

  succeed(reply) {
    this.forgetFailure();
    document.getElementById("whole-summary").innerHTML = reply.summary;
    document.getElementById("whole-notes").innerHTML = reply.notes;
    const { message, address, link } = reply.replaced;
    if (message && replaced.hidden) replacedAt = Date.now();
    replaced.hidden = !message;
    if (message) {
      replaced.firstElementChild.textContent = `${message} Your entry was saved with this work.`;
      Object.assign(replaced.lastElementChild, { href: address, textContent: link });
    }
  }
}

// The score, extra credit and comment of one task or written answer.
class Part extends Saved {
  constructor(element) {
    super();
    this.element = element;
    this.name = element.dataset.name;
    this.boxes = [...element.querySelectorAll("input, textarea")];
    // The default is what the server sent, even if the marker was typing before this script ran.
    this.seen = Object.fromEntries(this.boxes.map((box) => [box.name, box.defaultValue]));
    element.addEventListener("input", () => this.say("Not saved yet"));
    element.addEventListener("focusout", () => this.isChanged && this.save());
    element.addEventListener("keydown", ({ key, target }) => {
      if (key === "Enter" && target.matches("input")) this.save();
    });
    element.addEventListener("click", ({ target }) => {
      if (!target.matches("button")) return;
      if ("score" in target.dataset) this.boxes[0].value = target.dataset.score;
      this.save(true);
    });
  }

  get typed() {
    return Object.fromEntries(this.boxes.map((box) => [box.name, box.value]));
  }

  get isChanged() {
    return this.boxes.some((box) => box.value !== this.seen[box.name]);
  }

  say(text) {
    this.element.querySelector(".state").textContent = text;
  }

  // Takes over what is stored, except in boxes that now differ from `before`.
  adopt(stored, before) {
    this.seen = stored;
    for (const box of this.boxes) {
      const isUntouched = box.value === before[box.name];
      if (isUntouched && box.value !== stored[box.name]) box.value = stored[box.name];
    }
  }

  discard(stored = this.seen) {
    this.adopt(stored, this.typed);
    this.boxes.forEach((box) => box.removeAttribute("aria-invalid"));
    this.forgetFailure();
    this.say("");
  }

  async send() {
    const typed = this.typed;
    this.say("Saving…");
    const reply = await put(this.element.dataset.address, { seen: this.seen, typed });
    for (const box of this.boxes) box.ariaInvalid = box.name === reply.box ? "true" : null;
    if (reply.isSaved) {
      this.adopt(reply.stored, typed);
      this.element.querySelector(".preview").innerHTML = reply.preview;
      this.element.querySelector(".stale")?.remove();
      this.succeed(reply);
    } else if (reply.stored) {
      this.showConflict(reply);
    } else {
      this.fail(reply.message);
    }
    this.say(this.isUnsaved ? "Not saved" : "Saved");
  }

  showConflict({ message, stored, preview }) {
    const outOf = (box, text) => (box === "score" && text ? ` / ${this.element.dataset.points}` : "");
    const theirs = Object.entries(stored)
      .filter(([box, text]) => text !== this.seen[box])
      .map(([box, text]) => `Its ${box.replace("_", " ")}: “${text}”${outOf(box, text)}`);
    this.fail([message, ...theirs].join(" "), {
      "Keep mine": () => {
        this.adopt(stored, this.seen);
        this.save();
      },
      "Use theirs": () => {
        this.element.querySelector(".preview").innerHTML = preview;
        this.discard(stored);
      },
    });
  }
}

class Flag extends Saved {
  name = "the flag";

  constructor(box) {
    super();
    this.box = box;
    this.seen = box.defaultChecked;
    box.addEventListener("change", () => this.save());
  }

  get isChanged() {
    return this.box.checked !== this.seen;
  }

  discard() {
    this.box.checked = this.seen;
    this.forgetFailure();
  }

  async send() {
    const isFlagged = this.box.checked;
    const reply = await put(this.box.dataset.address, isFlagged);
    if (!reply.isSaved) return this.fail(reply.message);
    this.seen = isFlagged;
    this.succeed(reply);
  }
}

const everything = [
  ...[...document.querySelectorAll(".boxes")].map((element) => new Part(element)),
  new Flag(document.getElementById("whole-flag")),
];
const isAnythingUnsaved = () => everything.some((each) => each.isUnsaved);

async function leave(address) {
  everything.forEach((each) => each.save());
  await queue;
  const hasJustHeard = Date.now() - replacedAt < 1500;
  if (isAnythingUnsaved() || hasJustHeard) header.animate({ opacity: [0.3, 1] }, 400);
  else location.assign(address);
}

for (const link of header.querySelectorAll("nav a")) {
  link.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return; // to another tab
    event.preventDefault();
    leave(link.href);
  });
}
addEventListener("keydown", (event) => {
  const link = [...header.querySelectorAll("[data-key]")].find((a) => a.dataset.key === event.key);
  if (link && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    if (!event.repeat) leave(link.href);
  }
});
addEventListener("beforeunload", (event) => {
  if (isAnythingUnsaved()) event.preventDefault();
});

const measureHeader = () =>
  document.documentElement.style.setProperty("--header", `${header.offsetHeight}px`);
measureHeader();
new ResizeObserver(measureHeader).observe(header);

const start = document.querySelector("[data-start]");
if (start) {
  // The notes above the first section are to be read too.
  const section = start.closest("section");
  if (section !== document.querySelector("section")) section.scrollIntoView();
  start.focus();
  start.select();
}
