// Keeps the address bar at the query that Python wrote for the page that the bar names.
//
// Streamlit would add a history entry for each query, and put it on whichever path is there when
// it comes: in a change of page, that is the page being left.

// Safari allows 100 changes of address in 10 seconds.
const PAUSE_MS = 150;

const [push, replace] = [history.pushState, history.replaceState].map((write) => write.bind(history));
let pages = [];
let wanted = { since: 0 };
let pausing = null;

function write() {
  const named = location.pathname.split("/").findLast(Boolean);
  if (wanted.page !== (pages.includes(named) ? named : pages[0])) return false;
  const url = new URL(location.href);
  const embedding = [...url.searchParams].filter(([name]) => name.startsWith("embed"));
  url.search = wanted.query;
  for (const [name, value] of embedding) url.searchParams.append(name, value);
  if (url.href === location.href) return false;
  replace(history.state, "", url);
  return true;
}

function writeSoon() {
  if (pausing || !write()) return;
  pausing = setTimeout(() => {
    pausing = null;
    writeSoon();
  }, PAUSE_MS);
}

// `address` is from `write` in ui/address.py.
export function showAddress(address) {
  if (address.since >= wanted.since) wanted = address;
  writeSoon();
}

// `addresses` are those of all pages, the home page first.
export function takeOverHistory(addresses) {
  pages = addresses;
  const changingPage = (change) => (state, title, url) => {
    const next = new URL(url, location.href);
    if (next.pathname === location.pathname) return;
    write();
    change(state, title, next.pathname);
    write();
  };
  [history.pushState, history.replaceState] = [push, replace].map(changingPage);
}
