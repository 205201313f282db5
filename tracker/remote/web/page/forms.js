// What a player can ask of the GM: a character, an action, or a hit that they have rolled themselves.

import { remembered, send, table } from "./connection.js";
import { HORDE } from "./fight.js";
import { button, byId, capital, closer, holdsLabel, ignoreTapsBriefly, make, showSheet, textOf } from "./parts.js";

const KINDS = { action: "Actions", bonus: "Bonus actions", reaction: "Reactions", trait: "No action needed", rest: "In a short rest" };

export function wish(message) {
  byId("form").close();
  ignoreTapsBriefly();
  send(message);
}

/** `read` is given the form's data. It returns the wish, or words for what is missing. */
function showForm(title, fields, verb, read) {
  const complaint = make("p.warning", { role: "alert" });
  const onsubmit = (event) => {
    event.preventDefault();
    const made = read(new FormData(event.target));
    if (typeof made === "string") complaint.textContent = made;
    else wish(made);
  };
  const submit = make("button.primary", verb);
  submit.setAttribute("form", "fields");
  showSheet(byId("form"), title, make("form", { id: "fields", onsubmit }, fields), [complaint, closer("Cancel"), submit]);
}

/** Each option is its value, and then what its label has. */
function choices(legend, name, type, options, chosen) {
  const labels = options.map(([value, ...words]) =>
    make("label.choice", make("input", { type, name, value, checked: value === chosen }), make("span", words)),
  );
  return make("fieldset", make("legend", legend), make("div.choices", labels));
}

function field(label, properties) {
  return make("label.field", label, make("input", { autocomplete: "off", ...properties }));
}

function number(label, name, properties) {
  return field(label, { name, type: "number", inputMode: "numeric", min: 0, max: 9999, required: true, ...properties });
}

/** Those who stand come first, and of them the foes, unless it is meant for friends. */
function inSight(forFoes) {
  const { order, rows } = table.fight;
  const rank = (row) => (row.side === "foe" ? (row.health === "down" ? 2 : +!forFoes) : +forFoes);
  const fighters = order.map((label) => rows[label]).filter((row) => row.side !== "lair");
  return fighters.sort((one, other) => rank(one) - rank(other));
}

/** One of many of a name goes by its label, so that a horde fits on the screen. */
function targetOption({ label, name, side, health }, _, all) {
  const isOneOfMany = all.filter((other) => other.name === name).length >= HORDE;
  const about = [!isOneOfMany && !holdsLabel({ label, name }) && name, health].filter(Boolean).join(", ");
  return [label, make(side === "foe" ? "b.foe" : "b.party", label), " ", make(isOneOfMany ? "small.one-of-many" : "small", about)];
}

export function takeCharacter() {
  const party = inSight(false).filter((row) => row.vitals);
  const fields = [
    field("Your name", { name: "player", maxLength: 24, required: true, value: remembered("player") ?? "" }),
    choices("Your character", "label", "radio", party.map((row) => [row.label, make("b.party", row.name)])),
  ];
  showForm("Take a character", fields, "Ask the GM", (data) => {
    const [player, label] = [data.get("player").trim(), data.get("label")];
    remembered("player", player);
    return player && label ? { do: "take", player, label } : "Give your name, and choose a character.";
  });
}

export function confirmLeaving() {
  const words = make("p", "You can go on watching. To play again, you will have to ask the GM.");
  showForm(`Stop playing ${table.fight.seat.character}?`, words, "Stop playing", () => ({ do: "leave" }));
}

export function chooseAction() {
  const { actions, spent } = table.fight.me;
  const groups = Object.entries(KINDS).map(([kind, heading]) => {
    const buttons = actions.flatMap((action, index) => {
      if ((action.kind ?? "action") !== kind) return [];
      const isSpent = spent.includes(index);
      const label = [make("b", action.name), " ", make("small", isSpent ? "None left" : action.summary)];
      return Object.assign(button("action", label, () => aim(action)), { disabled: isSpent });
    });
    return buttons.length > 0 && [make("h3", heading), buttons];
  });
  const none = make("p", "The tracker has no actions for you. Roll your own dice and announce the hit.");
  showSheet(byId("form"), "Act", actions.length ? groups : none, closer());
}

/** The slots that can pay for an action and its ticked options. The first choice costs least. */
function slotChoices(action, ticked) {
  const { actions, slots, slotless, option_slots: optionSlots, highest_slot: highest } = table.fight.me;
  const own = action?.level ?? 0;
  const least = Math.max(own, ...ticked.map((option) => optionSlots[option] ?? 0));
  const levels = action?.gives_slot ? Array.from({ length: highest }, (_, index) => index + 1) : slots;
  const offered = levels.filter((level) => least > 0 && level >= least).map((level) => [level, `Level ${level}`]);
  if (!offered.length) return [];
  if (!own) offered.unshift(["", "The cheapest"]);
  else if (slotless.includes(actions.findIndex(({ name }) => name === action.name))) offered.unshift(["", "No slot"]);
  return [choices("Slot", "slot", "radio", offered, offered[0][0])];
}

/** Options to tick, and under them the slots that those call for. */
function optionsAndSlots(legend, action, options) {
  const slots = make("div", slotChoices(action, []));
  const boxes = options.length > 0 && choices(legend, "option", "checkbox", options);
  const onchange = () => {
    const ticked = [...boxes.querySelectorAll(":checked")].map((box) => box.value);
    const [offered] = slotChoices(action, ticked);
    if ((offered?.textContent ?? "") === slots.textContent) return;
    slots.replaceChildren(offered ?? "");
    slots.scrollIntoView({ block: "nearest" });
  };
  return [boxes && Object.assign(boxes, { onchange }), slots];
}

function creatureField() {
  const names = table.fight.me.creatures.map((value) => make("option", { value }));
  const label = field("Which creature", { name: "into", maxLength: 60, required: true, value: remembered("into") ?? "" });
  label.control.setAttribute("list", "creatures");
  return [label, make("datalist", { id: "creatures" }, names)];
}

const figure = (data, key) => (data.get(key) ? Number(data.get(key)) : undefined);

/** As the sheet has it, where that says more than the summary. */
function inFull({ name, summary }) {
  const line = table.fight.me.lines.findLast(([opening]) => opening?.slice(1) === name);
  return line ? textOf(line) : summary;
}

function aim(action) {
  const { name, targets: most = 0, least_points: least = 0, options = [], attacks, area } = action;
  const seen = inSight(Boolean(action.hostile));
  const legend = most === 1 ? "Target" : area ? "Who is in it" : "Targets, in order";
  const picked = [];
  const targets = most > 0 && choices(legend, "target", most > 1 ? "checkbox" : "radio", seen.map(targetOption));
  if (targets) targets.onchange = (event) => picked.push(event.target.value);
  const edges = [[-1, "Disadvantage"], [0, "Normal"], [1, "Advantage"]];
  const fields = [
    make("p.dim", most ? action.summary : inFull(action)),
    targets,
    action.takes_creature && creatureField(),
    least > 0 && number("Points to spend", "points", { min: least, value: least }),
    optionsAndSlots("With", action, options.map((option) => [option, capital(option)])),
    attacks && !table.fight.lacks.includes("advantage") && choices("Roll", "edge", "radio", edges, 0),
  ];
  ignoreTapsBriefly();
  showForm(name, fields, "Send", (data) => {
    const chosen = data.getAll("target").sort((one, other) => picked.lastIndexOf(one) - picked.lastIndexOf(other));
    if (most && !area && !chosen.length) return "Choose a target.";
    if (chosen.length > most) return `Choose no more than ${most}.`;
    const extras = { slot: figure(data, "slot"), points: figure(data, "points"), edge: figure(data, "edge") };
    if (data.has("into")) remembered("into", (extras.into = data.get("into")));
    return { do: "use", action: name, targets: chosen, options: data.getAll("option"), ...extras };
  });
}

function select(label, name, options, chosen) {
  const items = options.map(([value, words]) => make("option", { value, selected: value === chosen }, words));
  return make("label.field.wide", label, make("select", { name }, items));
}

export function announceHit() {
  const weapons = table.fight.me.actions.filter((action) => action.announced);
  const names = [...weapons.map(({ name }) => [name, name]), ["", "Something else"]];
  const types = [["", weapons.length ? "As usual" : "None"], ...table.fight.types.map((type) => [type, capital(type)])];
  const weapon = select("With", "action", names, remembered("weapon"));
  const extras = make("div");
  const showExtras = () => {
    const action = weapons.find(({ name }) => name === weapon.control.value);
    const all = [["", "A critical hit"], ...(action?.options ?? []).map((option) => [option, capital(option)])];
    extras.replaceChildren(...optionsAndSlots("Your figures include", action, all));
  };
  weapon.onchange = showExtras;
  showExtras();
  const fields = [
    weapons.length > 0 && weapon,
    make("div.side-by-side", number("To hit", "total", { min: -99 }), number("Damage", "damage"), select("Type", "type", types)),
    choices("Target", "target", "radio", inSight(true).map(targetOption)),
    extras,
  ];
  showForm("Announce a hit", fields, "Send", (data) => {
    const [target, type, action] = [data.get("target"), data.get("type"), data.get("action") ?? ""];
    const [total, damage] = [Number(data.get("total")), Number(data.get("damage"))];
    const [options, critical] = [data.getAll("option").filter(Boolean), data.getAll("option").includes("")];
    remembered("weapon", action);
    const slot = figure(data, "slot");
    return target ? { do: "hit", target, total, damage, type, action, options, critical, slot } : "Choose a target.";
  });
}
