// For `deno check`: the only globals that the scripts share.
interface Window {
  Plotly?: any; // Set by plotly.js, once it has loaded.
  bayeslab?: any; // Set by shell.js, for part.js.
}
