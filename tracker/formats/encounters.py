"""Encounter files: a fight as it is prepared."""

import tomllib
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from tracker.config.backups import replace_file
from tracker.config.folders import bundled, user_data
from tracker.errors import BadFile, Misfit, NotStored, Refused
from tracker.files.atomic import write_atomically
from tracker.files.documents import Document, read_bytes
from tracker.files.fields import Fields
from tracker.files.schema import key_of
from tracker.formats.creatures import Library
from tracker.formats.parties import find_party, load_party
from tracker.formats.recruits import RecruitForm
from tracker.formats.rosters import (
    FORMAT_VERSION,
    checked_size,
    existing_file,
    files_in,
    named_in,
    path_in,
    read_rules,
    roster_content,
)
from tracker.formats.rule_sets import DEFAULT_RULES
from tracker.model.base import Record
from tracker.model.ruleset import RuleSet
from tracker.model.state import Combatant, Effect, Expiry, Recruit, State
from tracker.rules.effects.lifecycle import with_those_hanging
from tracker.rules.elements.pools import pools_of
from tracker.rules.joining import check_recruits
from tracker.text import suggestion

SAMPLE = "sample:"

ENCOUNTER_FIELDS = ("version", "title", "rules", "notes", "party", "creature")
_ALIASES = {"name": "title", "note": "notes", "creatures": "creature"}


class Encounter(Record):
    title: str
    rules: RuleSet
    notes: str = ""
    recruits: tuple[Recruit, ...] = ()
    source: str = ""  # the file's resolved path, or `sample:NAME`


class Listing(Record):
    """An encounter file at a glance. One that cannot be parsed has no `rules`, and says why when opened."""

    name: str
    title: str
    rules: str
    path: Path


def _samples() -> Path:
    return bundled("sample_encounters")


def _is_sample(path: Path) -> bool:
    return path.resolve().parent == _samples().resolve()


def source_of(path: Path) -> str:
    """What a journal records, so that an encounter's unfinished fight is found again."""
    return f"{SAMPLE}{path.stem}" if _is_sample(path) else str(path.resolve())


def encounter_path(title: str) -> Path:
    """Where the user's encounter with this title or name is kept, or would be."""
    return path_in(user_data("encounters"), title)


def find_encounter(name_or_path: str | Path) -> Path:
    """A path, the name of one of the user's encounters, or a sample's name, with or without `sample:`."""
    name = str(name_or_path)
    path = existing_file(name, Path())
    if not path and len(Path(name).parts) == 1:
        own = None if name.startswith(SAMPLE) else named_in(user_data("encounters"), name)
        path = own or named_in(_samples(), name.removeprefix(SAMPLE))
    if path:
        return path
    samples = files_in(_samples())
    known = [*files_in(user_data("encounters")), *samples, *(file.name for file in files_in(Path()).values())]
    hint = suggestion(name, known) or f" The samples are {', '.join(samples)}."
    raise Refused(f'There is no file, saved encounter or sample "{name}".{hint}')


def sample_encounters() -> list[Listing]:
    return [listing(name, path) for name, path in files_in(_samples()).items()]


def user_encounters() -> list[Listing]:
    return [listing(name, path) for name, path in files_in(user_data("encounters")).items()]


def listing(name: str, path: Path) -> Listing:
    try:
        top = {key_of(key): value for key, value in Document(path).data.items()}
    except BadFile:
        return Listing(name, name, "", path)
    rules = top.get("rules", DEFAULT_RULES)
    rules = rules.get("name", "") if isinstance(rules, dict) else rules
    return Listing(name, str(top.get("title") or top.get("name") or name), str(rules), path)


def load_encounter(path: Path, library: Library, rules: RuleSet | None = None) -> Encounter:
    """With `rules`, the file is read under those instead of its own."""
    document = Document(path)
    document.check_version(FORMAT_VERSION)
    with document.at():
        if not document.data:
            raise Misfit("This file is empty.")
        for key in document.data:
            if key_of(key) in ("member", "members"):
                raise Misfit('This is a party. An encounter has [[creature]], and party = "NAME".', (key,))
        fields = Fields(document.data, ENCOUNTER_FIELDS, _ALIASES)
        rules = rules or read_rules(fields, path.parent)
        recruits = RecruitForm(rules, "foe").read_all(fields, "creature", library)
        if name := fields.text("party"):
            with fields.at("party"):
                party = find_party(name, path.parent)
            recruits = load_party(party.absolute(), rules, library) + recruits
        check_recruits(rules, State(), recruits)
        return Encounter(
            fields.text("title") or path.stem, rules, fields.text("notes"), recruits, source_of(path)
        )


def save_encounter(path: Path, encounter: Encounter, party: str = "") -> None:
    """Create or replace the file, keeping its comments. Its stat blocks are whole, and need no library."""
    if _is_sample(path):
        raise NotStored(f"{path}: the samples cannot be changed. Save it under another name.")
    content = encounter_content(encounter, path, party)
    if path.parent == user_data("drafts"):  # the tracker's own, and written at every change
        write_atomically(path, content)
        return
    with suppress(BadFile):  # a file that is missing or unreadable has no layout to keep
        if path.suffix.lower() != ".json" and b"#" in read_bytes(path):
            from tracker.files.editing import edited

            content = checked_size(path, edited(Document(path), tomllib.loads(content.decode())))
    replace_file(path, content)


def encounter_content(encounter: Encounter, path: Path, party: str = "") -> bytes:
    """With `party`, the file names that saved party as well as its own creatures."""
    form = RecruitForm(encounter.rules, "foe")
    creatures = [form.write(recruit) for recruit in encounter.recruits]
    table = {"title": encounter.title, "notes": encounter.notes, "party": party, "creature": creatures}
    return roster_content(path, encounter.rules, {key: value for key, value in table.items() if value})


def recruits_of(rules: RuleSet, state: State) -> tuple[Recruit, ...]:
    """Those in a fight as they now are, in the order of adding, and then the waves still to come."""
    recruits: list[Recruit] = []
    latest: dict[str, int] = {}  # only the latest of a name takes in more, so that labels keep their order
    for combatant in state.creatures.values():
        if combatant.left or combatant.side == "lair" or (combatant.summoned and combatant.side != "foe"):
            continue
        recruit = recruit_of(rules, state, combatant)
        index = latest.get(combatant.name)
        if index is not None and replace(recruits[index], count=1) == recruit:
            recruits[index] = replace(recruit, count=recruits[index].count + 1)
        else:
            latest[combatant.name] = len(recruits)
            recruits.append(recruit)
    return (*recruits, *state.reserves)


def recruit_of(rules: RuleSet, state: State, combatant: Combatant) -> Recruit:
    resources = pools_of(rules, combatant.true_form)
    drained = combatant.max_hp != combatant.true_form.hp or combatant.base_max_hp is not None
    return Recruit(
        combatant.true_form,
        side=combatant.side,
        initiative=combatant.initiative,
        hidden=combatant.hidden,
        alias=combatant.alias,
        note=combatant.note,
        group=combatant.group,
        own_dice=combatant.own_dice,
        death_saves=combatant.death_saves,
        hp=None if combatant.hp == combatant.max_hp else combatant.hp,
        max_hp=combatant.max_hp if drained else None,
        temp_hp=combatant.temp_hp - combatant.pool_hp,  # those go with the form
        earned_xp=combatant.earned_xp,
        status=None if combatant.status == "up" else combatant.status,
        death_successes=combatant.death_successes,
        death_failures=combatant.death_failures,
        switched_off=combatant.switched_off,
        effects=tuple(_carried(state, effect) for effect in _standing_alone(combatant.effects)),
        spent={
            name: min(count, resources[name].most)
            for name, count in combatant.spent.items()
            if count and name in resources
        },
    )


def _standing_alone(effects: tuple[Effect, ...]) -> list[Effect]:
    """A file cannot say whom an effect hangs on, and its creature is saved in its true form."""
    tied = [each for each in effects if each.concentration or each.needs_source or each.watches or each.form]
    lost = with_those_hanging(tied, effects)
    return [effect for effect in effects if effect not in lost]


def _carried(state: State, effect: Effect) -> Effect:
    """A file has no turns, so what is left of a duration is counted in rounds."""
    left = [Expiry(None, round=state.rounds_until(expiry)) for expiry in effect.expiries]
    return replace(
        effect,
        id=0,
        source=None,
        falls_to=0,
        expiries=tuple(sorted(left, key=lambda expiry: expiry.round)[:1]),
    )
