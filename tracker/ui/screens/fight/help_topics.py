"""What the fight screen's help has besides its keys."""

from tracker.ui.keys import Keymap
from tracker.ui.rows import Topic

_SIGNS = Topic(
    "What the signs mean",
    [
        ("►", "Whose turn it is"),
        ("»", "The cursor, which is the target"),
        ("45% ~2.2", "An action's chance to land, and its average damage", "odds"),
        ("→  [1]", "An attacker out of turn; a marked target"),
        ("♦  ◊", "A party member; an ally"),
        ("poisoned 2r", "A condition, with two rounds left"),
        ("▌", "The latest entry, which undo and amend change"),
    ],
)


def steps(keymap: Keymap) -> list[tuple[str, str]]:
    key = keymap.key_for
    return [
        (f"{key('party')}  {key('bestiary')}", "Add the party, and then foes from the bestiary"),
        (key("next"), "Roll initiative and begin. Later, pass the turn"),
        (key("enemy"), "Choose the target"),
        ("1-9", f"Take an action. For a player's own roll: {key('hit')}"),
        (key("undo"), "Undo anything. The fight is always saved"),
    ]


def first_steps(keymap: Keymap) -> list[Topic]:
    return [Topic("The first five steps", steps(keymap)), _SIGNS]


def language() -> list[Topic]:
    from tracker.commands import GLOSSARY, SHORT_FORMS, VERBS

    verbs = [
        Topic(
            f"Commands: {topic[0].lower()}{topic[1:]}",
            [
                (f"{verb.name} {verb.form}".strip(), verb.about)
                for verb in VERBS.values()
                if verb.topic == topic
            ],
        )
        for topic in dict.fromkeys(verb.topic for verb in VERBS.values())
    ]
    return [Topic("Short commands: type : first", SHORT_FORMS), *verbs, Topic("Words in commands", GLOSSARY)]
