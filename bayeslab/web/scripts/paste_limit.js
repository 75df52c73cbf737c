// Streamlit drops text that is too long for a box without a word. This shows Python's refusal.
export default ({ parentElement: host, data }) => {
  const alert = host.querySelector(".bl-refusal");
  const listening = new AbortController();
  const check = ({ target }) => {
    if (!target.matches("[role=dialog] textarea")) return;
    alert.innerHTML = target.value.length > data.most ? data.refusal : "";
  };
  // Before Streamlit's own listener, which puts the earlier text back.
  addEventListener("input", check, { capture: true, signal: listening.signal });
  return () => listening.abort();
};
