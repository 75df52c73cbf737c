// Streamlit's Copy buttons call navigator.clipboard, which a page has only on HTTPS or localhost.
// A classroom's address is neither, and there the browser's older command does the same job.

function writeText(text) {
  const fill = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", fill, true);
  // Safari runs the command only while something is selected.
  getSelection().selectAllChildren(document.body);
  const copied = document.execCommand("copy");
  getSelection().removeAllRanges();
  document.removeEventListener("copy", fill, true);
  return copied ? Promise.resolve() : Promise.reject(new Error("The browser refused to copy."));
}

async function copyProgram({ target }) {
  if (!target.matches?.(".bl-code button")) return;
  await navigator.clipboard.writeText(target.nextElementSibling.textContent);
  target.textContent = "Copied";
}

export function provideClipboard() {
  document.addEventListener("click", copyProgram);
  if (!navigator.clipboard) Object.defineProperty(navigator, "clipboard", { value: { writeText } });
}
