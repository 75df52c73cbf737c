// Loads modules that arrived as text, and gives a promise of the last one. `sources` maps each file
// name to its text, with every module after those that it imports.
export function loadModules(sources) {
  const urls = {};
  for (const [name, source] of Object.entries(sources)) {
    const linked = source.replace(/from "\.\/([\w.]+)"/g, (_, file) => `from "${urls[file]}"`);
    const named = `${linked}\n//# sourceURL=bayeslab/${name}`;
    urls[name] = URL.createObjectURL(new Blob([named], { type: "text/javascript" }));
  }
  // Asking for all at once saves a wait for each level of imports.
  return Promise.all(Object.values(urls).map((url) => import(url))).then((all) => all.at(-1));
}
