"""Saved parties, which carry hit points, conditions and spent resources from one fight to the next."""

from collections.abc import Iterable
from itertools import accumulate
from pathlib import Path

from msgspec.structs import replace

from tracker.config.backups import path_key, replace_file
from tracker.config.folders import user_data
from tracker.errors import BadFile, Misfit, Refused
from tracker.files.documents import Document
from tracker.files.fields import Fields
from tracker.formats.creatures import Library
from tracker.formats.member_facts import facts_of, memberships
from tracker.formats.recruits import RecruitForm
from tracker.formats.rosters import (
    FORMAT_VERSION,
    existing_file,
    files_in,
    named_in,
    path_in,
    read_rules,
    roster_content,
)
from tracker.model.ruleset import RuleSet
from tracker.model.state import Recruit
from tracker.rules.effects.lifecycle import with_those_hanging
from tracker.rules.elements.pools import pools_of
from tracker.text import suggestion

_BREATHER = 10  # rounds
_FIELDS = ("version", "title", "rules", "notes", "member")
_ALIASES = {"name": "title", "note": "notes", "members": "member"}


def party_names() -> list[str]:
    return list(files_in(user_data("parties")))


def party_path(name: str) -> Path:
    """Where the party of this name is kept, or would be."""
    return path_in(user_data("parties"), name)


def find_party(name_or_path: str | Path, beside: Path | None = None) -> Path:
    """A saved party's name, or a path, which starts from the folder `beside`."""
    name = str(name_or_path)
    saved, file = named_in(user_data("parties"), name), existing_file(name, beside or Path())
    if path := (file or saved) if Path(name).suffix or len(Path(name).parts) > 1 else (saved or file):
        return path
    names = party_names()
    hint = suggestion(name, names) or (f" The saved parties are {', '.join(names)}." if names else "")
    raise Refused(f'There is no party "{name}".{hint or " None has been saved yet."}')


def load_party(name_or_path: str | Path, rules: RuleSet | None, library: Library) -> tuple[Recruit, ...]:
    """Without `rules`, the party is read under those that its file names."""
    document = Document(find_party(name_or_path))
    with document.at():
        rules = rules or read_rules(party_fields(document), document.path.parent)
    recruits = read_members(document, rules, library)
    everyone = [facts for recruit in recruits for facts in [facts_of(rules, recruit)] * recruit.count]
    filed = memberships(path_key(document.path), everyone)
    firsts = accumulate((recruit.count for recruit in recruits), initial=0)
    return tuple(
        replace(recruit, member=replace(filed[at], file=str(document.path.resolve())).packed())
        for recruit, at in zip(recruits, firsts, strict=False)
    )


def party_fields(document: Document) -> Fields:
    document.check_version(FORMAT_VERSION)
    with document.at():
        return Fields(document.data, _FIELDS, _ALIASES)


def read_members(document: Document, rules: RuleSet, library: Library) -> tuple[Recruit, ...]:
    fields = party_fields(document)
    with document.at():
        if not fields.raw("member"):
            raise Misfit("A party needs at least one [[member]].")
    try:
        with document.at():
            return RecruitForm(rules, "party").read_all(fields, "member", library)
    except BadFile as error:
        if isinstance(own := fields.raw("rules"), str) and own.lower() != rules.name.lower():
            raise BadFile(error.file, f"{error.cause} This party was made for {own}.", error.place) from error
        raise


def save_party(name: str, rules: RuleSet, recruits: Iterable[Recruit]) -> Path:
    """Keep the party members and allies among `recruits` under this name, replacing any party that has it."""
    path = party_path(name)
    replace_file(path, party_content(name, rules, recruits, path))
    return path


def party_content(name: str, rules: RuleSet, recruits: Iterable[Recruit], path: Path) -> bytes:
    form = RecruitForm(rules, "party")
    members = [
        form.write(between_fights(rules, recruit))
        for recruit in recruits
        if recruit.side in ("party", "ally")
    ]
    if not members:
        raise Refused("There is nobody in the party to save.")
    return roster_content(path, rules, {"title": name, "member": members})


def between_fights(rules: RuleSet, recruit: Recruit) -> Recruit:
    """Without what belongs to one fight: its place in the order, and what passes within a minute."""
    resources = pools_of(rules, recruit.creature)
    passing = {
        name for name, resource in resources.items() if resource.per in ("turn", "round") or resource.recharge
    }
    spent = {name: count for name, count in recruit.spent.items() if name not in passing}
    brief = [effect for effect in recruit.effects if any(end.round <= _BREATHER for end in effect.expiries)]
    over = with_those_hanging(brief, recruit.effects)
    lasting = tuple(effect for effect in recruit.effects if effect not in over)
    hidden = recruit.hidden and recruit.side == "ally"
    return replace(
        recruit, initiative=None, hidden=hidden, surprised=False, wave=None, spent=spent, effects=lasting
    )
