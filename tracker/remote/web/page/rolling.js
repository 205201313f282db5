// A roll that the GM's command asks of this player: they give the real die, or the tracker rolls.

import { send, table } from "./connection.js";
import { button, buzz, byId, closer, ignoreTapsBriefly, make, showSheet, signed, spansOf, toast } from "./parts.js";

let shown = { id: null };

export function drawAsk() {
  const { id, title, answer } = table.fight.ask ?? { id: null };
  if (id === shown.id && `${answer}` === `${shown.answer}`) return;
  if (id !== shown.id && shown.answer) toast(`${shown.title}: you rolled ${shown.answer.join(" and ")}.`);
  if (id || byId("ask").open) ignoreTapsBriefly();
  if (id && !answer) buzz([80, 60, 80]);
  shown = { id, title, answer };
  if (id) showAsk();
  else byId("ask").close();
}

export function showAsk() {
  const { ask } = table.fight;
  const facts = [
    ask.so_far.length > 0 && make("div.so-far", ask.so_far.map((line) => make("p", spansOf(line)))),
    make("p", ask.cause && `${ask.cause}. `, make("b", formula(ask))),
  ];
  if (ask.answer) {
    const dice = make("p.answer", make("span.unseen", "You rolled "), ask.answer.map((face) => [make("b.die", face), " "]));
    showSheet(byId("ask"), ask.title, [facts, dice, make("p.dim.centred", "Waiting for the others.")], closer());
    return;
  }
  const answer = (given) => {
    ignoreTapsBriefly();
    send({ do: "roll", ask: ask.id, ...given });
  };
  const go = button("primary", "Roll for me", () => answer(typed()));
  const offer = (words, disabled = false) => Object.assign(go, { textContent: words || "Roll for me", disabled });
  const [entry, typed] = ask.totals ? totalEntry(offer, () => go.click()) : facesEntry(ask, offer);
  showSheet(byId("ask"), ask.title, [facts, entry], [closer("Later"), go]);
}

function formula({ edge, bonus = 0, extra = [] }) {
  const added = extra.map((dice) => (dice.startsWith("-") ? `− ${dice.slice(1)}` : `+ ${dice}`));
  const named = table.fight.lacks.includes("advantage")
    ? `, twice: the ${edge > 0 ? "higher" : "lower"} counts`
    : `, with ${edge > 0 ? "advantage" : "disadvantage"}`;
  const how = edge ? named : "";
  return ["d20", bonus && signed(bonus), ...added].filter(Boolean).join(" ") + how;
}

/** A key for each face. With two dice it takes two taps, and one more starts afresh. */
function facesEntry({ edge }, offer) {
  const count = edge ? 2 : 1;
  let faces = [];
  const pick = (face) => {
    const isUndone = faces.length === count && faces.includes(face);
    faces = isUndone ? [] : [...(faces.length < count ? faces : []), face];
    keys.forEach((key, index) => (key.ariaPressed = String(faces.includes(index + 1))));
    if (faces.length === 1 && count === 2) offer("Tap the other die", true);
    else offer(faces.length && `Send ${faces.join(" and ")}`);
  };
  const keys = Array.from({ length: 20 }, (_, index) =>
    Object.assign(button("", index + 1, () => pick(index + 1)), { ariaPressed: "false" }),
  );
  const legend = edge ? "Real dice? Tap both faces" : "A real die? Tap its face";
  return [make("fieldset", make("legend", legend), make("div.faces", keys)), () => ({ faces })];
}

function totalEntry(offer, submit) {
  const input = make("input", { type: "number", inputMode: "numeric", min: -99, max: 999, autocomplete: "off" });
  const isGiven = () => input.value !== "" && input.validity.valid;
  input.oninput = () => offer(isGiven() && `Send ${input.value}`);
  input.addEventListener("keydown", (event) => event.key === "Enter" && isGiven() && submit());
  const label = make("label.field", "Your total, with your bonus", input);
  const note = make("p.dim", "The tracker does not know your bonus. If it rolls for you, it adds none.");
  return [[label, note], () => (isGiven() ? { total: input.valueAsNumber } : {})];
}
