// Keeps the lesson in the making in the browser's storage, and tells the server of a newer one
// there: after a reload, or from another tab. The other end is ui/my_lesson/draft.py.

import { keep, recalled } from "./storage.js";

export class Keeper {
  constructor() {
    this.onStorage = () => this.compare();
    addEventListener("storage", this.onStorage);
  }

  update(component) {
    this.component = component;
    this.compare();
  }

  compare() {
    const { data: { edition, texts, known }, setStateValue } = this.component;
    const kept = JSON.parse(recalled("lesson")) ?? { edition: 0 };
    if (edition > kept.edition) keep("lesson", JSON.stringify({ edition, texts }));
    if (kept.edition > edition || !known) setStateValue("kept", { ...kept, at: Date.now() });
  }

  remove() {
    removeEventListener("storage", this.onStorage);
  }
}
