// Shows the frame that Python computed for where the sliders stand now.
//
// A frame is filed under the position of every slider, and all frames are dropped when any other
// setting changes. So a frame cannot come from stale settings.

const SETTLE_MS = 160;
const RETRY_MS = 2500;
const MOST_FRAMES = 600;

class Stage {
  constructor(host) {
    this.root = element("div", "bl-stage", host);
    this.above = element("div", "bl-above", this.root);
    this.gallery = element("div", "bl-charts", this.root);
    this.below = element("div", "bl-below", this.root);
    this.spoken = element("p", "bl-spoken", this.root);
    this.spoken.role = "status";
    this.charts = [];
    this.frames = new Map();
    this.sight = new IntersectionObserver((entries) => {
      this.inSight = entries.at(-1).isIntersecting;
      this.show();
    }, { rootMargin: "0px 0px -80px" });
    this.sight.observe(this.root);
  }

  receive(data, ask) {
    this.ask = ask;
    if (data.context !== this.data?.context || this.frames.size > MOST_FRAMES) this.frames.clear();
    const fresh = data.context !== this.data?.context;
    this.data = data;
    for (const [at, parts] of data.frames) {
      this.frames.set(at.join(), parts.map((part) => part.map((i) => data.pool[i])));
    }
    this.root.dataset.name = data.name;
    this.look = lookOf(this.root);
    if (fresh || data.answered === this.pending?.id) {
      this.pending = null;
      this.notBefore = performance.now() + data.pause;
    }
    this.show();
    this.fetch();
  }

  // Where the sliders stand on screen, which in mid-drag is ahead of the server.
  position() {
    return this.data.sliders.map(({ key, steps }, i) => {
      const input = sliderInput(key);
      return input && Number(input.max) === steps - 1 ? Number(input.value) : this.data.at[i];
    });
  }

  // The frame for this position. Until it has come, the nearest along the slider in hand.
  frameFor(at) {
    const exact = this.frames.get(at.join());
    if (exact) return [exact, true];
    const i = this.data.sliders.findIndex(({ key }) => key === hand.slider);
    for (let away = 1; i >= 0 && away < this.data.sliders[i].steps; away++) {
      for (const step of [at[i] - away, at[i] + away]) {
        const frame = this.frames.get(at.with(i, step).join());
        if (frame) return [frame, false];
      }
    }
    return [this.frames.get(this.data.at.join()), false];
  }

  show(quick = true) {
    if (!this.data) return;
    clearTimeout(this.settling);
    const held = hand.dragging;
    if (quick && !held) this.settling = setTimeout(() => this.show(false), SETTLE_MS);
    if (quick) this.root.dataset.settled = false;
    // What is out of sight, or mostly, waits for the settled draw.
    if (quick && !this.inSight && (this.inSight === false || this.data.name !== "main")) return;

    const [[[above, below], ...charts], exact] = this.frameFor(this.position());
    // The words may grow during a drag but not shrink, so that the page does not jitter.
    if (held) this.above.style.minHeight ||= `${this.above.offsetHeight}px`;
    else this.above.style.minHeight = "";
    for (const [place, html] of [[this.above, above], [this.below, below]]) {
      const coloured = this.look.recolour(html);
      if (place.html !== coloured) place.innerHTML = place.html = coloured;
    }
    // A message about impossible input leaves the charts' room in place, for the same reason.
    const keep = !charts.length && this.above.firstChild.className === "bl-alert";
    this.gallery.style.visibility = keep ? "hidden" : "";
    while (!keep && this.charts.length > charts.length) this.charts.pop().remove();
    charts.forEach((pieces, i) => {
      this.charts[i] ??= new ChartView(this.gallery, () => this.show());
      this.charts[i].draw(pieces, this.look, { quick, held });
    });
    if (quick) return;
    this.root.dataset.settled = exact && (keep || this.charts.every((chart) => chart.drawn));
    const answer = this.above.firstChild.textContent;
    if (this.spoken.textContent !== answer) this.spoken.textContent = answer;
    if (window.Plotly && !this.prefetched && this.inSight) {
      // The first slider is the likeliest to be touched, and a finger gives no warning.
      this.prefetched = true;
      hand.slider ??= this.data.sliders[0]?.key;
      this.fetch();
    }
  }

  // Asks for the frames still missing along the slider in hand. They come in instalments.
  fetch() {
    clearTimeout(this.retry);
    const slider = this.data?.sliders.findIndex(({ key }) => key === hand.slider) ?? -1;
    if (slider < 0 || !this.inSight || !this.root.isConnected) return;
    const at = this.position();
    const steps = [...Array(this.data.sliders[slider].steps).keys()];
    const missing = steps.filter((step) => !this.frames.has(at.with(slider, step).join()));
    this.root.dataset.missing = missing.length;
    if (!missing.length) return;
    // A run can be cut short by the next one, so a request may never be answered.
    const wait = (this.pending ? this.pending.sent + RETRY_MS : this.notBefore) - performance.now();
    this.retry = setTimeout(() => this.fetch(), wait > 0 ? wait : RETRY_MS);
    if (wait > 0) return;
    this.pending = { id: Math.random(), sent: performance.now() };
    this.ask({ id: this.pending.id, context: this.data.context, slider, at, missing });
  }

  remove() {
    clearTimeout(this.settling);
    clearTimeout(this.retry);
    this.sight.disconnect();
    for (const chart of this.charts) chart.remove();
    this.root.remove();
    this.data = null;
  }
}
