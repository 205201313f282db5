"""The forecast: a fight played many times through the real rules.

`scenario` says what is played. `plays`, `worth` and `tactics` choose what each creature does, `skirmish`
plays one fight, `tally` adds fights up, and `running` shares them out among `worker` processes.
"""
