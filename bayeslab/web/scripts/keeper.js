// Keeps the lesson in the making in the browser's storage, and tells the server of a newer one
// there: after a reload, or from another tab. The other end is ui/my_lesson/draft.py.

const NAME = "bayeslab-lesson";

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
    const { data: { edition, text, known }, setStateValue } = this.component;
    let kept = { edition: 0 };
    try {
      kept = JSON.parse(localStorage.getItem(NAME)) ?? kept;
      if (edition > kept.edition) localStorage.setItem(NAME, JSON.stringify({ edition, text }));
    } catch {
      // A browser may refuse storage. The lesson then lasts as long as the visit.
    }
    if (kept.edition > edition || !known) setStateValue("kept", { ...kept, at: Date.now() });
  }

  remove() {
    removeEventListener("storage", this.onStorage);
  }
}
