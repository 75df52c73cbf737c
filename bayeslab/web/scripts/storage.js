// What the browser keeps through a reload. Where it may not, the value lasts as long as the page.

const inMemory = {};

export function recalled(name) {
  try {
    return localStorage.getItem(`bayeslab-${name}`);
  } catch {
    return inMemory[name] ?? null;
  }
}

// With null, forget it.
export function keep(name, value) {
  inMemory[name] = value;
  try {
    if (value === null) localStorage.removeItem(`bayeslab-${name}`);
    else localStorage.setItem(`bayeslab-${name}`, value);
  } catch {
    // It is in memory.
  }
}

let [stored, compared] = ["", ""];

// `held` is from `for_browser` in ui/room_key.py. Another tab may have opened a room since.
export function keepRoomKey(held, offer) {
  const [key, status] = held ?? [];
  if (status === "opened" && key !== stored) keep("room", stored = key);
  if (status === "gone" && key === recalled("room")) keep("room", null);
  const [kept, before] = [recalled("room"), compared];
  compared = `${kept} ${key}`;
  if (kept && kept !== key && compared !== before) offer(kept);
}
