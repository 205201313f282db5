"""An action's steps in words: in brief for a menu, and in full for a stat block."""

from collections.abc import Iterable
from itertools import groupby

from tracker.model import action as a
from tracker.model.creature import Creature
from tracker.model.predicate import When
from tracker.model.ruleset import RuleSet
from tracker.rules.d20.stat_bonuses import attack_terms, total
from tracker.wording.elements import elements_words
from tracker.wording.predicates import amount_words, when_words
from tracker.wording.words import aside, listed, signed, term_name, time_words

_FATES = {
    "down": "it drops to 0",
    "dying": "it is dying",
    "stable": "it is stable",
    "dead": "it dies",
    "gone": "it is gone",
    "turned": "it changes sides",
}


def damage_words(rules: RuleSet, parts: Iterable[a.DamagePart]) -> str:
    return " + ".join(
        " ".join(
            filter(
                None,
                (
                    amount_words(rules, part.dice),
                    "persistent" * part.persistent,
                    part.type,
                    part.when and when_words(rules, (part.when,)),
                ),
            )
        )
        for part in parts
    )


def _phrases(*phrases: str) -> str:
    return ", ".join(filter(None, phrases))


def _proviso(step: a.Step) -> When:
    """Its `when`, less what goes without saying: that its anchor is there, and that a success holds."""
    plain = {f"other held {step.during}"} if isinstance(step, a.AddEffect) else set()
    if isinstance(step, a.Save):
        plain = {f"not other held {won.name}" for won in step.success if isinstance(won, a.AddEffect)}
    return tuple(clause for clause in step.when if clause not in plain)


def _victims(victims: a.Victims | None) -> str:
    if victims is None:
        return ""
    return _phrases(
        victims.largest and f"{victims.largest.capitalize()} or smaller",
        f"{listed(victims.only, 'or')} only" * bool(victims.only),
        f"not {listed(victims.unless, 'or')}" * bool(victims.unless),
    )


def _times(count: int) -> str:
    return f"{count}× " if count > 1 else ""


def _clause(sentence: str) -> str:
    return sentence if sentence.endswith(" ft.") else sentence.removesuffix(".")


def _owners(creature: Creature) -> str:
    """`the mummy's`, `Ysolde's`. Without a name it is a spell or a trigger, which anyone may have."""
    if not creature.name:
        return "its source's"
    return f"the {creature.name.lower()}'s" if creature.challenge else f"{creature.name}'s"


class StepWords:
    def __init__(self, rules: RuleSet, creature: Creature, *, full: bool, other: str = "the target") -> None:
        """`other` is what a `when` calls the other creature."""
        self.rules, self.creature, self.full, self.other = rules, creature, full, other

    def of(self, steps: Iterable[a.Step]) -> str:
        if not self.full:
            return ", ".join(filter(None, (self._step(step) for step in steps if step.says != "")))
        groups = groupby(steps, key=lambda step: _proviso(step) if step.says is None else ())
        return "; ".join(filter(None, (self._guarded(when, list(group)) for when, group in groups)))

    def _guarded(self, when: When, steps: list[a.Step]) -> str:
        """A `when` goes first wherever it could be taken for that of the last part only."""
        parts = list(filter(None, (self._step(step) if step.says is None else step.says for step in steps)))
        if not (when and parts):
            return "; ".join(parts)
        condition = when_words(self.rules, when).replace("the other", self.other)
        if len(parts) == 1 and not isinstance(steps[0], a.Attack | a.Save | a.Check | a.Budget | a.Each):
            return f"{parts[0]} {condition}"
        return f"{condition}: {', '.join(parts)}"

    def _step(self, step: a.Step) -> str:
        on_itself = " (self)" * (getattr(step, "to", "") == "self")
        match step:
            case a.Attack():
                return self._attack(step)
            case a.Save():
                return self._save(step)
            case a.Damage():
                damage = (
                    damage_words(self.rules, step.damage) + ", halved" * step.half + ", doubled" * step.double
                )
                return f"{_times(step.times)}{damage}{on_itself}"
            case a.Heal():
                limit = step.up_to and f", up to {amount_words(self.rules, step.up_to)}"
                return (
                    f"heals {amount_words(self.rules, step.dice)}{' in all' * step.shared}{limit}{on_itself}"
                )
            case a.TempHp():
                kind = "hp in its form" if step.pool else "temp hp"
                return f"{amount_words(self.rules, step.dice)} {kind}{on_itself}"
            case a.Drain():
                if step.restores:
                    return "restores its maximum hp"
                if step.hit_points:
                    return f"loses {amount_words(self.rules, step.dice)} hp"
                dealt = step.dice or (f"the {step.type} damage" if step.type else "the damage")
                lowers = f"maximum hp drops by {dealt}" * step.max_hp
                feeds = f"regains {step.heals} of {dealt}" if step.heals else ""
                return _phrases(lowers, feeds) if self.full else "drains"
            case a.AddEffect():
                level = f" {amount_words(self.rules, step.level)}" if step.level else ""
                return f"{step.name}{level}{on_itself}{self._effect(step) if self.full else ''}"
            case a.RemoveEffect():
                on_itself = " that it has given anyone" if step.everywhere else on_itself
                if step.tag:
                    which = ("the latest" if step.one else "each") + " mundane" * step.mundane
                    return f"ends {which} {step.tag}{on_itself}"
                if step.levels:
                    return f"{step.name or 'this'} drops by {step.levels}{on_itself}"
                origin = f" (from a {' or '.join(step.sources)})" if step.sources else ""
                return f"ends {step.name}{origin}{on_itself}" if step.name else "this ends"
            case a.EndConcentration():
                return f"ends concentration{on_itself}"
            case a.Enter():
                return (
                    f"{'it is' if step.to == 'self' else 'the targets are'} in {step.area or 'the area'}"
                    * self.full
                )
            case a.Fate():
                return (
                    _FATES.get(step.fate, f"it is left with {amount_words(self.rules, step.hp)} hp")
                    + on_itself
                )
            case a.Count():
                return f"{step.resource} {signed(amount_words(self.rules, step.change))}"
            case a.Boost():
                return f"{elements_words(self.rules, step.elements)}{on_itself}"
            case a.Check():
                skills = listed((term_name(self.rules, name) for name in step.skills), "or")
                dc = amount_words(self.rules, step.dc)
                versus = dc.strip("()").removeprefix("the other's ")
                against = f" DC {dc}" if step.dc else ""
                if step.opposed:
                    against = f" against the source's {term_name(self.rules, step.opposed).lower()} check"
                check = f"{skills} vs {versus}" if step.by == "self" else f"{skills} check{against}"
                return _phrases(
                    check,
                    self._branch("failure", step.failure, step.by != "self"),
                    self._branch("success", step.success, step.by == "self"),
                    *self._extremes(step),
                )
            case a.Affliction():
                return self._affliction(step)
            case a.Dispel():
                return "ends spells" + " up to its slot's level, and higher ones on a check" * self.full
            case a.Budget():
                total = amount_words(self.rules, step.dice)
                return f"{total} hp of creatures, the weakest first: {self.of(step.steps)}"
            case a.Each():
                words = self.of(step.steps)
                return f"at the first target: {words}" if step.first and self.full else words
            case a.Offer():
                usual, offered = self.of(step.otherwise), f"offered {step.terms}: {self.of(step.steps)}"
                return _phrases(usual, f"({offered})" * self.full)
            case a.Recover():
                return "regains what a short rest gives"
            case a.Summon():
                what = step.stat_block.name if step.stat_block else step.creature
                what = "of its source's kind" if step.of_source else what
                what = what or ("smaller of itself" if step.own_copy else "creature")
                return f"brings {amount_words(self.rules, step.count)} {what}" + "s" * (
                    what == "creature" and step.count != 1
                )
            case a.Cancel():
                return "it is turned on its user" if step.reflects else "it does not happen"
            case a.Chance():
                bands = (f"from {band.least}: {self.of(band.steps) or 'nothing'}" for band in step.bands)
                return f"roll {amount_words(self.rules, step.dice)}{aside(*bands)[0] * self.full}"
            case a.Use():
                counted = step.for_each and f"for each of its {step.for_each}"
                how = aside(step.alternative, counted, "at another target" * step.elsewhere)[0]
                return f"{_times(step.times)}{step.action}{how}"
            case a.Guard():
                lasts = " until its next turn" if step.lasts else " against one attack"
                raised = f"{step.defence:+} {self.rules.defence}{lasts * self.full}" * bool(step.defence)
                return _phrases(
                    raised,
                    "halves the damage" * step.halve,
                    elements_words(self.rules, step.elements) * self.full,
                )
            case a.Note():
                return _clause(step.text) if self.full else ""

    def _affliction(self, step: a.Affliction) -> str:
        save = f"{term_name(self.rules, step.save)} {'save DC ' * self.full}{step.dc}"
        if not self.full:
            return _phrases(save, self.of(step.stages[0].steps))
        limits = aside(
            "virulent" * step.virulent,
            "any success ends it" * step.frail,
            elements_words(self.rules, step.elements),
            f"at most {time_words(step.rounds)}" if step.rounds else "",
        )
        stages = (
            f"stage {number} ({time_words(stage.rounds)}): {self.of(stage.steps) or 'nothing'}"
            for number, stage in enumerate(step.stages, 1)
        )
        return "; ".join((save + limits[0], *stages)).replace(f" (while {step.name})", "")

    def _extremes(self, step: a.Attack | a.Save | a.Check) -> list[str]:
        elements = () if isinstance(step, a.Check) else step.elements
        named = (("critical success", step.critical), ("critical failure", step.fumble))
        return [f"with {elements_words(self.rules, elements)}"] * bool(elements and self.full) + [
            f"on a {name}: {self.of(steps) or 'nothing'}"
            for name, steps in named
            if steps is not None and self.full
        ]

    def _branch(self, name: str, steps: tuple[a.Step, ...], usual: bool) -> str:
        words = self.of(steps)
        if not self.full:
            return words if usual else ""
        return words and f"on a {name}: {words}"

    def _attack(self, attack: a.Attack) -> str:
        bonus = total(attack_terms(self.rules, self.creature, attack))
        opening = f"{_times(attack.times)}{bonus:+}" + f" {attack.reach}" * self.full
        hit, miss = (
            self._branch("hit", attack.hit, usual=True),
            self._branch("miss", attack.miss, usual=False),
        )
        extras = attack.deadly and f"deadly {attack.deadly}", f"fatal d{attack.fatal}" * bool(attack.fatal)
        damage = damage_words(self.rules, attack.damage)
        return _phrases(opening, damage, *extras, hit, miss, *self._extremes(attack))

    def _save(self, save: a.Save) -> str:
        name = " or ".join(term_name(self.rules, key) for key in (save.save, save.or_save) if key)
        dc, basic = amount_words(self.rules, save.dc), "basic " * save.basic
        opening = f"{basic}{name} save DC {dc}" if self.full else f"{basic}{name} {dc}"
        opening += aside(_victims(save.victims))[0] * self.full
        half = ("half on a success" if self.full else "half") * save.half
        failure = self._branch("failure", save.failure, usual=True)
        success = self._branch("success", save.success, usual=False)
        return _phrases(
            opening, damage_words(self.rules, save.damage), half, failure, success, *self._extremes(save)
        )

    def _effect(self, step: a.AddEffect) -> str:
        lasts = step.duration
        whose = _owners(self.creature) if lasts.whose == "source" else "the target's"
        return aside(
            f"becomes {step.form.name or 'another creature'}" if step.form else "",
            elements_words(self.rules, step.elements),
            f"{lasts.dice} × " * bool(lasts.dice) + time_words(lasts.rounds) if lasts.rounds else "",
            f"until {whose} next turn {lasts.until}s" if lasts.until else "",
            f"{term_name(self.rules, lasts.save)} save DC {lasts.dc} ends" if lasts.save else "",
            f"{step.capacity} at a time" * bool(step.capacity),
            step.during and f"while {step.during}",
            "" if step.during else _victims(step.victims),
            f"while its source is {lasts.source}" if lasts.source else "",
            _phrases(self._escape(step), step.note),
        )[0]

    def _escape(self, step: a.AddEffect) -> str:
        if step.escape is None:
            return ""
        skills = " or ".join(term_name(self.rules, skill) for skill in step.escape_with)
        return f"escape DC {amount_words(self.rules, step.escape)}" + f" with {skills}" * bool(skills)
