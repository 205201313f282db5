// The line to the tracker, and the copy of the fight that it keeps up to date.

const PING_EVERY = 5000;
const PATIENCE = 4000;
const PATIENCE_ON_WAKING = 1200;
const LONGEST_PAUSE = 4000;
const ENDINGS = { 4001: "dropped", 4002: "new code" };
const FULL = 4003;

/** `fight` is the server's document. `standing` is "joining", "live", "stale", "full" or one of the endings. */
export const table = { fight: Object.create(null), log: [], standing: "joining", heardAt: null };

const token = ownToken();
let socket, watchdog, retry, changed;
let failures = 0;
let unconfirmed = null;
let unsent = null; // from a form that was finished while the line was down

export function remembered(name, value) {
  try {
    if (value !== undefined) localStorage.setItem(name, value);
    return localStorage.getItem(name);
  } catch {
    return null; // storage is switched off, so a reload forgets
  }
}

function ownToken() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  const fresh = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  return remembered("token") ?? remembered("token", fresh) ?? fresh;
}

/** `onChange` is given the log's new lines. */
export function connect(onChange) {
  changed = onChange;
  open();
  setInterval(() => ping(PATIENCE), PING_EVERY);
  // A locked phone keeps a socket that seems open and is dead.
  const wake = () => {
    if (document.hidden || hasEnded()) return;
    if (socket) ping(PATIENCE_ON_WAKING);
    else open();
  };
  document.addEventListener("visibilitychange", wake);
  addEventListener("online", wake);
}

export function hasEnded() {
  return Object.values(ENDINGS).includes(table.standing);
}

/** A wish carries the ticket, and a roll the id of what was asked. Each is good once, so sending again is safe. */
export function send(message) {
  if (table.standing !== "live") {
    unsent = message;
    return;
  }
  unconfirmed = message.do === "roll" ? message : { ...message, ticket: table.fight.ticket };
  say(unconfirmed);
  expectAnswer(PATIENCE);
}

function say(message) {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
}

function ping(patience) {
  if (socket?.readyState !== WebSocket.OPEN) return;
  say({ do: "ping" });
  expectAnswer(patience);
}

function expectAnswer(patience) {
  clearTimeout(watchdog);
  watchdog = setTimeout(lost, patience);
}

function open() {
  clearTimeout(retry);
  let isFirst = true;
  socket = new WebSocket(new URL("live", location.href).href.replace(/^http/, "ws"));
  socket.onopen = () => say({ do: "hello", token });
  socket.onclose = (event) => lost(event.code);
  socket.onmessage = (event) => {
    clearTimeout(watchdog);
    heard(JSON.parse(event.data), isFirst);
    isFirst = false;
  };
  expectAnswer(2 * PATIENCE);
}

function heard({ log, ...patch }, isFirst) {
  failures = 0;
  if (isFirst) Object.assign(table, { fight: Object.create(null), log: [] });
  Object.assign(table, { standing: "live", heardAt: new Date() });
  merge(table.fight, patch);
  if (log) table.log = [...log.before, ...table.log.slice(log.skip, log.skip + log.keep), ...log.add];
  const { ticket, ask } = table.fight;
  const isOpen = unconfirmed?.ask ? unconfirmed.ask === ask?.id && !ask.answer : unconfirmed?.ticket === ticket;
  if (!isOpen) unconfirmed = null;
  else if (isFirst) say(unconfirmed);
  if (unsent) send(unsent);
  unsent = null;
  changed(isFirst ? [] : (log?.add ?? []));
}

// Objects have no prototype, as a creature may be called "constructor".
function merge(target, patch) {
  for (const [name, value] of Object.entries(patch)) {
    if (value === null) delete target[name];
    else if (typeof value !== "object" || Array.isArray(value)) target[name] = value;
    else merge((target[name] ??= Object.create(null)), value);
  }
}

function lost(code) {
  clearTimeout(watchdog);
  if (!socket) return;
  socket.onclose = socket.onmessage = null;
  socket.close();
  socket = null;
  stand(ENDINGS[code] ?? (code === FULL ? "full" : "stale"));
  if (hasEnded()) return;
  retry = setTimeout(open, Math.min(250 * 2 ** failures, LONGEST_PAUSE));
  if (failures++) checkLink();
}

// A WebSocket does not say why it was refused, and the code may have changed while the phone was locked.
async function checkLink() {
  const answer = await fetch(".").catch(() => null);
  if (answer?.headers.has("X-Wrong-Code") && table.standing !== "live") {
    clearTimeout(retry);
    stand("new code");
  }
}

function stand(standing) {
  if (!hasEnded()) table.standing = standing;
  changed([]);
}
