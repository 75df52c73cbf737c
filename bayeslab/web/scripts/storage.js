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

// `held` is from `for_browser` in ui/room_key.py.
export function keepRoomKey(held, offer) {
  const kept = recalled("room");
  if (held?.[1]) keep("room", held[0]);
  else if (held && held[0] === kept) keep("room", null);
  else if (!held && kept) offer(kept);
}
