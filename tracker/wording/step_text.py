"""An action's steps in words: in brief for a menu, and in full for a stat block."""

from collections.abc import Iterable

from tracker.model import action as a
from tracker.model.creature import Creature
from tracker.model.ruleset import RuleSet
from tracker.rules.d20.stat_bonuses import attack_terms, total
from tracker.wording.effects import modifiers_words
from tracker.wording.words import aside, counted, term_name


def damage_words(parts: Iterable[a.DamagePart]) -> str:
    return " + ".join(
        " ".join(filter(None, (part.dice, part.type, part.when and "with advantage"))) for part in parts
    )


def _phrases(*phrases: str) -> str:
    return ", ".join(filter(None, phrases))


def _times(count: int) -> str:
    return f"{count}× " if count > 1 else ""


def _clause(sentence: str) -> str:
    return sentence if sentence.endswith(" ft.") else sentence.removesuffix(".")


def _span(rounds: int) -> str:
    for unit, length in (("hour", 600), ("minute", 10)):
        if rounds > 10 and not rounds % length:
            return counted(rounds // length, unit)
    return counted(rounds, "round")


class StepWords:
    def __init__(self, rules: RuleSet, creature: Creature, *, full: bool) -> None:
        self.rules, self.creature, self.full = rules, creature, full

    def of(self, steps: Iterable[a.Step]) -> str:
        return ("; " if self.full else ", ").join(filter(None, map(self._step, steps)))

    def _step(self, step: a.Step) -> str:
        on_itself = " (self)" * (getattr(step, "to", "") == "self")
        match step:
            case a.Attack():
                return self._attack(step)
            case a.Save():
                return self._save(step)
            case a.Damage():
                return f"{_times(step.times)}{damage_words(step.damage)}{on_itself}"
            case a.Heal():
                return f"heals {step.dice}{on_itself}"
            case a.TempHp():
                return f"{step.dice} temp hp{on_itself}"
            case a.Drain():
                dealt = f"the {step.type} damage" if step.type else "the damage"
                lowers = f"maximum hp drops by {dealt}" * step.max_hp
                feeds = f"regains {step.heals} of {dealt}" if step.heals else ""
                return _phrases(lowers, feeds) if self.full else "drains"
            case a.AddEffect():
                return f"{step.name}{on_itself}{self._effect(step) if self.full else ''}"
            case a.RemoveEffect():
                return f"ends {step.name}{on_itself}"
            case a.Use():
                return f"{_times(step.times)}{step.action}{aside(step.alternative)[0]}"
            case a.Guard():
                lasts = " until its next turn" if step.lasts else " against one attack"
                raised = f"{step.defence:+} {self.rules.defence}{lasts * self.full}" * bool(step.defence)
                return _phrases(raised, "halves the damage" * step.halve)
            case a.Note():
                return _clause(step.text) if self.full else ""

    def _branch(self, name: str, steps: tuple[a.Step, ...], usual: bool) -> str:
        words = self.of(steps)
        if not self.full:
            return words if usual else ""
        return words and f"on a {name}: {words}"

    def _attack(self, attack: a.Attack) -> str:
        bonus = total(attack_terms(self.rules, self.creature, attack))
        opening = f"{_times(attack.times)}{bonus:+}" + f" {attack.reach}" * self.full
        hit, miss = self._branch("hit", attack.hit, True), self._branch("miss", attack.miss, False)
        return _phrases(opening, damage_words(attack.damage), hit, miss)

    def _save(self, save: a.Save) -> str:
        name = term_name(self.rules, save.save)
        opening = f"{name} save DC {save.dc}" if self.full else f"{name} {save.dc}"
        half = ("half on a success" if self.full else "half") * save.half
        failure = self._branch("failure", save.failure, True)
        success = self._branch("success", save.success, False)
        return _phrases(opening, damage_words(save.damage), half, failure, success)

    def _effect(self, step: a.AddEffect) -> str:
        lasts = step.duration
        whose = "its own" if lasts.whose == "source" else "the target's"
        return aside(
            modifiers_words(self.rules, step.modifiers),
            _span(lasts.rounds) if lasts.rounds else "",
            f"until {whose} next turn {lasts.until}s" if lasts.until else "",
            f"{term_name(self.rules, lasts.save)} save DC {lasts.dc} ends" if lasts.save else "",
            step.note,
        )[0]
