// Says so when the server does not answer, as the answer on screen may then be an old one.

import { element } from "./dom.js";

// The server starts on any message at once, so this much silence means that none gets through.
const SILENCE_MS = 1200;

// Calls `onReturn` when a lost connection is back. What was sent in the meantime did not arrive.
export function watchConnection(onReturn) {
  const notice = Object.assign(element("p", "bl-waiting", document.body), { role: "status" });
  const app = document.querySelector("[data-test-connection-state]");
  let [connected, silent, timer] = [true, false, null];
  const show = () => {
    const text = !connected || silent ? "Waiting for the server…" : "";
    if (notice.textContent === text) return;
    notice.textContent = text;
    document.documentElement.dataset.waiting = String(Boolean(text));
  };
  const heard = () => {
    clearTimeout(timer);
    [silent, timer] = [false, null];
    show();
  };

  const send = WebSocket.prototype.send;
  WebSocket.prototype.send = function (message) {
    this.addEventListener("message", heard);
    timer ??= setTimeout(() => {
      silent = true;
      show();
    }, SILENCE_MS);
    send.call(this, message);
  };

  new MutationObserver(() => {
    const was = connected;
    connected = app.getAttribute("data-test-connection-state") === "CONNECTED";
    show();
    if (connected && !was) onReturn();
  }).observe(app, { attributeFilter: ["data-test-connection-state"] });
}
