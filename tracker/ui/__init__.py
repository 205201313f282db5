"""The Textual app.

- `app.TrackerApp` runs any screen, and looks after settings, themes and the terminal.
- `view.View` is the base of a screen: a table of `keys.Key` rows, and a `draw` that fills a `frame.Frame`
  with `rows.Row`s (the views' `Line`s are rows). `common` has the keys for help, palette, theme and quit.
- `prompts` has what a view can `open` in place: `TextPrompt`, `Menu`, `Form` and `Pager`.
- `panes` has the list, the stats, the log and their layout. `fight.view.FightView` puts them over a session.

`app.push_screen` and `app.switch_screen` go to another view, and `View.leave` comes back.
"""
