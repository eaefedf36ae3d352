// Lines of text under the menus: a standing hint, and news with something to press.

import { Widget } from "./jupyter.js";
import { language, words } from "./words.js";

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const link = (text, href) => element("a", { href, target: "_blank" }, text);
export const button = (text, onclick) => element("button", { onclick }, text);

export class Banner {
  #lines = element("div", { className: "mixbook-banner", lang: language });
  #news = new Map();

  // `panel` is a Lumino box panel, which sizes a child by its least height.
  constructor(panel) {
    const widget = new Widget();
    widget.node.append(this.#lines);
    panel.addWidget(widget);
    new ResizeObserver(() => {
      widget.node.style.minHeight = `${this.#lines.offsetHeight}px`;
      panel.fit();
    }).observe(this.#lines);
  }

  hint(text) {
    this.#lines.append(element("p", {}, text));
  }

  // A line takes the place of the last one on its topic.
  say(topic, ...parts) {
    this.drop(topic);
    const close = button(words.dismiss, () => this.drop(topic));
    this.#news.set(topic, element("p", { role: "alert" }, ...parts, close));
    this.#lines.append(this.#news.get(topic));
  }

  drop(topic) {
    this.#news.get(topic)?.remove();
  }
}
