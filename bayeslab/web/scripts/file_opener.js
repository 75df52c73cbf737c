// Sends the text of a small file that the user picks, such as a lesson.
// Streamlit's own uploads all go to "Your data", which accounts for their memory.

import { button, element } from "./dom.js";

export class FileOpener {
  constructor(host) {
    const row = element("div", "bl-buttons", host);
    const input = Object.assign(element("input", "", row), { type: "file", hidden: true });
    this.button = button(row, "", () => input.click());
    input.onchange = () => {
      const reader = new FileReader();
      reader.onload = () => this.send("file", { url: reader.result, at: Date.now() });
      // One byte too many is enough for the server to refuse it.
      reader.readAsDataURL(input.files[0].slice(0, this.most + 1));
      input.value = "";
    };
  }

  update({ data, setTriggerValue }) {
    this.button.textContent = data.label;
    this.most = data.most;
    this.send = setTriggerValue;
  }

  remove() {}
}
