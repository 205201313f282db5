"""Each passage beside what was built from it. Its rolls are carried, and what is left of it is told."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field

from msgspec.structs import replace

from tracker.importers.statblock.accounting import (
    INCLUDED,
    defences_in,
    every_figure,
    has_open_count,
    held_figures,
    too_many_attacks,
    unaccounted,
)
from tracker.importers.statblock.actions import Read
from tracker.importers.statblock.carrying import LIMIT, Carried, carried, delayed, only_rolled
from tracker.importers.statblock.casting import gives_only_figures
from tracker.importers.statblock.failing import with_its_failure
from tracker.importers.statblock.lazy import Lazy
from tracker.importers.statblock.leftovers import bears
from tracker.importers.statblock.multiattack import is_multiattack
from tracker.importers.statblock.phrases import DURATION
from tracker.importers.statblock.prose import CONDITION, number, one_line, sentences
from tracker.library.step_rewriting import with_steps_changed
from tracker.model import action as a
from tracker.model.creature import Creature, Trait
from tracker.model.element import Modifier, Moment, Trigger
from tracker.model.predicate import When

_ITSELF = r"(?:it|he|she|(?!an? |the (?:target|creature))[\w' -]{1,40}?)"
_MOMENTS: dict[Lazy, tuple[Moment, When]] = {
    Lazy(rf"^(?:when|if) {_ITSELF} (?:dies|is (?:killed|slain|destroyed)|(?:drops|is reduced) to 0)"): (
        "dies",
        (),
    ),
    Lazy(r"\b(?:that|who|creature) (?:\w+ ){0,5}hits [\w' -]{1,40} with (?:an? )?melee"): (
        "attacked",
        ("success", "melee"),
    ),
    Lazy(rf"^(?:when(?:ever)?|if|each time) {_ITSELF} takes (?:\w+ )?damage"): ("damaged", ()),
    Lazy(r"^at the start of (?:each of )?[\w' -]{1,40}? turns?,"): ("turn_start", ()),
    Lazy(r"^at the end of (?:each of )?[\w' -]{1,40}? turns?,"): ("turn_end", ()),
}
_OPEN_END = Lazy(
    rf"(?:(?P<state>{CONDITION}|cursed)(?: condition)?|of (?:its|their) turns)(?: for \w+ \w+,? or)?"
    r" (?P<end>(?:until|while) [^.;]{1,100})(?=[.;]|$)"
)
_NAMED_FOR_A_STATE = Lazy(rf"\b{CONDITION} (?-i:[A-Z])")
_JUDGED = Lazy(rf"if |target {CONDITION}")
_DICE_OF_THE_HIT = Lazy(r"\bhit:? [\d (\[]{1,8}d\d")
_ANSWERS = Lazy(r"(?:when(?:ever)?|after|on a hit)\b")
_IN_THE_NAME = Lazy(r"\([^()]*\b(?:only|while|when|if|phase|requires?)\b[^()]*\)")
_ALIKE = 0.25  # of their words
_MOST_COMPARED = 60  # sentences


@dataclass(eq=False)
class Entry:
    title: a.Action  # of the kind "trait", if it is one
    text: str  # as it is printed
    parts: list[a.Action | Trait] | None  # None stands for any part of the creature
    left: list[str] = field(default_factory=list)  # sentences that do not run, or not wholly
    follow_ups: list[a.Action] = field(default_factory=list)

    @property
    def name(self) -> str:
        """As the GM finds it, which may be with a number."""
        own = self.parts[0].name if self.parts and self.title.name in self.parts[0].name else self.title.name
        return own or "Unnamed text"

    @property
    def runs(self) -> bool:
        return self.parts is None or bool(self.follow_ups) or any(map(_runs, self.parts))

    def doubt(self, creature: Creature) -> str:
        """The figures that it prints and the creature lacks."""
        title, text = self.title, self.text
        acts = title.kind != "trait" and self.parts is not None
        parts = (self.parts, self.follow_ups)
        casting = {f"DC {creature.spell_dc}", f"{creature.spell_attack or 0:+} to hit"}
        held = casting if self.parts is None else held_figures(parts)
        held |= casting if gives_only_figures(text) else set()
        lost = unaccounted(title.name, _without_names(text, creature), held, acts=acts)
        if lost and self.parts is None:
            lost = unaccounted(title.name, text, held_figures(creature), acts=False)
        lost += ["its damage on a hit"] * _hits_for_nothing(self.parts or (), text)
        lost += [] if acts else defences_in(f"{title.name}: {text}", creature, parts)
        actions = (part for part in (*(self.parts or ()), *self.follow_ups) if isinstance(part, a.Action))
        bare = (step for action in actions for step in action.steps if isinstance(step, a.Chance))
        lost += [f"{step.dice}, which it only rolls" for step in bare if only_rolled(step, one_line(text))]
        if title.kind == "trait" and title.recharge and "limit" not in held:
            lost.append("its recharge")
        if is_multiattack(title) and self.parts and isinstance(routine := self.parts[0], a.Action):
            lost += ["its attacks"] * ("use" not in held)
            miscounted = too_many_attacks(text, routine) or ("use" in held and has_open_count(text))
            lost += ["the right number of attacks"] * miscounted
        return f"{self.name}: the tracker will not apply {', '.join(lost)}" if lost else ""

    def proviso(self) -> str:
        """What the GM must judge or apply in it, and the commands that help."""
        actions = [part for part in self.parts or () if isinstance(part, a.Action)]
        ways = [way.name for action in actions for way in action.alternatives if _JUDGED.match(way.name)]
        uses = [f"use {self.name} {way}" for way in ways] + [f"use {own.name}" for own in self.follow_ups]
        left = [words for words in self.left if not INCLUDED.search(words)]
        said = as_printed(list(filter(bears, left)) if self.title.kind == "trait" else left, self.text)
        acts_unasked = any(
            isinstance(part, Trait) and part.elements and not part.optional for part in self.parts or ()
        )
        if acts_unasked and (limit := _IN_THE_NAME.search(self.title.name)):
            said.append(
                f"It is always on, though its name says {limit[0]}: switch it off when that does not hold."
            )
        if not (self.runs and (said or uses)):
            return ""
        commands = f"[{'; '.join(uses).lower()}]" if uses else ""
        return f"{self.name}: {' '.join([commands, *said]).strip()}"


def _hits_for_nothing(parts: Iterable[a.Action | Trait], text: str) -> bool:
    """A follow-up may hold the dice, and the hit would still deal none."""
    first = (part.steps[0] for part in parts if isinstance(part, a.Action) and part.steps)
    bare = any(isinstance(step, a.Attack) and not step.damage for step in first)
    return bare and bool(_DICE_OF_THE_HIT.search(text))


def _runs(part: a.Action | Trait) -> bool:
    if isinstance(part, Trait):
        return bool(part.elements)
    return bool(part.alternatives or part.triggers) or any(
        not isinstance(step, a.Note) for step in part.steps
    )


def _without_names(text: str, creature: Creature) -> str:
    """An attack that is called "Poisoned Blade" poisons nobody by being named."""
    for name in (action.name for action in creature.actions) if _NAMED_FOR_A_STATE.search(text) else ():
        text = text.replace(name, "it") if " " in name and _NAMED_FOR_A_STATE.search(name) else text
    return text


def in_order(text: str, *groups: list[str] | tuple[str, ...]) -> list[str]:
    """Once each, and whole, though a group may have only the start of one."""
    pieces = [piece for group in groups for piece in group]
    found = [whole for whole in sentences(text) if any(piece in whole for piece in pieces)] if pieces else []
    return list(
        dict.fromkeys([*found, *(piece for piece in pieces if not any(piece in own for own in found))])
    )


def completed(read: Read, text: str, source: str, taken: set[str]) -> tuple[Read, list[a.Action]]:
    """The action with what it leaves in its notes, and its follow-ups. `text` is the reworded `source`."""
    action, left = read.action, in_order(text, read.left, read.unread)
    if not left:
        return read, []
    label = action.name.partition(" (")[0]
    action = with_its_failure(_with_its_damage(action, text), text, left)
    found = carried(label.lower(), text, left, [action], acts=True)
    if found and not _runs(action) and not is_multiattack(action):
        # One that answers something is no use of a turn, and its limits must be on its dice.
        answers = action.kind == "action" and len(found) == 1 == len(left) and _ANSWERS.match(text)
        if answers or found[0].is_at_once(text, chosen=action.kind != "action"):
            action = replace(action, kind="trait") if answers else action
            action, found = found[0].action(action, text), found[1:]
            action = action if action.uses or action.recharge or found else limited_by(action, text)
    elif later := delayed(action, read.unread):
        own, at_once = later
        found.insert(
            0,
            Carried(
                own.steps, [next(words for words in left if own.lead in words)], own.lead, own.alternatives
            ),
        )
        action = action if at_once else replace(action, steps=(), alternatives=())
        left = left if at_once else sentences(text)
    follow_ups = list(follow_ups_of(a.Action(f"After {label}"), found, taken, source))
    pointers: dict[str, str] = {}
    for own, follow_up in zip(found, follow_ups, strict=True):
        pointers[own.sentences[0]] = f"{pointers.get(own.sentences[0], '')} [use {follow_up.name.lower()}]"
    return Read(noted(action, left, pointers, source), left), follow_ups


def _with_its_damage(action: a.Action, text: str) -> a.Action:
    """A lone save for half of the one damage in its text, however that is worded."""
    save = action.steps[0] if action.steps and not action.alternatives else None
    if (
        not isinstance(save, a.Save)
        or save.damage
        or sum("d" in figure for figure in every_figure(text)) != 1
    ):
        return action
    loose = (own.steps[0] for own in carried("", text, sentences(text), [], acts=True)[:1])
    halved = next((step for step in loose if isinstance(step, a.Save) and step.half), None)
    return (
        replace(action, steps=(replace(save, damage=halved.damage, half=True), *action.steps[1:]))
        if halved
        else action
    )


def follow_ups_of(title: a.Action, found: list[Carried], taken: set[str], source: str) -> Iterator[a.Action]:
    """The first has the title's limits."""
    for own in found:
        names = (title.name, *(f"{title.name} {count}" for count in range(2, len(taken) + 3)))
        name = next(name for name in names if name.lower() not in taken)
        taken.add(name.lower())
        text = " ".join(as_printed(own.sentences, source))
        action = own.action(replace(title, name=name, kind="trait", text=text))
        yield noted(
            action if title.uses or title.recharge else limited_by(action, text), own.sentences, {}, source
        )
        title = a.Action(title.name)


def is_follow_up(action: a.Action, passages: Collection[str]) -> bool:
    """Whether it was made from a passage of one of these names."""
    name = action.name.removeprefix("After ").rstrip("0123456789").strip()
    return action.kind == "trait" and any(name == own.partition(" (")[0] for own in passages)


def reminders(follow_ups: list[a.Action]) -> tuple[Trigger, ...]:
    """A trait's follow-up is named in the log at the moment when it may be due."""
    due: dict[tuple[Moment, When], list[str]] = {}
    for action in follow_ups:
        moment = next((moment for words, moment in _MOMENTS.items() if words.search(action.text)), None)
        if moment and not isinstance(action.steps[0], a.Chance | a.Check):
            due.setdefault(moment, []).append(f"use {action.name.lower()}")
    return tuple(
        Trigger((on,), (a.Note(f"If it applies: {'; '.join(uses)}"),), when=when, says="")
        for (on, when), uses in due.items()
    )


def limited_by(action: a.Action, text: str) -> a.Action:
    """With the uses that the text gives."""
    if not (found := LIMIT.search(text)):
        return action
    return replace(
        action, uses=number(found[1]), per="day" if found[2].lower() in ("day", "long rest") else "rest"
    )


def as_printed(said: list[str], source: str) -> list[str]:
    """The author's own sentences, of which these may be rewordings."""
    own = [own.removeprefix("Hit: ") for own in sentences(one_line(source))] if said else []

    def nearest(sentence: str) -> str:
        if sentence in own or len(own) > _MOST_COMPARED:
            return sentence
        words = set(sentence.lower().split())
        likeness, best = max(
            (len(words & (theirs := set(text.lower().split()))) / len(words | theirs), text)
            for text in own or [""]
        )
        return best if likeness > _ALIKE else sentence

    return list(dict.fromkeys(nearest(sentence.removeprefix("Hit: ")) for sentence in said))


def _with_its_end(effect: a.AddEffect, left: list[str]) -> a.AddEffect:
    """An end that only the GM can see coming is shown on the bearer, who would seem to have none."""
    ends = (found for sentence in left for found in _OPEN_END.finditer(sentence))
    own = next((end for end in ends if not end["state"] or end["state"].lower() == effect.name), None)
    burns = any(isinstance(element, Modifier) and element.kind == "ongoing" for element in effect.elements)
    if (
        not own
        or effect.note
        or effect.during
        or effect.duration.until
        or not (own["state"] or burns)
        or DURATION.fullmatch(own["end"])
    ):
        return effect
    return replace(effect, note=own["end"])


def noted(action: a.Action, left: list[str], pointers: dict[str, str], source: str) -> a.Action:
    """Each sentence is in a note, in the author's words and with the commands for its follow-ups."""
    told: set[str] = set()
    words = {sentence: as_printed([sentence], source)[0] + pointers.get(sentence, "") for sentence in left}

    def pointed(step: a.Step) -> a.Step:
        if isinstance(step, a.AddEffect):
            return _with_its_end(step, left)
        if not isinstance(step, a.Note):
            return step
        pieces = sentences(step.text)
        wholes = [
            next((whole for whole in left if whole.endswith(piece) or whole.startswith(piece)), piece)
            for piece in pieces
        ]
        told.update(wholes)
        return replace(step, text=" ".join(dict.fromkeys(words.get(whole, whole) for whole in wholes)))

    action = with_steps_changed(action, pointed)
    if not (untold := dict.fromkeys(words[sentence] for sentence in left if sentence not in told)):
        return action
    note = a.Note(" ".join(untold))

    def with_note(steps: tuple[a.Step, ...]) -> tuple[a.Step, ...]:
        match steps:
            case (a.Attack() as attack,):  # whose ways can be combined only while it stands alone
                return (replace(attack, hit=(*attack.hit, note)),)
        return (*steps, note)

    ways = tuple(replace(way, steps=with_note(way.steps)) for way in action.alternatives)
    return replace(action, steps=with_note(action.steps), alternatives=ways)
