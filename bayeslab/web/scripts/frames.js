// Reads what core/frames.py has packed.

// What the server says of a stage, and a promise of any frames for a drag, each with its position.
export function readMessage(bytes) {
  const end = bytes.indexOf("\n".charCodeAt(0));
  const data = JSON.parse(new TextDecoder().decode(bytes.subarray(0, end)));
  return [data, end + 1 < bytes.length ? unpacked(bytes.subarray(end + 1)) : null];
}

async function unpacked(bytes) {
  const stream = new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"));
  const { pool, frames } = await new Response(stream).json();
  return frames.map(([at, parts]) => [at, parts.map((part) => part.map((i) => pool[i]))]);
}

function exactNumbers({ dtype, bdata }) {
  const text = atob(bdata);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new (dtype === "f4" ? Float32Array : Float64Array)(bytes.buffer);
}

function roundedNumbers(packed) {
  const [power, ...secondDifferences] = packed;
  const unit = 2 ** power;
  let [step, place] = [0, 0];
  return new Float64Array(secondDifferences).map((change) => (place += step += change) * unit);
}

const numbers = (packed) => (Array.isArray(packed) ? roundedNumbers(packed) : exactNumbers(packed));

// A trace with its coordinates as arrays.
export const decoded = (trace) => ({ ...trace, x: numbers(trace.x), y: numbers(trace.y) });
