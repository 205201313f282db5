
"use strict";
const byId = (id) => document.getElementById(id);
const { frames, curves } = JSON.parse(byId("fight").textContent);
const last = frames.length - 1;
const slider = byId("slider"), log = byId("log"), list = byId("order"), play = byId("play");
const entries = [...log.children];
// Where the page has no hit points, the bar shows only the word.
const FILLS = { unhurt: 100, hurt: 75, bloodied: 35, down: 0 };
let timer = null, shown = null;

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

function listAt(step) {
  const rows = new Map(), order = [];
  for (const [, , changed, splice] of frames.slice(0, step + 1)) {
    for (const row of changed) rows.set(row[0], row);
    if (splice) order.splice(splice[0], splice[1], ...splice[2]);
  }
  return order.map((label) => rows.get(label));
}

function rowFor([label, honorific, name, side, health, words, defence, conditions, percent], turn) {
  const fill = percent ?? FILLS[health], bar = element("i", "");
  const who = element("span", "", honorific, element("b", `strong ${side}`, label), name);
  const figures = element("span", "", element("small", "", defence && `${defence} · `), words);
  const row = element("li", label === turn ? "now" : "", who, figures);
  row.classList.toggle("fallen", health === "dead" || health === "down");
  bar.style.width = `${fill}%`;
  if (fill !== undefined) row.append(element("span", `track ${side}`, bar));
  if (conditions) row.append(element("span", "effect", conditions));
  return row;
}

// Not scrollIntoView, which would also move the page from under the slider.
function bringIntoView(box, item) {
  if (!item) return;
  const above = item.offsetTop - box.scrollTop;
  if (above < 0 || above + item.offsetHeight > box.clientHeight) box.scrollTop = item.offsetTop - box.clientHeight / 3;
}

function show(wanted) {
  const step = Math.max(0, Math.min(wanted, last)), [round, turn] = frames[step];
  const moment = round ? `Round ${round}${turn ? ` · ${turn}` : ""}` : "Before the fight";
  slider.value = step;
  slider.setAttribute("aria-valuetext", `Step ${step} of ${last}: ${moment}`);
  byId("moment").textContent = moment;
  list.replaceChildren(...listAt(step).map((row) => rowFor(row, turn)));
  shown?.classList.remove("now");
  shown = entries[step];
  shown.classList.add("now");
  byId("now").replaceChildren(...shown.cloneNode(true).childNodes);
  for (const [team, curve] of Object.entries(curves)) {
    byId(team).textContent = curve.filter(([at]) => at <= step).pop()?.[1] ?? 0;
    byId("cursor").style.left = `${(100 * (step + 0.5)) / (last + 1)}%`;
  }
  bringIntoView(log, shown);
  bringIntoView(list, list.querySelector(".now"));
}

function stop() {
  clearInterval(timer);
  timer = null;
  play.textContent = "Play";
}

function go(step) {
  stop();
  show(step);
}

play.onclick = () => {
  if (timer) return stop();
  if (slider.valueAsNumber === last) show(0);
  play.textContent = "Pause";
  timer = setInterval(() => (slider.valueAsNumber < last ? show(slider.valueAsNumber + 1) : stop()), 900);
};
slider.oninput = () => go(slider.valueAsNumber);
byId("back").onclick = () => go(slider.valueAsNumber - 1);
byId("on").onclick = () => go(slider.valueAsNumber + 1);
log.onclick = ({ target }) => target.closest("li") && go(entries.indexOf(target.closest("li")));
byId("chart")?.addEventListener("click", ({ clientX, currentTarget }) => {
  const { left, width } = currentTarget.getBoundingClientRect();
  go(Math.floor(((clientX - left) / width) * (last + 1)));
});
byId("controls").hidden = byId("list").hidden = false;
show(last);
