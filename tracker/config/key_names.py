"""What `[keys]` in the settings may rebind, known here so that checking a file needs no screen.

A test holds this to the key tables of tracker/ui.
"""

KEY_NAMES = """
    action_1 action_2 action_3 action_4 action_5 action_6 action_7 action_8 action_9 actions add add_as
    add_more advantage alternative amend attacker back background bestiary bonus bottom branch build cancel
    check choose choose_filter circumstance command condition contest copy cure damage delay details
    disadvantage done down earlier edit edit_encounter enemy enemy_back faster fewer filter first_entry
    foe_tactics forecast give_action go_to_round group halt heal help hide highlight highlight_back hit
    improvise initiatives keep keep_party last_entry later leave legendary log_down log_up look_back mark
    mark_kind match match_back minus more narrower new_action new_fight new_trait next page_back page_down
    page_on page_up palette party party_tactics paste paste_file play plus preview_down preview_up quit
    real_dice redo remove reopen replay roll round round_back row_bottom row_down row_top row_up save
    save_moment search secret section serve sharpen shelve slower stand_ins start_screen statistics
    statistics_so_far stats step step_back stop_serving theme theme_list title top trait turn turn_back undo
    undone unsearch up waves wider delete_fight export restore_fight retitle
    area look_up
    accept serve_ssh
    member member_back fold correct after_the_fight
""".split()  # noqa: SIM905
