"""The abilities that many creatures share, for which a stat block gives only a name and some figures."""

import re
from collections.abc import Callable, Mapping

from msgspec.structs import replace

from tracker.importers.pathfinder.block import Ability, pathfinder
from tracker.importers.pathfinder.outcomes import immunity
from tracker.importers.pathfinder.phrases import DAMAGE, SAVE, damage_in, note
from tracker.importers.pathfinder.saves import finished
from tracker.model import action as a
from tracker.model.element import Trigger

Steps = tuple[a.Step, ...]
Strikes = Mapping[str, a.Action]
_LONGEST_SUMMARY = 100
_A_MINUTE = a.Duration(10)


def stock_steps(ability: Ability, strikes: Strikes) -> Steps | None:
    """None for any other ability, and for one of these that lacks its figures."""
    name = ability.stock or re.sub(r" [(\d].*", "", ability.name.lower())
    if not ability.stock and len(ability.text) > _LONGEST_SUMMARY:  # it is spelt out, so it may differ
        return None
    steps = _STOCK[name](ability, strikes) if name in _STOCK else None
    return steps and (*(note(line) for line in ability.text.splitlines()[1:]), *steps)


def _save(ability: Ability, usual: str, **branches: Steps | None) -> a.Save | None:
    """A book gives the DC alone."""
    named, found = SAVE.search(ability.text), re.search(r"DC (\d{1,3})", ability.text)
    return replace(a.Save(named[4].lower() if named else usual, int(found[1])), **branches) if found else None


def _damage(ability: Ability) -> tuple[a.DamagePart, ...]:
    found = DAMAGE.search(ability.text)
    return damage_in(found[0]) if found else ()


def _strike_damage(ability: Ability, strikes: Strikes) -> tuple[a.DamagePart, ...]:
    """The damage of the Strike that the ability's first line names."""
    words = ability.text.partition("\n")[0].lower()
    named = [name for name in strikes if re.search(rf"\b{re.escape(name.removesuffix('s'))}", words)]
    attack = strikes[max(named, key=len)].steps[0] if named else None
    return attack.damage if isinstance(attack, a.Attack) else _damage(ability)


def _largest(ability: Ability) -> str:
    found = re.match(r"\w+", ability.text.lower())
    return found[0] if found and found[0] in pathfinder().sizes else ""


def _maneuver(name: str) -> Callable[[Ability, Strikes], Steps]:
    """As anyone's, but apart from the multiple attack penalty."""

    def steps(ability: Ability, _: Strikes) -> Steps:
        (check,) = next(action.steps for action in pathfinder().actions if action.name == name)
        return (*(note(line) for line in ability.text.splitlines()[:1]), replace(check, attack=False))

    return steps


def _constrict(ability: Ability, _: Strikes, *, sleeps: bool = False) -> Steps | None:
    save, damage = _save(ability, "fortitude"), _damage(ability)
    if not (save and damage):
        return None
    save = replace(save, damage=damage, basic=True)
    if not sleeps:
        return (save,)
    spared = immunity(ability.name)
    out = a.AddEffect("unconscious", when=(f"not other has {spared.lower()}",))
    return (replace(save, failure=(out,), success=(a.AddEffect(spared, _A_MINUTE),)),)


def _trample(ability: Ability, strikes: Strikes) -> Steps | None:
    save, damage = _save(ability, "reflex"), _strike_damage(ability, strikes)
    victims = a.Victims(_largest(ability)) if _largest(ability) else None
    return (replace(save, damage=damage, basic=True, victims=victims),) if save and damage else None


def _rend(ability: Ability, strikes: Strikes) -> Steps | None:
    return (a.Damage(damage),) if (damage := _strike_damage(ability, strikes)) else None


def _inside(ability: Ability, name: str, escape: int | str) -> Steps:
    """Grabbed, slowed and hurt, now and as each of its turns ends."""
    hurt = (a.Damage(damage),) if (damage := _damage(ability)) else ()
    rupture = re.search(r"Rupture \d+", ability.text)
    ticks = (Trigger(("turn_end",), hurt),) if hurt else ()
    remark = ", ".join(filter(None, ("cannot breathe", rupture and rupture[0])))
    return (
        a.AddEffect(name, elements=ticks, note=remark, escape=escape),
        a.RemoveEffect("grabbed", mine=True),
        a.RemoveEffect("restrained", mine=True),
        a.AddEffect("immobilized", during=name),
        a.AddEffect("off-guard", during=name),
        a.AddEffect("slowed", during=name, level=1),
        *hurt,
    )


def _swallow(ability: Ability, _: Strikes) -> Steps:
    fits = (f"other size <= {_largest(ability)}",) if _largest(ability) else ()
    swallowed = _inside(ability, "swallowed", "{passive athletics}")
    return (
        a.Check(
            ("athletics",), "{other passive reflex}", success=swallowed, by="self", attack=True, when=fits
        ),
    )


def _engulf(ability: Ability, _: Strikes) -> Steps | None:
    escape = re.search(r"Escape DC (\d+)", ability.text)
    save = _save(
        ability,
        "reflex",
        failure=_inside(ability, "engulfed", int(escape[1]) if escape else "{passive athletics}"),
    )
    return (save,) if save else None


def _frightful_presence(ability: Ability, _: Strikes) -> Steps | None:
    immune = a.AddEffect(immunity(ability.name), _A_MINUTE)
    success, failure, fumble = ((a.AddEffect("frightened", level=level), immune) for level in (1, 2, 4))
    save = _save(ability, "will", critical=(immune,), success=success, failure=failure, fumble=fumble)
    return (finished(save, ability.name),) if save else None


def _stench(ability: Ability, _: Strikes) -> Steps | None:
    sickened, slowed = a.AddEffect("sickened", level=1), a.AddEffect("slowed", level=1, during="sickened")
    immune = a.AddEffect(immunity(ability.name), _A_MINUTE)
    save = _save(ability, "fortitude", success=(immune,), failure=(sickened,), fumble=(sickened, slowed))
    return (finished(save, ability.name),) if save else None


def _buck(ability: Ability, _: Strikes) -> Steps | None:
    falls, bruise = a.AddEffect("prone"), a.Damage((a.DamagePart("1d6", "bludgeoning"),))
    save = _save(ability, "reflex", failure=(falls,), fumble=(falls, bruise))
    return (save,) if save else None


def _reactive_strike(ability: Ability, strikes: Strikes) -> Steps | None:
    """With its first melee Strike, unless it is limited to another."""
    melee = [action for action in strikes.values() if getattr(action.steps[0], "reach", "") == "melee"]
    named = [action for action in melee if action.name.lower() in f"{ability.name} {ability.text}".lower()]
    remarks = (note(line) for line in ability.text.splitlines()[:1])
    return (*remarks, a.Use((named or melee)[0].name)) if melee else None


_STOCK: dict[str, Callable[[Ability, Strikes], Steps | None]] = {
    **dict.fromkeys(("grab", "improved grab"), _maneuver("Grapple")),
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
