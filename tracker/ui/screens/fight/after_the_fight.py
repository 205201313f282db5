"""The end of a fight in one form: a rest with hit dice, saving the party, and the next encounter."""

from functools import lru_cache, partial

from tracker.commands import parse, preview
from tracker.errors import Refused
from tracker.files.fields import within
from tracker.formats.encounters import Encounter
from tracker.grammar.prefixes import choose
from tracker.library.keep_party import carried_party, keep_party, party_file
from tracker.library.next_fight import NEW, encounters_to_choose, go_on, next_encounter
from tracker.model.requests import Request
from tracker.model.state import Combatant
from tracker.rules.turns.rests import hit_dice_left
from tracker.ui.dialogs.form import Field, Form, Values
from tracker.ui.navigation import OpenFight
from tracker.ui.screens.fight.command_bar import scene_of
from tracker.ui.screens.fight.controls import FightControls
from tracker.ui.screens.prepare.saving import settling_conflicts, usual_party_name
from tracker.wording.words import counted

_RESTS = ("short", "long", "none")


class AfterTheFight:
    def __init__(self, screen: FightControls) -> None:
        self._screen, self._session = screen, screen.session
        self._party = carried_party(screen.session)
        if not self._party:
            raise Refused(f"There is nobody in the party. {screen.keymap.key_for('party')} adds members.")
        members = (who for who in screen.state.creatures.values() if who.side == "party" and not who.left)
        self._wounded = [who for who in members if who.hp < who.max_hp and who.status != "dead"]
        self._encounter = lru_cache(maxsize=8)(partial(next_encounter, screen.session))

    def form(self) -> Form:
        name = usual_party_name(self._screen.rules, self._party, self._session)
        encounters = [*encounters_to_choose(self._session), NEW]
        fields = [
            Field("rest", "Rest", _RESTS[0], choices=_RESTS, needed=True),
            *map(self._hit_dice_field, self._wounded),
            Field("party", "Save the party as", name, "do not save it", usual=True),
            Field("next", "Next encounter", "", "stay here", encounters, usual=True),
        ]
        return Form("After the fight", fields, self._submit, self._preview, verb="go on")

    def _hit_dice_field(self, who: Combatant) -> Field:
        left = hit_dice_left(self._screen.rules, who)
        example = "hit points regained, such as 11 or 2d8+4"
        if left:
            example = f"hit dice to spend; {counted(sum(left.values()), 'is', 'are')} left"
        return Field(str(who.id), f"{who.label} {who.hp}/{who.max_hp}", "", example, usual=True)

    def _rest(self, values: Values) -> Request | None:
        with within("rest"):
            kind = choose(values["rest"], _RESTS, "a kind of rest")
        if kind == "none":
            return None
        spent = (
            f"{who.label} {'' if hit_dice_left(self._screen.rules, who) else '+'}{values[str(who.id)]}"
            for who in self._wounded
            if values[str(who.id)]
        )
        return parse(f"rest {kind} {', '.join(spent).replace('++', '+')}", scene_of(self._screen))

    def _next(self, values: Values) -> Encounter | None:
        with within("next"):
            return self._encounter(values["next"]) if values["next"] else None

    def _preview(self, values: Values) -> str:
        said = []
        if rest := self._rest(values):
            self._session.rehearse(rest)
            said.append(preview(rest, scene_of(self._screen)))
        if values["party"]:
            said.append(f"Saves the party to {party_file(self._screen.state, values['party']).name}")
        if encounter := self._next(values):
            said.append(f"Goes on to {encounter.title}")
        return ". ".join(said) + "." if said else "Nothing changes."

    def _submit(self, values: Values) -> None:
        self._preview(values)  # so that nothing is done unless all of it can be
        carry_on = partial(self._save, values["party"], self._next(values))
        if rest := self._rest(values):
            self._screen.submit_and_then(rest, carry_on)
        else:
            carry_on()

    def _save(self, name: str, encounter: Encounter | None) -> None:
        if name:
            remark = f"The party is saved in {party_file(self._screen.state, name)}"
            save = partial(keep_party, self._session, name)
            settling_conflicts(self._screen, save, partial(self._go_on, encounter, remark))
        else:
            self._go_on(encounter, "")

    def _go_on(self, encounter: Encounter | None, remark: str) -> None:
        screen = self._screen
        if encounter is None:
            screen.message = ((remark, "good"),) * bool(remark)
            return
        following = go_on(self._session, encounter)
        if (phones := screen.tracker.phones) and phones.shows(self._session):
            phones.show(following)
        screen.app.post_message(OpenFight(following, remark))
