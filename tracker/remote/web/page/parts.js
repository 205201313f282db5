// What the views are built of. Text only ever becomes a text node, so no name can be markup.

import { table } from "./connection.js";

const SETTLING = 400; // ms in which a tap is taken to have been meant for what was there before
const drawnFrom = new WeakMap();
let deafUntil = 0;

export const byId = (id) => document.getElementById(id);

/** `make("p.dim.small", {title: "…"}, children…)`. Children that are false, empty or missing are left out. */
export function make(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  if (children[0]?.constructor === Object) Object.assign(element, children.shift());
  element.append(...present(children));
  return element;
}

function present(children) {
  return children.flat(Infinity).filter((child) => child || child === 0);
}

/** Only if `facts` have changed, so that the focus and a screen reader keep their place. */
export function fill(element, facts, children) {
  const key = JSON.stringify([facts]);
  if (drawnFrom.get(element) === key) return;
  drawnFrom.set(element, key);
  element.replaceChildren(...present([children()]));
}

export function write(element, text) {
  fill(element, text, () => text);
}

export function button(kind, label, onclick) {
  return make(`button.${kind}`, { type: "button", onclick }, label);
}

export function spansOf(line) {
  return line.map((run) => make(`span.${table.fight.roles[run[0]]}`, run.slice(1)));
}

export const textOf = (line) => line.map((run) => run.slice(1)).join("");
/** "Ana Thornfield" says her label already, and so does "Zoë". "Goblin" does not say G2. */
export const holdsLabel = ({ label, name }) =>
  [name, ...name.split(" ")].some((part) => part.localeCompare(label, "en", { sensitivity: "base", ignorePunctuation: true }) === 0);
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const signed = (number) => (number < 0 ? `− ${-number}` : `+ ${number}`);

export function pips(kind, filled, count, label) {
  const marks = Array.from({ length: count }, (_, index) => make(index < filled ? "i.on" : "i"));
  return make(`span.pips.${kind}`, make("span.unseen", label), marks);
}

export function bar(part, whole) {
  const inner = make("i");
  inner.style.width = `${whole > 0 ? Math.min(100, (100 * part) / whole) : 0}%`;
  return make("span.bar", inner);
}

/** A sheet that rises from the bottom, with its buttons where the thumb is. */
export function showSheet(dialog, title, body, buttons) {
  const heading = make("h2", { id: `${dialog.id}-title`, tabIndex: -1 }, title);
  dialog.replaceChildren(heading, make("div.body", body), make("div.buttons", buttons));
  if (!dialog.open) dialog.showModal();
  heading.focus();
}

export function closer(label = "Close") {
  return button("quiet", label, (event) => event.target.closest("dialog").close());
}

/** The page has just changed under the finger, so the second half of a double tap must not land. */
export function ignoreTapsBriefly() {
  deafUntil = performance.now() + SETTLING;
  document.body.classList.add("settling");
  setTimeout(() => document.body.classList.toggle("settling", performance.now() < deafUntil), SETTLING + 20);
}

let toastTimer;
export function toast(text) {
  byId("toast").textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (byId("toast").textContent = ""), 6000);
}

export function buzz(pattern) {
  if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.(pattern);
}
