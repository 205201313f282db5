"""A trait or action that comes as fields, in a record or a table's row, as the prose of a book."""

import re
from collections import Counter

from tracker.importers.sources.entry_rolls import DAMAGE, damage_of, labelled, save_of, save_sentence
from tracker.importers.sources.fivetools_tags import prose
from tracker.importers.sources.keys import NAMES, TEXTS, TO_HIT, label, labels, lone_bonus, said
from tracker.importers.statblock import Passage
from tracker.importers.statblock.prose import CONDITION, DICE, pattern
from tracker.importers.statblock.shorthand import ATTACKS
from tracker.importers.values import Table, as_list, as_number, as_table, as_text, passage, texts_in

_MAY_BE_TO_HIT = (*TO_HIT, *labels("atk hitdc attack hit bonus"))
_OWN_GROUPS = labels("attack weapon roll mechanics hit params parameters")
_GROUP = pattern(
    rf"{'|'.join(_OWN_GROUPS)}|attack(?:data|roll|info|details)|on(?:hit)|(?:onhit)?effects?|riders?"
)
_STEPS = pattern(r"pipeline|steps|effects|onhit|riders")
_STEP_KINDS = labels("primitive type kind effect")
_LIMIT = pattern(
    r"recharge(?:on|min|roll|dice|value)?|(?:max|limited|daily)?us(?:es|age)(?:perday|limits?)?|perday|frequency|limit|restrictions?"
)
_COSTS = labels("cost actioncost legendarycost legendaryactioncost")
_TIMES = labels("numattacks numberofattacks attacksperround attacksperturn attackcount multiattack")
_DICE = pattern(DICE)
_FIGURE = re.compile(rf"\dd(?:10|12|20|\d)|dc[1-9]\d*|{CONDITION}")
_DC = pattern(r"\bdc\W{0,3}(?:of )?\d")


def read_entry(written: Table) -> Passage:
    """Figures in fields of their own are used only where the prose has none. None of them is dropped."""
    fields = _opened(labelled(written))
    name = next((as_text(fields.pop(key)) for key in NAMES if key in fields), "")
    texts = [
        fields.pop(key) for key in (*TEXTS, "response") if key in fields and not isinstance(fields[key], dict)
    ]
    text = "\n".join(dict.fromkeys(as_text(prose(own) if "{@" in str(own) else own, "\n") for own in texts))
    text = "" if text.isdecimal() else text
    limits = dict.fromkeys(_limit(key, fields.pop(key)) for key in list(fields) if _LIMIT.fullmatch(key))
    cost = max((as_number(fields.pop(key, None)) or 1 for key in _COSTS), default=1)
    if name.lower().startswith("multi"):
        return passage(name, text or _routine(fields), *limits)
    text = _with_rolls(fields, text)
    if " " in (trigger := as_text(fields.get("trigger"))) and trigger.lower()[:30] not in text.lower():
        text = f"Trigger: {trigger.rstrip('.')}. Response: {text}"
    times = next((own for key in _TIMES if (own := as_number(fields.get(key)))), 1)
    return passage(
        f"{name} x{times}" if times > 1 and ATTACKS.search(text) else name,
        " ".join((text, *_unsaid(fields, text))),
        *limits,
        f"Costs {cost} Actions" * (cost > 1),
    )


def _opened(fields: Table) -> Table:
    """With the fields of a group such as "attack", and of a list of steps, as its own."""
    for key in [key for key in fields if _STEPS.fullmatch(key) and isinstance(fields[key], list)]:
        steps = [_step(labelled(step)) for step in fields[key]]
        # Damage after a save may hang on it, and nothing says whether it does.
        kinds = [kind for kind, _ in steps]
        if all(kinds) and kinds.count("save") < 2 and "damage" not in kinds[[*kinds, "save"].index("save") :]:
            del fields[key]
            for kind, step in steps:
                own = [*as_list(fields.get(kind)), step] if kind == "damage" else step
                fields |= {kind: own} if kind != "attack" or "attack" not in fields else {}
    for key in [key for key in fields if _GROUP.fullmatch(key)]:
        inner, *others = as_list(fields[key])
        if not (own := labelled(inner)) or others:
            continue
        if key.startswith(_OWN_GROUPS) or "damage" not in own:
            fields.pop(key)
            fields = own | fields
        elif save_of(own, "") and "save" not in fields:
            fields["save"] = fields.pop(key)
    return fields


def _step(step: Table) -> tuple[str, Table]:
    words = " ".join(as_text(step.get(key)) for key in _STEP_KINDS).lower()
    kind = next((kind for kind in ("attack", "save", "damage", "condition") if kind[:3] in words), "")
    return kind, labelled(step.get("params", step.get("parameters"))) or step


def _with_rolls(fields: Table, text: str) -> str:
    bonus = next(
        (own for key in _MAY_BE_TO_HIT if (own := lone_bonus(as_text(fields.get(key)))) is not None), None
    )
    if isinstance(fields.get("hit"), str) and _DICE.search(fields["hit"]):
        fields.setdefault("damage", fields.pop("hit"))
    has_dice, damage = bool(_DICE.search(text)), damage_of(fields)
    save = "" if _DC.search(text) else save_of(fields, text)
    rider = save and save_sentence(fields, save, text)
    if (
        bonus is not None
        and (damage or has_dice)
        and not ATTACKS.search(text)
        and (bonus or not (has_dice or save))
    ):
        first = _DICE.search(damage)
        in_prose = has_dice and (not first or first[0].replace(" ", "") in text.replace(" ", ""))
        hit = f"{text} {rider}" if in_prose else f"{damage}. {rider} {text}"
        return f"{_opening(fields, bonus)} Hit: {re.sub(r'(?i)^hit: ', '', ' '.join(hit.split()))}"
    if save and damage and not has_dice:
        return f"{save_sentence(fields, save, text, damage).replace('The target', 'Each target', 1)} {text}"
    return f"{rider} {text}".strip()


def _limit(key: str, value: object) -> str:
    text = " ".join(as_text(own) for own in value.values()) if isinstance(value, dict) else as_text(value)
    if isinstance(value, dict) and (figure := re.search(r"\b\d\b", text)):
        return (
            f"Recharge {figure[0]}"
            if "recharge" in f"{key} {text}".lower()
            else f"{figure[0]}/{_period(text)}"
        )
    if isinstance(value, list) and key.startswith("recharge"):
        text = text[:1]
    if text == "0" or text.lower() in ("none", "at will", "at_will", "unlimited"):
        return ""
    if not key.startswith("recharge") and text.isdigit():
        return f"{text}/Day"
    if rest := re.fullmatch(r"(?i)(short|long)(?:[ _]or[ _]long)?[ _]?rest", text):
        return f"Recharges after a {rest[1].title()} Rest"
    return re.sub(r"^(?:D(\d)|(\d(?:\W{1,2}6|\+)?))$", lambda found: f"Recharge {found[1] or found[2]}", text)


def _period(text: str) -> str:
    return next(
        (period for period in ("Short Rest", "Turn", "Round") if period[:4].lower() in text.lower()), "Day"
    )


def _opening(fields: Table, bonus: int) -> str:
    kind = as_text([fields.get(key) for key in ("type", "attacktype", "kind")]).lower()
    reach, far = (as_text(fields.get(key)) for key in ("reach", "range"))
    if not far and (normal := next((fields[key] for key in fields if re.match("range(?!d)", key)), None)):
        far = as_text(normal)
    far = far or "/".join(texts_in(fields.get("range")))
    ranged = (
        "range" in kind or "/" in far or (not reach and "melee" not in kind and (as_number(far) or 0) > 20)
    )
    feet = re.search(r"\d+(?:/\d+)?", far if ranged else reach or far)
    distance = f", {'range' if ranged else 'reach'} {feet[0]} ft." if feet else "."
    means = "Spell" if "spell" in kind else "Weapon"
    return f"{'Ranged' if ranged else 'Melee'} {means} Attack: {bonus:+} to hit{distance}"


def _routine(fields: Table) -> str:
    """From `{"attacks": ["Bite", "Claw", "Claw"]}`, a list with counts, or only a count."""
    counts: Counter[str] = Counter()
    for item in as_list(
        next((fields[key] for key in ("attacks", "actions", "sequence", "pattern") if key in fields), None)
    ):
        own = {label(key): value for key, value in as_table(item).items()}
        name = next((as_text(own[key]) for key in (*NAMES, "actionname") if key in own), as_text(item))
        counts[name.replace("_", " ").title()] += as_number(own.get("count", own.get("times"))) or 1
    total = as_number(fields.get("count", fields.get("attacks")))
    made = " and ".join(f"{count} {name} attack{'s' * (count > 1)}" for name, count in counts.items())
    return f"It makes {total} attacks." if total and len(counts) < 2 else made and f"It makes {made}."


def _unsaid(fields: Table, text: str) -> list[str]:
    """The other fields whose figures the text lacks, so that the account of its figures finds them."""
    held = set(_FIGURE.findall(text.lower().replace(" ", "")))
    has_dice, has_dc = _DICE.search(text), _DC.search(text)
    unsaid = []
    for key, value in fields.items():
        if has_dice and (found := DAMAGE.fullmatch(key)) and not (found[1] or found[2]):
            continue  # it repeats the prose, often wrongly
        for words in said(value, key):
            figures = _FIGURE.findall(words.lower().replace(" ", ""))
            lacks = any(own not in held and not (has_dc and own.startswith("dc")) for own in figures)
            if lacks or (ATTACKS.search(words) and not (has_dice or ATTACKS.search(text))):
                spelt = re.sub(r"(?<=save) ?dc|\bdc\b", " DC", words).strip(" .")
                unsaid.append(f"{spelt[0].upper()}{spelt[1:]}.")
    return unsaid
