// The entry point of the page `join`, in place of shell.js. The other end is ui/room/phone.py.

import { FORMS } from "./answers.js";
import { watchConnection } from "./connection.js";
import { button, element } from "./dom.js";
import { keep, recalled } from "./storage.js";
import { themeAt } from "./theme.js";

// Long enough that a whole class repeating itself does not add to a busy server's load.
const PATIENCE_MS = 4000;
// Taps that come closer together than this are sent as one answer.
const GATHER_MS = 600;

class Phone {
  constructor(host) {
    this.root = element("div", "bl-phone", host);
    this.heading = element("div", "bl-title", this.root);
    this.body = element("div", "bl-body", this.root);
    this.status = Object.assign(element("p", "bl-status", this.root), { role: "status" });
    this.footer = element("p", "bl-footer", this.root);
    // The answer that the server has yet to confirm, with its round.
    this.unsent = null;
    this.screen = "";
    watchConnection(() => this.say());
    document.addEventListener("visibilitychange", () => document.hidden || this.say());
  }

  say() {
    clearTimeout(this.retry);
    clearTimeout(this.gathering);
    this.gathering = null;
    this.said = { id: String(Math.random()), key: recalled("phone"), code: this.code, ...this.unsent };
    this.post("said", this.said);
    this.retry = setTimeout(() => this.say(), PATIENCE_MS);
  }

  enter(code) {
    [this.code, this.unsent, this.quiet] = [code, null, false];
    if (!code) keep("code", null);
    this.say();
  }

  // `soon` lets further taps join it.
  send(answer, soon = false) {
    this.unsent = { round: this.data.round, answer };
    this.draft = "";
    if (soon) this.gathering ??= setTimeout(() => this.say(), GATHER_MS);
    else this.say();
    this.showStatus();
  }

  update({ data, setStateValue }) {
    this.post = setStateValue;
    this.root.style.colorScheme = themeAt(this.root).dark ? "dark" : "light";
    if (!recalled("phone")) keep("phone", data.key);
    if (this.code === undefined) {
      this.code = data.linked || recalled("code") || "";
      // Yesterday's room has closed, which is no news to someone who has just come.
      this.quiet = !data.linked;
    }
    // A server that has just started has heard nothing, and must first be told who this is.
    if (data.heard === null && this.code) return this.say();
    if (data.heard === this.said?.id) {
      clearTimeout(this.retry);
      if (this.unsent?.answer === this.said.answer) this.unsent = null;
      if (data.code) [this.code, this.quiet] = [data.code, false];
      keep("code", data.code || null);
    }
    this.data = data;
    this.show();
  }

  show() {
    const { state, code, round, title, question, note, result, own } = this.data;
    const screen = JSON.stringify([state === "closed" ? "open" : state, code, round, title, question, note, result]);
    if (screen !== this.screen) {
      [this.screen, this.draft, this.form] = [screen, "", null];
      for (const part of [this.heading, this.body, this.footer]) part.replaceChildren();
      element("h1", "", this.heading, title ?? (code ? "You are in" : "Join a room"));
      if (question) element("p", "bl-question", this.heading, question);
      if (note) this.heading.insertAdjacentHTML("beforeend", note);
      if (state === "outside") this.askForCode();
      else if (state === "over") element("p", "bl-prompt", this.body, "The next question will appear here.");
      else if (state === "revealed") element("div", "bl-result", this.body).innerHTML = result;
      else this.ask(own);
      if (code) element("span", "", this.footer, `Room ${code.match(/.../g).join(" ")}`);
      if (code) button(this.footer, "Leave", () => this.enter(""));
    }
    if (this.form) this.form.disabled = state !== "open";
    this.root.dataset.state = state;
    this.showStatus();
  }

  askForCode() {
    const form = element("form", "", this.body);
    const label = element("label", "bl-prompt", form, "Type the code on the screen");
    const box = element("input", "bl-code", label);
    Object.assign(box, { autocomplete: "off", autocapitalize: "characters", spellcheck: false, maxLength: 20, required: true });
    box.value = this.quiet ? "" : this.code;
    element("button", "bl-send", form, "Join");
    form.onsubmit = (event) => {
      event.preventDefault();
      this.enter(box.value);
    };
  }

  ask(own) {
    const { activity, prompt, given, form } = this.data;
    element("div", "bl-givens", this.body).innerHTML = given;
    this.form = element("fieldset", "", this.body);
    element("legend", "bl-prompt", this.form, prompt);
    FORMS[activity](this.form, form, own, {
      send: (answer, soon) => this.send(answer, soon),
      changed: (problem = "") => {
        this.draft = problem || "Not sent yet.";
        this.showStatus();
      },
    });
  }

  showStatus() {
    const { state, problem, own, form } = this.data;
    const [kind, text] = [
      ["", state === "open" && this.draft],
      ["", this.unsent && "Sending…"],
      ["problem", !this.quiet && problem],
      ["done", state === "closed" && (own ? "The answers are closed, and yours is in." : "The answers are closed.")],
      ["done", own && `Your answer is in.${form?.flips ? "" : " You can still change it."}`],
    ].find(([, text]) => text) ?? ["", ""];
    this.status.dataset.kind = kind;
    if (this.status.textContent !== text) this.status.textContent = text;
  }
}

let phone = null;

// For part.js. Streamlit may mount the component anew, and then the screen moves into it.
window.bayeslab = {
  update(component) {
    phone ??= new Phone(component.parentElement);
    if (!component.parentElement.contains(phone.root)) component.parentElement.append(phone.root);
    phone.update(component);
  },
  remove() {},
};
dispatchEvent(new Event("bayeslab"));
