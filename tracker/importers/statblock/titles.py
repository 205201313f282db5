"""What the name of a passage says of its limits, and passages that hold several actions."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from tracker.importers.statblock.accounting import every_figure
from tracker.importers.statblock.block import Passage
from tracker.importers.statblock.openings import ANY_SAVE, ATTACK
from tracker.importers.statblock.phrases import ROUNDS
from tracker.importers.statblock.pools import POOL, pool_key
from tracker.importers.statblock.prose import one_line, pattern, tidy
from tracker.model.action import Action, ActionKind, Band, Chance, Use
from tracker.model.base import MAX_NAME
from tracker.model.element import Refresh

_ASIDE = re.compile(r" ?\(([^()]{0,200})\)")
_RECHARGE = pattern(
    r"(?:recharges?[:,]? ?(?:on )?(?:a )?(?:roll of )?|(?=[45]-6))([1-6])(?:\+|(?:[\W_]|to|or|4|5){0,6}6)?"
)
_COOLDOWN = pattern(
    r"(?:(?:recharges?|cooldown)(?::| after| in| every)? |(?:1 ?/ ?|once (?:per|every|an?) ))"
    r"(?:(\d\d?|\dd\d\d?) )?(round|turn|minute|hour)s?|(\d\d?|\dd\d\d?)[ -](round|turn)s? cooldown"
)
_SPENDS = pattern(rf"(?:costs?:? )?(\d\d?) ({POOL})")
_BARE_LIMIT = pattern(r"(?<!\()(?<![,;] )(?:[,:]| -| ?—)? (recharge [1-6](?:\W{1,3}6)?|\d/(?:day|\w+ rest))$")
_REST = pattern(
    r"recharges? (?:after|on|with|following|at) (?:an? |the )?(?:next )?(short|long|rest|dawn)\b.*"
)
_USES = pattern(
    r"([1-9]\d?) ?(?:/|per |x ?/|x per |times? (?:per|a) ) ?"
    r"(day|turn|round|(?:short|long)[a-z ]*rest|rest|encounter|combat|fight|battle)\b.*"
)
_COST = pattern(r"(?:costs? )?(\d) (?:legendary )?actions?")
_LAIR = pattern(r"or \d+/day in lair")
_OFFERS = pattern(
    r"\b(?:one(?: or more)?|(?P<several>two|three|four)) of the following\b(?! spells)"
    r"|\b(?:detailed|described|listed) below|\bat random\b"
)
_OPTION = re.compile(
    r"(?:\n|(?<=[.:)]) )(?:[-•*] |\d{1,2}[.:] )?((?:[A-Z][\w'-]+ ){0,3}[A-Z][\w'-]+)[.:] (?=[A-Z])"
)
_NOT_OPTIONS = ("Failure", "Success", "Hit", "Throw", "Roll", "Attack", "Trigger", "Response")
_PERIODS: dict[str, Refresh] = {"turn": "turn", "round": "round"}
_ROOM = 20  # in a name, for what tells it from another


def titled(name: str, kind: ActionKind) -> Action:
    """An action with no steps yet: its name, and the limits that were printed in brackets."""
    action = Action("", kind=kind)

    def without_limits(aside: re.Match[str]) -> str:
        nonlocal action
        kept = []
        for part in re.split(r"(?<![Rr]echarge)[;,] ?", aside[1]):
            if found := _RECHARGE.fullmatch(part):
                action = replace(action, recharge=int(found[1]))
            elif found := _REST.fullmatch(part):
                action = replace(
                    action, uses=1, per="rest" if found[1].lower() in ("short", "rest") else "day"
                )
            elif found := _USES.fullmatch(part):
                period = found[2].lower()
                action = replace(action, uses=int(found[1]), per="rest")
                if period.startswith(("day", "long", "turn", "round")):
                    action = replace(action, per=_PERIODS.get(period, "day"))
            elif found := _COOLDOWN.fullmatch(part):
                count, unit = found[1] or found[3] or "1", (found[2] or found[4]).lower()
                if "d" in count and unit in ("minute", "hour"):
                    kept.append(part)
                else:
                    rounds = count if "d" in count else str(int(count) * ROUNDS.get(unit, 1))
                    action = replace(action, uses=1, per="rest", cooldown=rounds)
            elif found := _COST.fullmatch(part):
                action = replace(action, cost=int(found[1]))
            elif (found := _SPENDS.fullmatch(part)) and kind != "legendary":
                action = replace(action, pool=pool_key(found[2]), cost=int(found[1]))
            elif not _LAIR.fullmatch(part):
                kept.append(part)
        return f" ({', '.join(kept)})" if kept else ""

    name = _BARE_LIMIT.sub(r" (\1)", one_line(name).translate(str.maketrans("[]{}", "()()")))
    name += ")" * (name.count("(") > name.count(")"))
    name = _ASIDE.sub(without_limits, name).strip(" .:")
    name = re.sub(r"(?i)^multi(?:[- ]|ple )attacks?", "Multiattack", name)
    return replace(action, name=name[: MAX_NAME - _ROOM].strip())


def with_options_apart(passages: tuple[Passage, ...], kind: ActionKind) -> Iterator[tuple[Action, str]]:
    """Each action and its text. Those that one passage offers, as "Breath Weapons" does, share its limits."""
    offer: Action | None = None
    offered = 0  # how many options have followed it, of which there are at least two
    for at, passage in enumerate(passages):
        action, text = titled(passage.name, kind), tidy(passage.text)
        if offer and (_belongs(action.name, offer) or (offered == 1 and "(" not in passage.name)):
            offered += 1
            yield replace(offer, name=action.name), text
            continue
        offer = None
        options = [option for option in _OPTION.finditer(text) if not option[1].endswith(_NOT_OPTIONS)]
        intro = text[: options[0].start()] if options else text
        # Words with a figure of their own must stay, and so their options stay with them.
        rolls = (
            ANY_SAVE.search(intro) or ATTACK.search(intro) or ("random" not in intro and every_figure(intro))
        )
        if (offers := _OFFERS.search(intro)) and not rolls:
            shared = replace(action, pool=action.name if action.recharge or action.uses else action.pool)
            if len(options) > 1 or (options and options[0][0][0] == "\n"):
                if "random" in intro:
                    bands = (Band(face, (Use(option[1]),)) for face, option in enumerate(options, 1))
                    draw = Chance(f"1d{len(options)}", tuple(bands))
                    yield (
                        replace(action, pool=shared.pool, steps=() if shared.pool else (draw,)),
                        intro.strip(),
                    )
                elif offers["several"] and shared.pool:  # its one use would not pay for them all
                    yield action, text
                    continue
                elif offers["several"]:
                    yield action, intro.strip()
                for option, end in zip(
                    options, [option.start() for option in options[1:]] + [None], strict=True
                ):
                    yield replace(shared, name=option[1]), text[option.end() : end].strip()
                continue
            if not offers["several"] and passages[at + 1 :] and _belongs(passages[at + 1].name, shared):
                offer, offered = shared, 0
                continue
        yield action, text


def _belongs(name: str, offer: Action) -> bool:
    word = offer.name.lower().partition(" ")[0]
    return word in name.lower().split() and "(" not in name
