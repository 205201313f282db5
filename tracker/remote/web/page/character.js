// A player's own character: its sheet, and the buttons under the thumb.

import { table } from "./connection.js";
import { tags } from "./fight.js";
import { announceHit, chooseAction, confirmLeaving, takeCharacter, wish } from "./forms.js";
import { bar, button, byId, capital, fill, make, pips, spansOf } from "./parts.js";
import { showAsk } from "./rolling.js";

const MOST_PIPS = 8;

export function drawCharacter() {
  const { me, seat, waiting, ask, rows, order } = table.fight;
  const vitals = rows[me?.label]?.vitals;
  const hasParty = order.some((label) => rows[label].vitals);
  const isEnding = waiting.includes("End turn");
  const asked = ask && !ask.answer && ask.title;
  fill(byId("sheet"), [me, seat, vitals], () => seat && sheet(me, seat, vitals));
  fill(byId("waiting"), waiting, () => waiting.length > 0 && [
    make("p", make("small", "Waiting for the GM"), waiting.join("; ")),
    button("quiet", "Take back", () => wish({ do: "withdraw" })),
  ]);
  fill(byId("dock"), [Boolean(me), me?.acting, isEnding, asked, hasParty, !seat && waiting], () => {
    if (asked) return button("primary", `Roll: ${asked}`, showAsk);
    if (!me) return hasParty && !waiting.length && button("primary.join", "Take a character", takeCharacter);
    const canEnd = me.acting && !isEnding;
    return [
      button(canEnd ? "primary" : "", "Act", chooseAction),
      button("", "Announce a hit", announceHit),
      canEnd && button("ending", "End turn", () => wish({ do: "end" })),
    ];
  });
}

function sheet(me, seat, vitals) {
  const leave = button("quiet", `Stop playing ${seat.character}`, confirmLeaving);
  if (!me) return [make("p.card", `${seat.character} is not in this fight.`), leave];
  const [hp, most, temporary] = me.hit_points;
  const [defenceName, defence] = me.defence;
  return [
    make(
      `div.card.vitals.${table.fight.rows[me.label]?.health ?? ""}`,
      make("h2", me.name, make("small", ` played by ${seat.player}`)),
      make("p", make("small", "Hit points"), make("b", hp), ` / ${most}`, temporary > 0 && make("span.temp", ` +${temporary}`)),
      make("p", make("small", defenceName), make("b", defence)),
      bar(hp, most),
      tags(me.conditions, vitals),
    ),
    me.resources.length > 0 && [make("h2", "What is left"), make("ul.card.resources", me.resources.map(resource))],
    make("h2", "Sheet"),
    make("div.card.lines", me.lines.map((line) => make("p", spansOf(line)))),
    leave,
  ];
}

function resource([name, left, most]) {
  const words = `${left} of ${most}`;
  return make("li", capital(name), most <= MOST_PIPS ? pips("", left, most, `: ${words}`) : make("b", words));
}
