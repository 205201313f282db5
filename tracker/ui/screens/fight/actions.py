"""The action of each of the fight screen's keys. What opens a dialog is imported only when it is used."""

from tracker.model import commands as c
from tracker.model.requests import Redo, Undo
from tracker.ui.navigation import OpenStart
from tracker.ui.screens.fight import acting, next_roll
from tracker.ui.screens.fight.controls import FightControls


class FightActions(FightControls):
    def action_move(self, step: int, around: bool = True) -> None:
        acting.move(self, step, around=around)

    def action_enemy(self, step: int) -> None:
        acting.next_enemy(self, step)

    def action_member(self, step: int) -> None:
        acting.next_member(self, step)

    def action_fold(self) -> None:
        acting.fold(self)

    def action_mark(self) -> None:
        acting.mark(self)

    def action_mark_kind(self) -> None:
        acting.mark_kind(self)

    def action_stats(self) -> None:
        from tracker.ui.dialogs.stat_block import stat_block_reader

        self.open(stat_block_reader(self.rules, self.state, self.under_cursor))

    def action_look_up(self) -> None:
        from tracker.ui.screens.fight.looking_up import look_up

        look_up(self)

    def action_area(self) -> None:
        from tracker.ui.screens.fight.areas import mark_area

        mark_area(self)

    def action_cancel(self) -> None:
        self.aim.reset()
        self.panes.log_pane.follow()

    def action_use(self, number: int) -> None:
        acting.use_numbered(self, number)

    def action_actions(self) -> None:
        from tracker.ui.screens.fight import menus

        menus.choose_action(self)

    def action_hit(self) -> None:
        from tracker.ui.screens.fight import forms

        forms.ask_hit(self)

    def action_attacker(self) -> None:
        acting.choose_attacker(self)

    def action_group(self) -> None:
        acting.choose_group(self)

    def action_legendary(self) -> None:
        acting.choose_legendary(self)

    def action_amend(self) -> None:
        from tracker.ui.screens.fight import amending

        amending.amend(self)

    def action_correct(self) -> None:
        from tracker.ui.screens.fight.entry_picker import EntryPicker

        self.open(EntryPicker(self))

    def action_undo(self) -> None:
        self.do(Undo())

    def action_redo(self) -> None:
        self.do(Redo())

    def action_edge(self, name: str) -> None:
        next_roll.toggle(self, name)

    def action_add_bonus(self, text: str) -> None:
        next_roll.add_bonus(self, text)

    def action_bonus(self) -> None:
        from tracker.ui.screens.fight import menus

        menus.ask_bonus(self)

    def action_trait(self) -> None:
        next_roll.next_trait(self)

    def action_alternative(self) -> None:
        next_roll.next_alternative(self)

    def action_circumstance(self) -> None:
        from tracker.ui.screens.fight import menus

        menus.choose_circumstance(self)

    def action_secret(self) -> None:
        next_roll.toggle_secret(self)

    def action_damage(self) -> None:
        from tracker.ui.screens.fight import forms

        forms.ask_damage(self)

    def action_heal(self) -> None:
        from tracker.ui.screens.fight import forms

        forms.ask_healing(self)

    def action_save(self) -> None:
        from tracker.ui.screens.fight import forms

        forms.ask_save(self)

    def action_check(self) -> None:
        from tracker.ui.screens.fight import forms

        forms.ask_check(self)

    def action_contest(self) -> None:
        from tracker.ui.screens.fight import forms

        forms.ask_contest(self)

    def action_condition(self) -> None:
        from tracker.ui.screens.fight import forms

        forms.ask_condition(self)

    def action_cure(self) -> None:
        from tracker.ui.screens.fight import forms

        forms.choose_cure(self)

    def action_roll(self) -> None:
        from tracker.ui.screens.fight import forms

        forms.ask_dice(self)

    def action_next(self) -> None:
        acting.next_turn(self)

    def action_initiatives(self) -> None:
        from tracker.ui.screens.fight import forms

        forms.ask_initiatives(self)

    def action_delay(self) -> None:
        acting.delay(self)

    def action_reorder(self, step: int) -> None:
        acting.reorder(self, step)

    def action_add(self) -> None:
        from tracker.ui.screens.fight import forms

        forms.ask_creatures(self)

    def action_give_action(self) -> None:
        from tracker.ui.screens.fight import forms

        forms.ask_action(self)

    def action_hide(self) -> None:
        acting.toggle(self, "hidden")

    def action_real_dice(self) -> None:
        from tracker.ui.screens.fight import menus

        menus.choose_real_dice(self)

    def action_remove(self) -> None:
        self.do(c.Remove(tuple(who.id for who in self.targets)))

    def action_bestiary(self) -> None:
        from tracker.ui.screens.prepare.bestiary import BestiaryScreen

        self.open(BestiaryScreen(self))

    def action_improvise(self) -> None:
        from tracker.ui.screens.prepare import recruiting

        recruiting.improvise(self)

    def action_party(self) -> None:
        from tracker.ui.screens.prepare import recruiting

        recruiting.add_party(self)

    def action_paste(self) -> None:
        from tracker.ui.screens.prepare import pasting

        pasting.open_paste_area(self)

    def action_edit(self) -> None:
        from tracker.ui.screens.fight import editing

        editing.edit(self)

    def action_details(self) -> None:
        from tracker.ui.screens.fight import editing

        editing.details(self)

    def action_waves(self) -> None:
        from tracker.ui.screens.fight import waves

        waves.choose_wave(self)

    def action_retitle(self) -> None:
        from tracker.ui.screens.fight import editing

        editing.retitle(self)

    def action_keep(self) -> None:
        from tracker.ui.screens.fight import editing

        editing.keep(self)

    def action_after_the_fight(self) -> None:
        from tracker.ui.screens.fight.after_the_fight import AfterTheFight

        self.open(AfterTheFight(self).form())

    def action_start_screen(self) -> None:
        self.app.post_message(OpenStart())

    def action_forecast(self) -> None:
        from tracker.ui.screens.forecast.screen import forecast_fight

        forecast_fight(self, self.session.timeline)

    def action_look_back(self) -> None:
        from tracker.ui.screens.replay.screen import ReplayScreen

        self.open(ReplayScreen(self.session.journal, live=True))

    def action_statistics(self) -> None:
        from tracker.ui.dialogs.statistics import statistics_reader

        self.open(statistics_reader("Statistics", self.session.timeline, ascii_only=self.tracker.is_sparing))

    def action_export(self) -> None:
        from tracker.ui.screens import exporting

        exporting.ask_to_export(self, self.session.journal)

    def action_serve(self) -> None:
        from tracker.ui.screens.fight import phones

        phones.share(self)

    def action_accept(self) -> None:
        from tracker.ui.screens.fight import phones_requests

        phones_requests.accept_first(self)

    def action_serve_ssh(self) -> None:
        from tracker.ui.screens.fight import hosting

        hosting.share(self)

    def action_stop_serving(self) -> None:
        from tracker.ui.screens.fight import phones

        phones.stop_serving(self)

    def action_command(self) -> None:
        from tracker.ui.screens.fight import command_bar

        command_bar.open_bar(self)

    def action_palette(self) -> None:
        from tracker.ui.screens.fight import command_bar

        command_bar.open_palette(self)

    def action_page_log(self, step: int) -> None:
        self.panes.log_pane.page(step)
