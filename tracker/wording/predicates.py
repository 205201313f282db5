"""`when` and amounts in words."""

from tracker.model.predicate import When
from tracker.model.ruleset import RuleSet
from tracker.rules.elements.facts import FACTS
from tracker.rules.elements.figures import FIGURES
from tracker.rules.elements.predicate import BRACES, Formula, Word, read_clause, read_formula
from tracker.wording.words import listed, term_name

_RELATIONS = {"<=": "at most", ">=": "at least", "<": "under", ">": "over", "=": "", "!=": "not"}
_OPERATIONS = {"+": " + ", "-": " - ", "*": " × ", "/": " / ", "min": ", at least ", "max": ", at most "}
_SUBJECTS = {"": "it", "other": "the other", "source": "its source"}
_OWNERS = {"": "its ", "other": "the other's ", "source": "its source's "}
# The commonest read better as a phrase than as a clause.
_PHRASES = {
    "near": "from within 5 feet",
    "far": "from beyond 5 feet",
    "melee": "in melee",
    "ranged": "at range",
    "magical": "against magic",
    "bloodied": "while bloodied",
    "able": "while able to act",
    "others": "except against its source",
    "source": "by its source",
    "advantage": "with advantage",
    "expiring": "and its time is up",
}


def when_words(rules: RuleSet, when: When) -> str:
    """Such as `in melee if the other is prone unless restrained`."""
    phrases, conditions, exceptions = [], [], []
    for part in when:
        if isinstance(part, str) and part in _PHRASES:
            phrases.append(_PHRASES[part])
        elif isinstance(part, str) and part.startswith("not "):
            exceptions.append(_bare(rules, part.removeprefix("not ")))
        elif isinstance(part, str) or part.all or part.any:
            conditions.append(_sentence(rules, (part,)))
        else:
            exceptions += [
                _bare(rules, inner) if isinstance(inner, str) else _sentence(rules, (inner,))
                for inner in part.none
            ]
    phrases += [f"if {listed(conditions)}"] if conditions else []
    phrases += [f"unless {listed(exceptions, 'or')}"] if exceptions else []
    return " ".join(phrases)


def needs_words(rules: RuleSet, needs: When) -> str:
    """Whole clauses, to follow "only if"."""
    return _sentence(rules, needs)


def _bare(rules: RuleSet, clause: str) -> str:
    """After "unless", one word stands by itself."""
    return clause if clause.isalpha() else _clause(rules, clause)


def _sentence(rules: RuleSet, when: When, joiner: str = "and") -> str:
    parts = []
    for part in when:
        if isinstance(part, str):
            parts.append(_clause(rules, part))
        else:
            inner = (
                _sentence(rules, part.all),
                _sentence(rules, part.any, "or"),
                part.none and f"not ({_sentence(rules, part.none, 'or')})",
            )
            parts.append(" and ".join(text for text in inner if text))
    return listed(parts, joiner)


def _clause(rules: RuleSet, text: str) -> str:
    negated, fact, comparison = read_clause(text)
    words = ""
    if comparison:
        left, relation, right = comparison
        figure, bound = _formula(rules, left), _formula(rules, right)
        if (left.word.key, relation) == ("size", "<=") and bound in rules.sizes and not left.operations:
            words = f"{_SUBJECTS[left.word.subject]} is {bound.capitalize()} or smaller"
        elif (left.word.key, left.word.subject, relation, bound) == ("holding", "", "=", "0"):
            words = f"it has {'' if left.word.name.endswith('ed') else 'given '}nobody {left.word.name}"
        elif (figure, relation) == ("the margin", "<=") and bound.startswith("-"):
            words = f"it is a failure by {bound[1:]} or more"
        else:
            verb = "are" if figure.endswith("hit points") else "is"
            words = " ".join(f"{figure} {verb} {_RELATIONS[relation]} {bound}".split())
    elif fact:
        says = (
            FACTS[fact.key].says
            if fact.key
            else "{it} is {name}"
            if fact.name in rules.conditions or fact.name in rules.qualities
            else "the damage is {name}"
        )
        if fact.key == "held" and fact.name.endswith("ed"):
            says = "{it} is {name} by it"
        if fact.key == "has" and fact.name in rules.conditions and fact.name.endswith("ed"):
            says = "{it} is {name}"
        words = says.format(it=_SUBJECTS[fact.subject], name=fact.name.replace("_", " "))
    if not negated:
        return words
    verb = next((verb for verb in (" is ", " are ") if verb in words), "")
    return words.replace(verb, f"{verb}not ", 1) if verb else words.replace(" has ", " lacks ", 1)


def _figure(rules: RuleSet, word: Word) -> str:
    if not word.key:
        return (
            f"{_OWNERS[word.subject]}{term_name(rules, word.name)}"
            if word.name in rules.attributes
            else word.name
        )
    figure = FIGURES[word.key]
    name = term_name(rules, word.name) if figure.takes == "test" else word.name
    owner = _OWNERS[word.subject] if figure.needs == "creature" else "the "
    return owner + figure.says.format(name=name).removesuffix(" of ")


def _formula(rules: RuleSet, formula: Formula) -> str:
    words = _figure(rules, formula.word) + "".join(
        f"{_OPERATIONS[sign]}{number}" for sign, number in formula.operations
    )
    return f"{'/'.join(map(str, formula.table))} by {words}" if formula.table else words


def amount_words(rules: RuleSet, amount: int | str) -> str:
    return BRACES.sub(lambda found: f"({_formula(rules, read_formula(found[1]))})", str(amount))
