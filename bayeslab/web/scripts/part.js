// Streamlit sends a component's script with every update, so this only calls shell.js.
export default (component) => {
  const update = () => window.bayeslab.update(component);
  if (window.bayeslab) update();
  else addEventListener("bayeslab", update, { once: true });
  return () => window.bayeslab?.remove(component);
};
