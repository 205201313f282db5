"""What a correction did, for the log and for its preview."""

from collections.abc import Iterable

from tracker.model.corrections import Difference, Mention, Standing
from tracker.model.events import Corrected
from tracker.wording.lines import Line, Span, line
from tracker.wording.words import STATUSES, aside, counted, gathered, joined, side_role

_DEEDS = {
    "announce_hit": "hit",
    "call_save": "save",
    "call_check": "check",
    "deal_damage": "damage",
    "give_healing": "healing",
    "give_temp_hp": "temporary hit points",
    "next_turn": "turn",
    "turn_start": "turn",
    "add": "creatures joining",
    "set_details": "details",
    "write_note": "note",
    "ready": "readied action",
    "set_fate": "ruling on life and death",
    "change_max_hp": "maximum hit points",
    "change_resource": "spending",
    "call_wave": "the wave",
    "mark_area": "area",
    "set_initiative": "initiative",
    "roll_initiative": "initiative",
    "roll_dice": "roll",
    "end_fight": "the end of the fight",
}
_OPENINGS = {"amendment": "an amendment to ", "turn_start": "the start of "}
_HOW = {"amended": "amended", "dropped": "dropped", "preceded": "put before"}


def mention_spans(mention: Mention) -> list[Span]:
    """`B1's Club → Ana (B1 is dead)`."""
    actors, targets = (
        gathered((text, "strong") for text in labels) for labels in (mention.actors, mention.aimed_at)
    )
    deed = mention.name or _DEEDS.get(mention.do, mention.do.replace("_", " "))
    return [
        (_OPENINGS.get(mention.do, ""), "plain"),
        *actors,
        ("'s " * bool(actors) + ("end of " * (mention.do == "clear_condition")) + deed, "plain"),
        (" → " * bool(targets), "plain"),
        *targets,
        aside(mention.why),
    ]


def correction_heading(event: Corrected) -> Line:
    back = counted(event.back, "entry", "entries")
    named = mention_spans(event.entry)
    if (event.how, event.entry.do) == ("dropped", "turn_start"):  # that turn may still begin, but later
        named[0] = "the next that led to ", "plain"
    return line((f"Corrected, {back} back: ", "warning"), f"{_HOW[event.how]} ", named)


def differences_line(differences: Iterable[Difference]) -> Line:
    alike: dict[tuple[Span, ...], list[Span]] = {}
    for difference in differences:
        alike.setdefault(tuple(_change(difference)), []).append(
            (difference.label, side_role(difference.side))
        )
    changes = joined(([*gathered(labels), (" ", "plain"), *spans] for spans, labels in alike.items()), "; ")
    return line(("Now: ", "strong"), changes) if changes else line(("Everyone stands as before", "dim"))


def correction_lines(event: Corrected) -> list[Line]:
    """What differs now."""
    lines = [differences_line(event.differences)]
    if event.left_out:
        lines.append(line(("Left out: ", "warning"), joined(map(mention_spans, event.left_out), "; ")))
    if event.passed_over:
        idle = gathered((text, "strong") for text in event.passed_over)
        lines.append(line(("A turn has passed unused for ", "warning"), idle))
    if event.turn:
        lines.append(line(("The turn is now ", "warning"), (event.turn, "strong"), "'s"))
    return lines


def _change(difference: Difference) -> list[Span]:
    was, now = difference.was, difference.now
    if was is None or now is None:
        return [("in the fight" if now else "not in the fight", "warning")]
    parts: list[list[Span]] = []
    if was.hp != now.hp:
        parts.append([(f"{was.hp} → ", "dim"), (f"{now.hp} hp", "good" if now.hp > was.hp else "damage")])
    if was.temp_hp != now.temp_hp:
        parts.append([(f"{was.temp_hp} → {now.temp_hp} temp", "plain")])
    if was.status != now.status:
        return joined([*parts, [STATUSES[now.status]]])
    return joined([*parts, *_states(was, now)])


def _states(was: Standing, now: Standing) -> list[list[Span]]:
    words = [name for name in now.conditions if name not in was.conditions]
    words += [f"not {name}" for name in was.conditions if name not in now.conditions]
    if was.concentrating != now.concentrating:
        words.append(f"concentrating on {now.concentrating}" if now.concentrating else "not concentrating")
    return [[(word, "effect")] for word in words]
