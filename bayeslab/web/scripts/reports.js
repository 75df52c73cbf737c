// Input for the server, in order and with none lost. The other end is ui/reports.py.

// Streamlit can cut a run short for the next one, so a receipt may never come.
const PATIENCE_MS = 500;

// By the key of their component, which they outlive.
const queues = {};

class Reports {
  // `list` holds those with no receipt yet, of which `sent` are on their way.
  constructor() {
    this.visit = null;
    this.first = 0;
    this.sent = 0;
    this.list = [];
  }

  // A report that is still waiting can be `merged` with this one, which keeps a slow link in step.
  add(report, merged = (_waiting) => null) {
    const joined = this.list.length > this.sent && merged(this.list.at(-1));
    if (joined) this.list[this.list.length - 1] = joined;
    else this.list.push(report);
    if (!this.sent) this.send();
  }

  send() {
    clearTimeout(this.retry);
    this.sent = this.list.length;
    if (!this.sent) return;
    this.post("reports", { visit: this.visit, first: this.first, list: [...this.list], at: Date.now() });
    this.retry = setTimeout(() => this.send(), PATIENCE_MS);
  }

  receive({ visit, taken }, post) {
    this.post = post;
    // A server that has restarted knows from the address what it took before, and lacks the rest.
    if (visit !== this.visit) [this.visit, this.first, this.sent] = [visit, taken, 0];
    const done = Math.max(taken - this.first, 0);
    this.list.splice(0, done);
    [this.first, this.sent] = [this.first + done, Math.max(this.sent - done, 0)];
    if (!this.sent) this.send();
  }

  // Its component has left the page. What is left goes when it is back.
  pause() {
    clearTimeout(this.retry);
    this.sent = 0;
  }
}

// Takes a component's receipt, and gives its queue.
export function reportsOf(receipt, setStateValue) {
  const reports = (queues[receipt.key] ??= new Reports());
  reports.receive(receipt, setStateValue);
  return reports;
}
