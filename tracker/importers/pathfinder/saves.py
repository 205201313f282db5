"""A save, with all that the sentences around it and the entries for its degrees say."""

import re
from collections.abc import Mapping

from msgspec.structs import replace

from tracker.importers.pathfinder.outcomes import Outcome, changed_by, immunity, read_failure, read_outcome
from tracker.importers.pathfinder.phrases import DAMAGE, SAVE, SPAN, damage_in, note, rounds_in
from tracker.model import action as a

DEGREES = ("Critical Success", "Success", "Failure", "Critical Failure")
_SHARES = ["", "half", "full", "double"]
_OR_ELSE = re.compile(r"^,? (?:or|to avoid) (?:being )?(.+)|^,? ((?:becoming|taking) .+?) on a failure(.*)")
_WHO = r"(?:(?:A|Any|Each|The) )?(?:[Cc]reatures?|[Tt]arget|[Tt]hose|Anyone|Enemies|enemy)"
_THE_SAVE = r"(?: (?:the|its|their|this|a) (?:\w+ )?(?:save|saving throw)s?)?"
_FOLLOWS = re.compile(
    rf"(?:{_WHO} (?:that|who) (?P<how>critically fail|critically succeed|fail|succeed)s?(?: at)?{_THE_SAVE}"
    rf"|If (?:it|they|the creature|the target) (?P<if>critically fail|fail|succeed)s?{_THE_SAVE},"
    r"|[Oo]n a (?P<on>critical failure|failure|failed save|success|successful save),) (?P<what>.+)"
)
_THEN_IMMUNE = re.compile(
    r"(?:Regardless of [\w ']+, |(?:Once|After) (?:a creature attempts|attempting) (?:this|the|its) save, )?"
    rf"(?:(?!that |who )[\w ]){{1,30}}(?: is| are| becomes?|'s|'re) (?:then"
    rf" )?(?:temporarily )?immune(?: to (?!being)[\w' -]+?)? for {SPAN}\."
)
_UNLESS = re.compile(
    r"(?P<who>.{1,120}?) (?P<what>(?:becomes?|is|are|takes?|falls?) (?:(?!\bunless\b).){1,150}?),? "
    r"unless (?:it|they) succeeds? (?:at|on) an? $"
)
_AFTER_WHICH = re.compile(
    rf",? after which (?:it is|it's|they are|they're) temporarily immune(?: to [\w' -]+?)? for {SPAN}\."
)
_AS_ANOTHER_BUT = re.compile(r"(?i)as (?:a )?(critical success|success|failure),? (?:but|except) (.*)")
_AS_ANOTHER = re.compile(
    r"(?i)as (?:a )?(critical success|success|failure)(?:, and|, plus| plus| and|\.|$)(.*)"
)


def from_sentence(sentence: str, found: re.Match[str], ability: str) -> tuple[a.Save, str]:
    """The save, and the words of its sentence that it does not account for."""
    before, after = sentence[: found.start()], sentence[found.end() :]
    save = a.Save(found[4].lower(), int(found[2]), basic=bool(found[1] or found[3]))
    if re.search(r"fails? (?:an? )?$", before) and after.startswith(", "):
        after = f" or {after[2:]}"
    if found_immune := _AFTER_WHICH.fullmatch(after):
        immune = (a.AddEffect(immunity(ability), a.Duration(rounds_in(*found_immune.groups()))),)
        save, after = replace(save, failure=immune, success=immune), ""
    elif (unless := _UNLESS.fullmatch(before)) and not DAMAGE.search(unless["who"]) and not save.basic:
        failure, fumble = read_failure(unless["what"], ability)
        own = replace(save, failure=failure, fumble=fumble)
        whole = own if after == "." else after.startswith("; ") and with_sequel(own, after[2:], ability)
        if whole and not any(isinstance(step, a.Note) for step in failure):
            save, before, after = whole, unless["who"], ""
    elif otherwise := _OR_ELSE.match(after):
        failure, fumble = read_failure(otherwise[1] or otherwise[2] + otherwise[3], ability)
        save, after = replace(save, failure=failure, fumble=fumble), ""
    rest = f"{before} {after}"
    if len(damage := list(DAMAGE.finditer(rest))) == 1:
        save, rest = replace(save, damage=damage_in(damage[0][0])), rest.replace(damage[0][0], "")
    return save, rest


def with_sequel(save: a.Save, sentence: str, ability: str) -> a.Save | None:
    """With what a later sentence adds to one of its results, if that is what the sentence does."""
    if not _FOLLOWS.match(sentence) and (found := _THEN_IMMUNE.fullmatch(sentence)):
        immune = (a.AddEffect(immunity(ability), a.Duration(rounds_in(found[1], found[2]))),)
        return _adding(_adding(save, "failure", "fumble", immune), "success", "critical", immune)
    first, _, second = sentence.partition("; ")
    if not (found := _FOLLOWS.fullmatch(first if _FOLLOWS.fullmatch(second) else sentence)) or SAVE.search(
        sentence
    ):
        return None
    result = found["how"] or found["if"] or found["on"]
    what = re.sub(r"^(it|they)(?='[sr])", r"\1 ", found["what"])
    if result == "critically succeed":
        usual = save.success if save.critical is None else save.critical
        save = replace(save, critical=(*usual, *read_outcome(what, ability).steps))
    elif result.startswith("succe"):
        save = _adding(save, "success", "critical", read_outcome(what, ability).steps)
    elif result.startswith("critical"):
        worse = read_outcome(what, ability).steps
        names = {step.name for step in worse if isinstance(step, a.AddEffect)}
        usual = save.failure if save.fumble is None else save.fumble
        adds = "also" in what or "addition" in what or not names
        save = replace(
            save,
            fumble=(*(step for step in usual if adds and getattr(step, "name", "") not in names), *worse),
        )
    else:
        failure, fumble = read_failure(what, ability)
        if fumble is not None or save.fumble is not None:
            usual = save.failure if save.fumble is None else save.fumble
            save = replace(save, fumble=(*usual, *(failure if fumble is None else fumble)))
        save = replace(save, failure=(*save.failure, *failure))
    return with_sequel(save, second, ability) if _FOLLOWS.fullmatch(second) else save


def _adding(save: a.Save, usual: str, extreme: str, steps: tuple[a.Step, ...]) -> a.Save:
    changes = {name: (*own, *steps) for name in (usual, extreme) if (own := getattr(save, name)) is not None}
    return replace(save, **changes)


def read_degrees(entries: Mapping[str, str], ability: str) -> list[Outcome]:
    """From the best down. One that has no entry is as the plain success or failure."""
    read: dict[str, Outcome] = {}
    for degree in ("Success", "Failure", "Critical Success", "Critical Failure"):
        text = entries.get(degree)
        if text is None:
            read[degree] = read.get(degree.removeprefix("Critical "), Outcome())
        elif (like := _AS_ANOTHER.match(text)) and (other := read.get(like[1].title())):
            more = read_outcome(like[2].strip(), ability)
            read[degree] = Outcome((*other.steps, *more.steps), more.share or other.share)
        elif (
            (like := _AS_ANOTHER_BUT.match(text))
            and (other := read.get(like[1].title()))
            and (changed := changed_by(other.steps, like[2], ability))
        ):
            read[degree] = Outcome(changed.steps, changed.share or other.share)
        elif like := re.match(r"(?i)as (?:a )?(critical success|success|failure)", text):
            whole = (note(f"{text} ({like[1].title()}: {entries.get(like[1].title(), '')})"),)
            read[degree] = Outcome(
                whole, read_outcome(text, ability).share or read.get(like[1].title(), Outcome()).share
            )
        else:
            read[degree] = read_outcome(text, ability)
    return [read[degree] for degree in DEGREES]


def with_degrees(save: a.Save, entries: Mapping[str, str], ability: str) -> a.Save | None:
    """None if they share out its damage in a way that no save can."""
    outcomes = read_degrees(entries, ability)
    shares = [outcome.share for outcome in outcomes]
    if save.damage and not save.basic:
        if shares == _SHARES:
            save = replace(save, basic=True)
        elif "double" in shares or not any(shares):
            return None
        elif shares != ["", "", "full", "full"]:
            own = [(a.Damage(save.damage, half=share == "half"),) * bool(share) for share in shares]
            outcomes = [Outcome((*first, *rest.steps)) for first, rest in zip(own, outcomes, strict=True)]
            save = replace(save, damage=())
    critical, success, failure, fumble = (outcome.steps for outcome in outcomes)
    return replace(
        save,
        critical=(*(save.success if save.critical is None else save.critical), *critical),
        success=(*save.success, *success),
        failure=(*save.failure, *failure),
        fumble=(*(save.failure if save.fumble is None else save.fumble), *fumble),
    )


def finished(save: a.Save, ability: str) -> a.Save:
    """Without a branch that repeats its neighbour, and sparing whoever has become immune."""
    save = replace(
        save,
        critical=None if save.critical == save.success else save.critical,
        fumble=None if save.fumble == save.failure else save.fumble,
    )
    name = immunity(ability)
    if any(isinstance(step, a.AddEffect) and step.name == name for step in a.branches(save)):
        return replace(save, when=(f"not {'other ' * (save.to == 'target')}has {name.lower()}",))
    return save
