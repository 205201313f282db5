"""The plainer commands: hit points, the order, resources, and facts about a creature."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from tracker.commands.scene import Scene, credited, take_targets, take_who
from tracker.errors import Refused
from tracker.grammar.amounts import is_amount, take_amount, take_damage
from tracker.grammar.words import Words
from tracker.model import commands as c
from tracker.model.amendments import AnyAmendment
from tracker.model.requests import Redo, Undo
from tracker.rules.elements.pools import pools_of

Reader = Callable[[Words, Scene], c.Command | AnyAmendment | Undo | Redo]


def alone(command: c.Command | Undo | Redo) -> Reader:
    return lambda words, scene: command


def on_targets(make: Callable[..., c.Command], *more: object) -> Reader:
    return lambda words, scene: make(take_targets(words, scene), *more)


def _take_gain(words: Words) -> str:
    amount = take_amount(words)
    if amount.startswith("-"):
        raise Refused("The amount cannot be negative.")
    return amount


def damage(words: Words, scene: Scene) -> c.DealDamage:
    return damage_to(words, scene, take_targets(words, scene))


def damage_to(words: Words, scene: Scene, targets: tuple[int, ...]) -> c.DealDamage:
    command = c.DealDamage(
        targets, *take_damage(words, scene.rules), actor=credited(scene, targets, hostile=True)
    )
    while keyword := words.accept("crit", "nonlethal", "by"):
        if keyword == "by":
            command = replace(command, actor=take_who(words, scene).id)
        else:
            command = replace(command, **{"critical" if keyword == "crit" else "knock_out": True})
    return command


def heal(words: Words, scene: Scene) -> c.GiveHealing:
    return heal_to(words, scene, take_targets(words, scene))


def heal_to(words: Words, scene: Scene, targets: tuple[int, ...]) -> c.GiveHealing:
    amount = _take_gain(words)
    actor = take_who(words, scene).id if words.accept("by") else credited(scene, targets, hostile=False)
    return c.GiveHealing(targets, amount, actor)


def temp(words: Words, scene: Scene) -> c.GiveTempHp:
    return c.GiveTempHp(take_targets(words, scene), _take_gain(words))


def maxhp(words: Words, scene: Scene) -> c.ChangeMaxHp:
    targets = take_targets(words, scene)
    if words.peek()[:1] not in ("+", "-"):
        raise words.missing("a change with its sign, such as -7 or +5")
    return c.ChangeMaxHp(targets, take_amount(words))


def init(words: Words, scene: Scene) -> c.SetInitiative | c.RollInitiative:
    results: dict[int, int] = {}
    while not results or not words.done:
        targets = take_targets(words, scene, "a creature")
        if not results and words.accept("roll"):
            return c.RollInitiative(targets, "" if words.done else words.pick(scene.rules.skills, "a skill"))
        results |= dict.fromkeys(targets, words.number("the initiative"))
        words.accept(",")
    return c.SetInitiative(results)


def next_turn(words: Words, scene: Scene) -> c.NextTurn:
    return c.NextTurn(group=bool(words.accept("group")))


def ready(words: Words, scene: Scene) -> c.Ready:
    who = take_who(words, scene)
    if words.done:
        raise words.missing(f"what {who.label} will do, and when")
    return c.Ready(who.id, words.rest())


def move(words: Words, scene: Scene) -> c.Move:
    who = take_who(words, scene).id
    after = words.pick(("before", "after"), '"before" or "after"') == "after"
    return c.Move(who, take_who(words, scene).id, after)


def delay(words: Words, scene: Scene) -> c.Delay:
    return c.Delay(take_who(words, scene).id if words.accept("after") or not words.done else None)


def _change_resource(words: Words, scene: Scene, sign: int) -> c.ChangeResource:
    targets = take_targets(words, scene, "a creature")
    creature = scene.state.creatures[targets[0]].creature
    names = {name: name for name in pools_of(scene.rules, creature)}
    names |= {action.name: action.pool for action in creature.actions if action.pool in names}
    resource = names[words.pick(names, "something that it can spend")]
    count = words.number("how many", 1) if not words.done else None
    return c.ChangeResource(targets, resource, sign * count if count else 1 if sign > 0 else None)


def spend(words: Words, scene: Scene) -> c.ChangeResource:
    return _change_resource(words, scene, 1)


def restore(words: Words, scene: Scene) -> c.ChangeResource:
    return _change_resource(words, scene, -1)


def rest(words: Words, scene: Scene) -> c.Rest:
    long = words.pick(("short", "long"), '"short" or "long"') == "long"
    words.expect(lambda: scene.words_for_targets(many=True))
    if not (words.done or is_amount(words.peek(1))):
        return c.Rest(take_targets(words, scene), long)
    hit_dice, healing = {}, {}
    while not words.done:
        who = take_who(words, scene).id
        if words.peek().isdigit():
            hit_dice[who] = words.number("how many hit dice", 0)
        else:
            healing[who] = _take_gain(words)
        words.accept(",")
    party = take_targets(Words("party"), scene)
    return c.Rest(tuple(dict.fromkeys((*party, *hit_dice, *healing))), long, hit_dice, healing)


def text_detail(field: str) -> Reader:
    """The rest of the line becomes the detail, and nothing clears it."""

    def read(words: Words, scene: Scene) -> c.SetDetails:
        targets = take_targets(words, scene, "a creature")
        given: dict[str, Any] = {field: words.rest()}
        return c.SetDetails(targets, c.Details(**given))

    return read


def side(words: Words, scene: Scene) -> c.SetDetails:
    targets = take_targets(words, scene, "a creature")
    chosen: Any = words.pick(("party", "ally", "foe"), "a side")
    return c.SetDetails(targets, c.Details(side=chosen))


def dice(words: Words, scene: Scene) -> c.SetDetails:
    targets = take_targets(words, scene, "who rolls")
    return c.SetDetails(targets, c.Details(own_dice=words.pick(("own", "auto"), '"own" or "auto"') == "own"))


def roll(words: Words, scene: Scene) -> c.RollDice:
    return c.RollDice(take_amount(words, "the dice"))


def log(words: Words, scene: Scene) -> c.WriteNote:
    if words.done:
        raise words.missing("what to write")
    return c.WriteNote(words.rest())


def say(words: Words, scene: Scene) -> c.WriteNote:
    return replace(log(words, scene), public=True)
