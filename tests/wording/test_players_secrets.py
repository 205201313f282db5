"""Over random fights with secrets made early and late, only what the table sees reaches the players."""

from contextlib import suppress
from random import Random

import pytest

from tests.wording.fights import Fight, weapon
from tests.wording.test_players import ROCKFALL, exports
from tracker.errors import Refused
from tracker.model.creature import Creature
from tracker.model.state import Recruit
from tracker.wording.players.feed import PlayersFeed

FOE_INITIATIVES = (14, 11, 6, 4)
AMBUSH_INITIATIVES = (0, 2, 5, 9, 12, 16, 19, 25)


class SecretFight:
    """The same fight as the table sees it. All that `secret` chooses is for the GM alone."""

    def __init__(self, public_seed, secret_seed):
        self.public, self.secret = Random(public_seed), Random(secret_seed)
        secret = self.secret
        self.aliasing = secret.choice(["on adding", "before the start", "after the start", "at the end"])
        stranger = self.monster(self.word(), self.word(), lair=True)
        recruits = [
            Recruit(
                Creature("Ana", 15, 900, actions=(weapon("Sword", 4, "1d8"),)), side="party", initiative=18
            ),
            Recruit(Creature("Bo", 15, 900), side="party", initiative=8),
            Recruit(self.monster("Grunt", "Club"), initiative=14, note=self.word()),
            Recruit(self.monster("Grunt", "Club"), initiative=4),
            Recruit(stranger, initiative=11, alias="Stranger" * (self.aliasing == "on adding")),
            Recruit(self.monster("Wolf", "Bite"), initiative=6, wave=2),
        ]
        for _ in range(secret.randint(0, 5)):
            hidden = secret.random() < 0.4
            ambusher = Recruit(
                self.monster(self.word(), self.word(), lair=True),
                initiative=secret.choice(AMBUSH_INITIATIVES),
                hidden=hidden,
                wave=secret.choice([None, 2]) if hidden else None,
            )
            recruits.insert(secret.randint(0, len(recruits)), ambusher)
        recruits += [Recruit(self.monster(self.word(), self.word()), wave=90)] * secret.randint(0, 1)
        self.fight = Fight(recruits=recruits, title=self.word(), notes=self.word(), seed=secret_seed)
        self.feed, self.moments = PlayersFeed(self.fight.timeline), []

    def word(self):
        name = self.secret.choice(["Grunt", "Grunt", "Ghoul", "Hag", "Wolf", "Stranger", "Ana"])
        return name + self.secret.choice(["", "", " Lord"])

    def monster(self, name, attack, lair=False):
        secret = self.secret
        return Creature(
            name,
            secret.randint(8, 19),
            secret.randint(5000, 9000),
            attributes={"dex": secret.randint(6, 14)},
            resist=secret.choice([(), ("fire",), ("slashing",)]),
            actions=(weapon(attack, secret.randint(-2, 6), "1d4"), *[ROCKFALL] * secret.randint(0, lair)),
            xp=secret.randint(0, 900),
        )

    def foes(self):
        return [who.label for who in self.fight.state.fighters() if who.initiative in FOE_INITIATIVES]

    def ambushers(self, hidden):
        fighters = self.fight.state.fighters()
        return [
            who.label
            for who in fighters
            if who.initiative in AMBUSH_INITIATIVES and who.hidden == hidden and not who.is_down
        ]

    def play(self, *commands):
        for command in commands:
            self.fight.play(command)
            self.feed.update()

    def alias(self, moment):
        if moment == self.aliasing:
            (stranger,) = (who for who in self.fight.state.fighters() if who.initiative == 11)
            self.play(f"alias {stranger.label} Stranger")

    def conceal(self, ways):
        """Those whom the GM forgot to hide, some of whom have been up to something."""
        for who in self.ambushers(hidden=False):
            deeds = [f"effect bo Curse -1 saves by {who}", f"note {who} Spy", f"check {who} stealth 12"]
            if way := self.secret.choice(ways):
                self.play(*self.secret.sample(deeds, self.secret.randint(0, 2)), f"{way} {who}")

    def scheme(self):
        secret, word = self.secret, self.word
        unseen = secret.choice(self.ambushers(hidden=True) or ["nobody"])
        foe = secret.choice(self.foes())
        newcomer = f"{word()} ac 9 hp 9 init {secret.choice(AMBUSH_INITIATIVES)}"
        plots = [
            f"attack bo by {unseen} rolled 1",
            f"attack {foe} by {unseen} rolled 1; adjust {unseen} +2",
            f"damage {unseen} 9",
            f"cond {unseen} poisoned 1r",
            f"contest bo perception {unseen} stealth",
            f"alias {unseen} {word()}",
            f"effect ana Hex -1 attacks by {unseen}",
            f"add {newcomer} hidden",
            f"add {newcomer}",
            f"add {newcomer}; undo",
            f"secret add {newcomer}",
            f"secret add {newcomer} wave {secret.randint(2, 4)}",
            f"note {foe} {word()}",
            f"check {foe} deception 12",
            f"spend {foe} reaction",
            f'cond {foe} "{word()}"',
            f"secret cond {foe} deafened",
            "secret cond bo poisoned save con 15",
            "secret effect bo Doom -2 saves checks 2r",
            "secret effect bo Jinx dis checks once",
            "secret effect ana Venom +2 damage",
            "secret check bo insight 15; overrule bo success",
            "secret roll 3d6",
            "secret rest short " + unseen,
            f"log {word()}",
            "damage bo 3; undo",
            f"reveal {unseen}; undo",
            f"log {word()}; note {foe} {word()}; back 2 drop",
            f"damage {unseen} 9; back 1 first add {newcomer} hidden",
            f"back {secret.randint(1, 6)} first note ana {word()}",
            f"back {secret.randint(1, 6)} first secret cond {foe} deafened; undo",
            f"attack {foe} by {unseen} rolled 1; log {word()}; back 2 adjust {unseen} +2",
            f"damage bo 3; log {word()}; back 2 drop",
        ]
        for plot in secret.sample(plots, secret.randint(0, 2)):
            with suppress(Refused):
                self.play(*plot.split("; "))
            self.conceal(["hide"])

    def pass_unseen_turns(self):
        state = self.fight.state
        while (turn := state.creatures[state.turn]).hidden or turn.side == "lair":
            self.scheme()
            self.play("next")
            state = self.fight.state
        latest = self.fight.timeline.counted_back(1)
        self.moments.append(latest.origin or latest.id)

    def open_command(self):
        public, secret = self.public, self.secret
        foe = public.choice(self.foes())
        also = "".join(f",{label}" for label in self.ambushers(hidden=True)[:1])
        dc, die = secret.randint(8, 15), public.randint(2, 4)  # resisted, a 1 would leave it unhurt
        low, high, face = secret.randint(2, 8), secret.randint(17, 19), public.choice([2, 19])
        return public.choice(
            [
                *["next"] * 4,
                f"attack {foe} by ana rolled {public.choice([2, 17, 20])} {die} {die}",
                f"attack bo by {foe} rolled {public.choice([low, high])} {die}",
                f"save bo,{foe}{also} dex {dc} 6 fire half rolled {face} {high}",
                f"check bo stealth {dc} rolled {face} {face}",
                f"cond {foe}{also} deafened",
                "cond bo charmed 1r",
                f"secret damage {foe} {secret.randint(1, 30)}",
                f"heal bo {die}",
            ]
        )

    def outputs(self):
        """The live screen after each open command, the log of plain watch, and the recaps."""
        self.alias("before the start")
        self.conceal(["hide", "remove", None, None])
        self.play("start")
        self.conceal(["hide"])
        self.alias("after the start")
        self.pass_unseen_turns()
        for _ in range(25):
            self.scheme()
            self.play(self.open_command())
            self.pass_unseen_turns()
        self.alias("at the end")
        depths = {entry.origin or entry.id: at for at, entry in enumerate(self.fight.timeline.line, 1)}
        return (
            [self.feed.view_at(depths[moment]) for moment in self.moments],
            self.feed.steps,
            exports(self.fight),
        )


@pytest.mark.parametrize("seed", range(20))
def test_no_output_changes_when_only_secret_facts_do(seed):
    assert SecretFight(seed, seed + 1000).outputs() == SecretFight(seed, seed + 2000).outputs()
