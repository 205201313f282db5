// Joins the table, and draws the page whenever anything changes.

import { drawCharacter } from "./character.js";
import { connect, hasEnded, table } from "./connection.js";
import { drawFight } from "./fight.js";
import { byId, make, textOf, toast, write } from "./parts.js";
import { drawAsk } from "./rolling.js";

const MOST_SPOKEN = 12; // lines at once; more are a new fight or a correction
const tabs = [...document.querySelectorAll("nav button")];
let told = null;

function showTab(name) {
  document.body.dataset.tab = name;
  for (const tab of tabs) tab.ariaPressed = String(tab.dataset.tab === name);
  document.querySelector("main").scrollTop = 0;
}

function trouble() {
  const time = table.heardAt?.toLocaleTimeString([], { hour: "numeric", minute: "2-digit" });
  return {
    stale: time ? `Reconnecting… This is the fight as it was at ${time}.` : "The tracker does not answer. Trying again…",
    full: "The table is full. Trying again…",
    dropped: "The GM has removed this device.",
    "new code": "The link has changed. Ask the GM for the new one.",
    live: table.fight.paused && "The fight stands still until the GM can open it again.",
  }[table.standing];
}

function draw(newLines) {
  const { fight } = table;
  const isLive = table.standing === "live";
  write(byId("trouble"), trouble() || "");
  document.body.classList.toggle("stale", !isLive);
  document.body.classList.toggle("empty", hasEnded() || !fight.clock);
  document.body.classList.toggle("seated", Boolean(fight.seat));
  for (const id of ["dock", "waiting"]) byId(id).inert = !isLive;
  for (const dialog of document.querySelectorAll("dialog")) if (hasEnded()) dialog.close();
  if (hasEnded() || !fight.clock) {
    document.body.dataset.cue = "";
    for (const id of ["round", "turn", "next"]) write(byId(id), id === "turn" ? "Not at the table" : "");
    return;
  }
  tabs.at(-1).hidden = !fight.seat;
  if (!fight.seat && document.body.dataset.tab === "sheet") showTab("fight");
  drawFight();
  drawCharacter();
  drawAsk();
  if (told !== null && fight.told[0] !== told && fight.told[1]) toast(fight.told[1]);
  told = fight.told[0];
  const spoken = newLines.filter((line) => fight.roles[line.at(-1)?.[0]] !== "heading"); // the clock says those
  if (spoken.length) byId("spoken").replaceChildren(...spoken.slice(-MOST_SPOKEN).map((line) => make("p", textOf(line))));
}

for (const tab of tabs) tab.onclick = () => showTab(tab.dataset.tab);
byId("form").addEventListener("click", (event) => event.target === event.currentTarget && event.target.close());
connect(draw);
