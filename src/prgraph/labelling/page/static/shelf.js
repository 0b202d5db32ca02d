// What outlasts the tab, in the browser's storage.

import { project } from "./api.js";

// A browser may forbid storage, or have no room.
function stored(use) {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

/** Items with a `key` and an `order`, each stored by itself, so that two tabs never write over each other. */
export class Shelf {
  constructor(name) {
    this.prefix = `${name}:${project}:`;
  }

  get = (key) => stored((storage) => JSON.parse(storage.getItem(this.prefix + key)));
  put = (item) => stored((storage) => storage.setItem(this.prefix + item.key, JSON.stringify(item)));
  remove = (key) => stored((storage) => storage.removeItem(this.prefix + key));

  all() {
    const entries = stored((storage) => Object.entries(storage).filter(([name]) => name.startsWith(this.prefix))) ?? [];
    return entries.map(([, text]) => JSON.parse(text)).sort((a, b) => a.order - b.order);
  }
}
