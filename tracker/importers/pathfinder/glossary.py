"""The abilities that many creatures share, for which a stat block gives only a name and some figures."""

import re
from collections.abc import Callable, Mapping

from msgspec.structs import replace

from tracker.importers.pathfinder.block import Ability, pathfinder
from tracker.importers.pathfinder.endings import OWN_GRIP
from tracker.importers.pathfinder.named_spells import by_degree
from tracker.importers.pathfinder.notes import any_told, remark, shown
from tracker.importers.pathfinder.phrases import DAMAGE, SAVE, SIZES, damage_in, pattern, sentences
from tracker.importers.pathfinder.pieces import Scope, Steps, immunity
from tracker.importers.pathfinder.rolls import Roll, joined_up, sparing_the_immune
from tracker.importers.pathfinder.saves import maneuver
from tracker.importers.pathfinder.sequels import read_sequel
from tracker.importers.pathfinder.subjects import HELD
from tracker.model import action as a
from tracker.model.element import Bonus, Degree, Element, Trigger
from tracker.model.predicate import Combination

Strikes = Mapping[str, a.Action]
_LONGEST_SUMMARY = 100
_A_MINUTE = a.Duration(10)
_FIGURES = pattern(
    rf"(?-i:{DAMAGE.pattern})|{SAVE.pattern}|(?:escape )?DC \d+"
    rf"|rupture \d+|\d+ feet|(?:{SIZES})(?: or smaller)?|\W"
)
_AURAS = {
    "frightful presence": "{} on entering, for frightened 0, 1, 2 or 4; then immune for 1 minute",
    "stench": "{} on entering or as its turn starts, or sickened 1; once over it, immune for 1 minute",
}
_AIRLESS = "cannot breathe; "
_FULL = "filling the gullet"  # one of the largest size leaves no room for another


def stock_name(ability: Ability) -> str:
    """Nothing for one that is spelt out, since it may differ."""
    name = ability.stock or re.sub(r" [(\d].*", "", ability.name.lower())
    return name if name in _STOCK and (ability.stock or len(ability.text) <= _LONGEST_SUMMARY) else ""


def stock_steps(ability: Ability, strikes: Strikes) -> Steps | None:
    """None for any other ability, and for one of these that lacks its figures."""
    steps = _STOCK[name](ability, strikes) if (name := stock_name(ability)) else None
    steps = steps and tuple(map(_out_of_reach, steps))
    names = "|".join(rf"{re.escape(name.removesuffix('s'))}s?" for name in strikes) or "$^"
    remarks = []
    for sentence in sentences(ability.text) if steps else ():
        if not (steps and re.sub(rf"(?i){names}|\W", "", _FIGURES.sub(" ", sentence))):
            continue
        if more := _with_sequel(steps, sentence, ability):
            steps = more
        else:
            is_restated = re.match(
                rf"(?i)this aura functions as [^,]*{name}[^,]*(?:, but [^,]* until [^,]*)?$", sentence
            )
            remarks.append(shown(sentence) if is_restated else remark(sentence, ability.name))
    return steps and (*remarks, *steps)


def _with_sequel(steps: Steps, sentence: str, ability: Ability) -> Steps | None:
    """With what the creature's own words add to the usual save, if all of that is understood."""
    save = steps[0]
    if not (isinstance(save, a.Save) and isinstance(save.dc, int)):
        return None
    roll = Roll(save, Scope(ability.name, dc=save.dc, save=save.save), by_degree(save))
    if not read_sequel(roll, sentence) or any(map(any_told, roll.results)):
        return None
    critical, success, failure, fumble = roll.results
    return (
        replace(roll.step, critical=critical, success=success, failure=failure, fumble=fumble),
        *steps[1:],
    )


def _out_of_reach(step: a.Step) -> a.Step:
    if isinstance(step, a.AddEffect) and step.name == "swallowed":
        safe = Trigger(
            ("before_attacked",), (a.Cancel(),), when=("source",), says="its swallower cannot attack it"
        )
        cut = shown("Others can cut the swallowed free with 3 actions in all. Then: clear WHO swallowed")
        trapped = Trigger(("dies",), (cut,), whose="source", says="")
        waits = Trigger(("turn_start",), (cut,), when=("source dead",), says="")
        return replace(step, elements=(*step.elements, safe, trapped, waits))
    return a.with_branches(step, lambda steps: tuple(map(_out_of_reach, steps)))


def with_air(step: a.Step) -> a.Step:
    """For one that is held as if swallowed, but can breathe."""
    if isinstance(step, a.AddEffect):
        return replace(step, note=step.note.removeprefix(_AIRLESS))
    return a.with_branches(step, lambda steps: tuple(map(with_air, steps)))


def aura_words(ability: Ability, steps: Steps) -> str | None:
    """For the commonest, in place of the long words that their steps would make at each turn."""
    words, save = _AURAS.get(stock_name(ability)), steps[0]
    return words.format(f"{save.save.title()} DC {save.dc}") if words and isinstance(save, a.Save) else None


def _save(ability: Ability, usual: str, **branches: Steps | None) -> a.Save | None:
    """A book gives the DC alone."""
    named, found = SAVE.search(ability.text), re.search(r"DC (\d{1,3})", ability.text)
    return replace(a.Save(named[4].lower() if named else usual, int(found[1])), **branches) if found else None


def _damage(ability: Ability) -> tuple[a.DamagePart, ...]:
    found = DAMAGE.search(ability.text)
    return damage_in(found[0]) if found else ()


def strike_named(ability: Ability, strikes: Strikes) -> str:
    """In the ability's first line."""
    words = ability.text.partition("\n")[0].lower()
    named = (name for name in strikes if re.search(rf"\b{re.escape(name.removesuffix('s'))}", words))
    return max(named, key=len, default="")


def _strike_damage(ability: Ability, strikes: Strikes) -> tuple[a.DamagePart, ...]:
    attack = strikes[name].steps[0] if (name := strike_named(ability, strikes)) else None
    return attack.damage if isinstance(attack, a.Attack) else _damage(ability)


def _largest(ability: Ability) -> str:
    found = re.match(r"\w+", ability.text.lower())
    return found[0] if found and found[0] in pathfinder().sizes else ""


def _maneuver(name: str) -> Callable[[Ability, Strikes], Steps]:
    """As anyone's, but apart from the multiple attack penalty."""
    return lambda *_: (replace(maneuver(name), attack=False),)


def _grab(*_: object) -> Steps:
    """It keeps hold of one whom it has already, without a check."""
    check = replace(maneuver("Grapple"), attack=False, when=(Combination(none=HELD),), says=None)
    grips = (step for step in (*check.success, *(check.critical or ())) if isinstance(step, a.AddEffect))
    return (*(replace(grip, when=(f"other held {grip.name}",), says="") for grip in grips), check)


def _constrict(ability: Ability, _: Strikes, *, sleeps: bool = False) -> Steps | None:
    save, damage = _save(ability, "fortitude"), _damage(ability)
    if not (save and damage):
        return None
    save = replace(save, damage=damage, basic=True)
    if not sleeps:
        return (save,)
    spared = a.AddEffect(immunity(ability.name), _A_MINUTE, tags=("unconscious",))
    save = replace(save, failure=tuple(joined_up([a.AddEffect("unconscious")])), success=(spared,))
    return (sparing_the_immune(save, ability.name),)


def _trample(ability: Ability, strikes: Strikes) -> Steps | None:
    save, damage = _save(ability, "reflex"), _strike_damage(ability, strikes)
    victims = a.Victims(_largest(ability)) if _largest(ability) else None
    return (replace(save, damage=damage, basic=True, victims=victims),) if save and damage else None


def _rend(ability: Ability, strikes: Strikes) -> Steps | None:
    return (a.Damage(damage),) if (damage := _strike_damage(ability, strikes)) else None


def _inside(ability: Ability, name: str, escape: int | str, lasts: a.Duration) -> Steps:
    """Grabbed, slowed and hurt, now and as each of its turns ends, until it escapes or cuts its way out."""
    hurt = (a.Damage(damage),) if (damage := _damage(ability)) else ()
    elements: list[Element] = [
        *pathfinder().conditions["grabbed"].elements,
        Bonus(
            ("attack",),
            "2",
            when=("source", "not other off-guard"),
            announced=True,
            says="its captor is off-guard to it",
        ),
        *[Trigger(("turn_end",), hurt, when=("not source dead",))] * bool(hurt),
    ]
    if rupture := re.search(r"Rupture (\d+)", ability.text):
        elements += _cutting_free(int(rupture[1]))
    return (
        a.AddEffect(name, lasts, tuple(elements), note=_AIRLESS + "only light weapons", escape=escape),
        a.RemoveEffect("grabbed", mine=True),
        a.RemoveEffect("restrained", mine=True),
        a.AddEffect("immobilized", during=name),
        a.AddEffect("off-guard", during=name),
        a.AddEffect("slowed", during=name, level=1),
        *hurt,
    )


def _cutting_free(rupture: int) -> tuple[Trigger, Trigger]:
    """Of a blow with other types too, the GM says whether enough of it cuts."""
    cuts = ("piercing", "slashing")
    others = tuple(kind for kind in pathfinder().damage_types if kind not in (*cuts, "precision"))
    when = (f"damage >= {rupture}", Combination(any=cuts))
    frees = Trigger(("damaged",), (a.RemoveEffect(),), whose="source")
    says = f"{rupture} piercing or slashing damage to its captor at once frees it"
    return (
        replace(frees, when=(*when, Combination(none=others)), says=says),
        replace(frees, when=(*when, Combination(any=others)), offer=True, says=""),
    )


def _swallow(ability: Ability, _: Strikes) -> Steps:
    swallowed, largest = _inside(ability, "swallowed", OWN_GRIP, a.Duration()), _largest(ability)
    if largest:
        swallowed += (a.AddEffect(_FULL, during="swallowed", when=(f"other size = {largest}",), says=""),)
    fits = (f"other size <= {largest}", f"holding {_FULL} = 0") if largest else ()
    return (
        a.Check(
            ("athletics",), "{other passive reflex}", success=swallowed, by="self", attack=True, when=fits
        ),
    )


def _engulf(ability: Ability, _: Strikes) -> Steps | None:
    escape = re.search(r"Escape DC (\d+)", ability.text)
    inside = _inside(ability, "engulfed", int(escape[1]) if escape else OWN_GRIP, a.Duration(source="alive"))
    save = _save(ability, "reflex", failure=inside, success=(shown("The target is pushed aside, or ahead"),))
    helpless = Degree(("save",), becomes="critical failure", when=("not able",))
    return (replace(save, when=("other size <= size",), elements=(helpless,)),) if save else None


def _frightful_presence(ability: Ability, _: Strikes) -> Steps | None:
    immune = a.AddEffect(immunity(ability.name), _A_MINUTE, tags=("one source",))
    success, failure, fumble = ((a.AddEffect("frightened", level=level), immune) for level in (1, 2, 4))
    save = _save(ability, "will", critical=(immune,), success=success, failure=failure, fumble=fumble)
    return (sparing_the_immune(save, ability.name),) if save else None


def _stench(ability: Ability, _: Strikes) -> Steps | None:
    immune = a.AddEffect(immunity("Stench"), _A_MINUTE)
    recovers = Trigger(("effect_ends",), (immune,), says="then immune for 1 minute")
    sickened = a.AddEffect("sickened", level=1, elements=(recovers,))
    slowed = a.AddEffect("slowed", level=1, during="sickened")
    save = _save(ability, "fortitude", success=(immune,), failure=(sickened,), fumble=(sickened, slowed))
    return (sparing_the_immune(save, "Stench"),) if save else None


def _buck(ability: Ability, _: Strikes) -> Steps | None:
    falls, bruise = a.AddEffect("prone"), a.Damage((a.DamagePart("1d6", "bludgeoning"),))
    save = _save(ability, "reflex", failure=(falls,), fumble=(falls, bruise))
    return (save,) if save else None


def _reactive_strike(ability: Ability, strikes: Strikes) -> Steps | None:
    """With its first melee Strike, unless it is limited to another."""
    melee = [action for action in strikes.values() if getattr(action.steps[0], "reach", "") == "melee"]
    named = [action for action in melee if action.name.lower() in f"{ability.name} {ability.text}".lower()]
    return (a.Use((named or melee)[0].name),) if melee else None


_STOCK: dict[str, Callable[[Ability, Strikes], Steps | None]] = {
    "grab": _grab,
    "improved grab": _maneuver("Grapple"),
    **dict.fromkeys(("knockdown", "improved knockdown"), _maneuver("Trip")),
    **dict.fromkeys(("push", "improved push"), _maneuver("Shove")),
    **dict.fromkeys(("reactive strike", "attack of opportunity"), _reactive_strike),
    "constrict": _constrict,
    "greater constrict": lambda ability, strikes: _constrict(ability, strikes, sleeps=True),
    "trample": _trample,
    "rend": _rend,
    "swallow whole": _swallow,
    "engulf": _engulf,
    "frightful presence": _frightful_presence,
    "stench": _stench,
    "buck": _buck,
}
