// What everyone sees: the clock, the last roll, the order, the party and the log.

import { table } from "./connection.js";
import { bar, button, buzz, byId, capital, closer, fill, holdsLabel, make, pips, showSheet, spansOf, write } from "./parts.js";

const ROOMY = 9; // rows that a television shows in one column
export const HORDE = 5; // foes of one name, one after another, that share a row
const items = new Map();

export function drawFight() {
  drawClock();
  drawRolls();
  drawOrder();
  const { order, rows } = table.fight;
  const party = order.map((label) => rows[label]).filter((row) => row.vitals);
  fill(byId("party").firstElementChild, party, () => party.map((row) => make(`li.card.${row.health}`, creature(row))));
  fill(byId("log").lastElementChild, table.log, logItems);
}

function drawClock() {
  const { clock, me } = table.fight;
  const isMine = Boolean(me?.acting) && !clock.over;
  const isNext = Boolean(me?.label) && clock.next === me.label && !isMine && !clock.over;
  let turn = clock.turn ? `${clock.turn}'s turn` : "Between turns";
  if (!clock.round) turn = "Waiting to begin";
  if (isMine) turn = "Your turn!";
  if (clock.over) turn = "The fight is over";
  const cue = isMine ? "mine" : isNext ? "next" : "";
  if (cue && cue !== document.body.dataset.cue) buzz(isMine ? [200, 100, 200] : 80);
  document.body.dataset.cue = cue;
  write(byId("round"), clock.round ? `Round ${clock.round}` : "");
  write(byId("turn"), turn);
  write(byId("next"), isNext ? "You are next" : clock.next && !clock.over ? `Next: ${clock.next}` : "");
  document.title = isNext ? "You are next" : turn;
}

function drawRolls() {
  const { rolls, me } = table.fight;
  fill(byId("rolls"), [rolls, me?.label], () => {
    const main = rolls.find(([who]) => who === me?.label) ?? rolls[0];
    if (!main) return [];
    const [who, what, [verdict, role], total, natural] = main;
    const isRolled = Number.isInteger(total);
    const sum = natural && natural !== total ? ` ${natural} on the die` : "";
    return [
      isRolled && make(`b.die.${role}`, total),
      make(
        "div",
        make("p", make("b", who), ` ${what}`),
        make(`p.verdict.${isRolled ? "" : "alone"}`, make(`span.${role}`, capital(verdict)), make("small", sum)),
      ),
      rolls.length > 1 && make("ul", otherRolls(rolls, main)),
    ];
  });
}

/** One item for each creature: its rolls, and then what they led to. */
function otherRolls(rolls, main) {
  const others = rolls.filter((roll) => roll !== main);
  return [...new Set(others.map(([who]) => who))].map((label) => {
    const results = others.filter(([who]) => who === label).map(([, what, [verdict, role], total, natural], index) => {
      const name = natural && what !== main[1] && `${what} `;
      const figure = Number.isInteger(total) && make("b", `${total} `);
      return [index ? ", " : " ", name, make(`span.${role}`, figure, verdict)];
    });
    return make("li", make("b", label), results);
  });
}

function drawOrder() {
  const { order, rows, clock, me } = table.fight;
  const list = byId("order").lastElementChild;
  const ranks = ranksOf(order.map((label) => rows[label]));
  const firsts = ranks.map(([row]) => row.label);
  let acting = null;
  for (const label of items.keys()) if (!firsts.includes(label)) items.delete(label);
  for (const rank of ranks) {
    const [row] = rank;
    if (!items.has(row.label)) items.set(row.label, make("li"));
    const [item, isHorde] = [items.get(row.label), rank.length > 1];
    const isActing = !clock.over && rank.some(({ label }) => label === clock.turn);
    if (isActing) acting = item;
    item.className = [isHorde ? "horde" : row.health, row.vitals && "member", isActing && "acting"].filter(Boolean).join(" ");
    item.ariaCurrent = isActing ? "true" : null;
    fill(item, [rank, me?.label], () => (isHorde ? horde(rank) : creature(row, row.label === me?.label)));
  }
  fill(list, firsts, () => (order.length ? firsts.map((label) => items.get(label)) : make("li.dim", "Nobody is here yet.")));
  list.classList.toggle("crowded", ranks.length > ROOMY);
  // Only a wall display's list scrolls by itself, and nobody is there to do it.
  if (acting && list.dataset.turn !== clock.turn) list.scrollTop = acting.offsetTop - list.clientHeight / 4;
  list.dataset.turn = clock.turn;
}

/** The creatures of each row of the order. */
function ranksOf(rows) {
  const runs = [];
  for (const row of rows) {
    const last = runs.at(-1)?.[0];
    if (row.side === "foe" && last?.side === "foe" && last.name === row.name) runs.at(-1).push(row);
    else runs.push([row]);
  }
  return runs.flatMap((run) => (run.length >= HORDE ? [run] : run.map((row) => [row])));
}

/** Its members by how they look, and then by each condition. */
function horde(members) {
  const labelsOf = (has) => members.filter(has).map(({ label }) => label).join(" ");
  const byHealth = ["unhurt", "hurt", "bloodied", "down"].map((health) => {
    const labels = labelsOf((row) => row.health === health);
    return labels && make(`p.${health}`, make("span.health", health), ` ${labels}`);
  });
  const byCondition = [...new Set(members.flatMap((row) => row.conditions ?? []))].map((name) =>
    make("p", button("tag", name, () => explain(name)), ` ${labelsOf((row) => row.conditions?.includes(name))}`),
  );
  return [make("span.who", make("b.foe", members[0].name), make("span.dim", ` ×${members.length}`)), byHealth, byCondition];
}

function creature(row, isMine) {
  const { label, name, side, health, vitals } = row;
  const standing = vitals
    ? make("span.figure", make("b", vitals.hp), `/${vitals.max_hp}`, vitals.temp_hp > 0 && make("b.temp", ` +${vitals.temp_hp}`), make("span.unseen", " hit points"))
    : make("span.health", health);
  const title = make(`b.${side === "foe" || side === "lair" ? "foe" : "party"}`, holdsLabel(row) ? name : label);
  return [
    make("span.who", title, !holdsLabel(row) && make("span.dim", ` ${name}`), isMine && make("span.you", "you")),
    standing,
    vitals && bar(vitals.hp, vitals.max_hp),
    tags(row.conditions, vitals),
  ];
}

export function tags(conditions = [], vitals = {}) {
  const { status, concentrating, death_successes: successes = 0, death_failures: failures = 0 } = vitals;
  const saves = status === "dying" && [
    successes > 0 && pips("good", successes, successes, `${successes} saved`),
    failures > 0 && pips("damage", failures, failures, `${failures} failed`),
  ];
  const found = [
    status && !conditions.some((name) => name.startsWith(`${status} `)) && make(`span.tag.${status}`, status, saves),
    concentrating && make("span.tag", "concentrating"),
    ...conditions.map((name) => button("tag", name, () => explain(name))),
  ].filter(Boolean);
  return found.length > 0 && make("span.tags", found);
}

function explain(name) {
  showSheet(byId("form"), capital(name), make("p", table.fight.meanings[name] || "Ask the GM what it does."), closer());
}

/** Turn by turn. The latest is first for a screen reader, and the stylesheet holds it at the bottom. */
function logItems() {
  const turns = [[]];
  for (const line of table.log) {
    const isHeading = table.fight.roles[line.at(-1)?.[0]] === "heading";
    if (isHeading) turns.push([]);
    turns.at(-1).push(make(isHeading ? "h3" : "p", spansOf(line)));
  }
  const filled = turns.filter((lines) => lines.length).reverse();
  return filled.length ? filled.map((lines) => make("li", lines)) : make("li.dim", "Nothing has happened yet.");
}
