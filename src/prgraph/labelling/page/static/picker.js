// Choosing a tag: the likeliest ones have a digit each, and typing finds any other.

import { h, percent } from "./dom.js";
import { isInSpan } from "./spans.js";
import { status, tagOf } from "./status.js";
import { hue } from "./text.js";

const MOST_DESCRIBED = 24;

const folded = (text) => text.normalize("NFKC").toLowerCase();

/** Lower is better, and -1 is no match. */
function closeness(tag, typed) {
  const [name, query] = [folded(tag.name), folded(typed)];
  const about = folded(`${tag.description} ${tag.also}`);
  return [
    tag.name === typed,
    name === query,
    name.startsWith(query),
    name.replace(/[^\p{L}\p{N}]/gu, "").startsWith(query),
    name.includes(query),
    about.split(/[^\p{L}\p{N}]+/u).some((word) => word.startsWith(query)),
    about.includes(query),
  ].indexOf(true);
}

export class Picker {
  #ranked = new Map();
  #options = [];
  #active = -1;
  #numbered = [];

  /** `onKey` sees Enter, and the keys that are pressed while nothing is typed, and returns true for those it takes. */
  constructor(container, onPick, onKey) {
    this.onPick = onPick;
    this.list = h("ul", { id: `${container.id}-tags`, class: "options", role: "listbox", "aria-label": "Tags", tabindex: -1 });
    this.input = h("input", {
      role: "combobox",
      "aria-label": "Tag",
      "aria-controls": this.list.id,
      "aria-expanded": "true",
      "aria-autocomplete": "list",
      autocomplete: "off",
      autocapitalize: "off",
      spellcheck: "false",
      dir: "auto",
      oninput: () => this.#draw(),
      onkeydown: (event) => {
        if (event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
        if (((!this.input.value || event.key === "Enter") && onKey(event)) || this.#onKey(event)) event.preventDefault();
      },
    });
    container.append(this.input, this.list);
  }

  /**
   * Only this and the user's keys redraw the tags.
   * @param {Iterable<[number, number | null]>} ranked Tags and their probabilities, likeliest first.
   */
  show(ranked = this.#ranked, typed = "") {
    this.#ranked = new Map(ranked);
    this.input.value = typed;
    this.#draw();
  }

  get highlighted() {
    return this.#options[this.#active];
  }

  accept() {
    if (this.highlighted) this.onPick(this.highlighted);
  }

  get #likely() {
    return [...this.#ranked.keys()].map(tagOf).filter(Boolean);
  }

  // Where a tag's name starts with a digit, the digit must mean that name.
  get #hasDigitKeys() {
    return !this.input.value && !status.tags.some(({ name }) => /^\d/.test(name));
  }

  #onKey(event) {
    // A digit that has no tag beside it does nothing: as text, it would find some tag by its description.
    const isDigit = this.#hasDigitKeys && /^\d$/.test(event.key);
    const numbered = this.#numbered[event.key - 1];
    // A key that is held down must not answer a run of questions.
    if (isDigit) event.repeat || (numbered && this.onPick(numbered));
    else if (event.key === "Enter") event.repeat || this.accept();
    else if (event.key === "Escape") this.show();
    else if (event.key === "ArrowDown") this.#highlight((this.#active + 1) % this.#options.length, true);
    else if (event.key === "ArrowUp") this.#highlight((this.#active > 0 ? this.#active : this.#options.length) - 1, true);
    else return false;
    return true;
  }

  #draw() {
    const typed = this.input.value.trim();
    const likely = this.#likely;
    const all = [...likely, ...status.tags.filter((tag) => !likely.includes(tag))];
    const matches = all.map((tag) => [closeness(tag, typed), tag]).filter(([rank]) => rank >= 0);
    this.#options = typed ? matches.sort(([a], [b]) => a - b).map(([, tag]) => tag) : all;
    const rows = typed ? 5 : likely.length;
    const isDescribed = status.tags.length <= MOST_DESCRIBED && status.tags.some((tag) => tag.description);
    this.list.classList.toggle("described", isDescribed);
    this.list.style.setProperty("--tags", all.length);
    this.list.style.setProperty("--longest", Math.max(...all.map(({ name }) => name.length)));
    this.list.replaceChildren(...this.#options.map((tag, index) => this.#option(tag, index, index < rows)));
    this.input.placeholder = likely.length ? "Type to find another tag" : "No suggestion yet. Type to find a tag";
    this.input.setAttribute("aria-invalid", String(!this.#options.length));
    this.#numbered = likely;
    this.#highlight(rows && this.#options.length ? 0 : -1);
  }

  #option(tag, index, isRow) {
    const probability = isRow ? this.#ranked.get(tag.id) : null;
    return h(
      "li",
      {
        id: `${this.list.id}-${tag.id}`,
        class: [isRow ? "row" : "chip", status.spans && !isInSpan(tag) && "outside"],
        role: "option",
        title: tag.description || null,
        "--hue": hue(tag),
        onmousedown: (event) => event.preventDefault(),
        onclick: () => this.onPick(tag),
      },
      isRow && this.#hasDigitKeys && h("kbd", { "aria-hidden": "true" }, index + 1),
      h("bdi", { class: "name" }, tag.name),
      h("bdi", { class: "description" }, tag.description),
      probability != null && h("span", { class: "probability", "--share": probability }, percent(probability)),
    );
  }

  #highlight(index, scrolls = false) {
    const option = this.list.children[index];
    this.#active = option ? index : -1;
    for (const each of this.list.children) each.setAttribute("aria-selected", String(each === option));
    if (option) this.input.setAttribute("aria-activedescendant", option.id);
    else this.input.removeAttribute("aria-activedescendant");
    if (scrolls) option?.scrollIntoView({ block: "nearest" });
    else this.list.scrollTop = 0;
  }
}
