"""Pathfinder's creatures and characters. Each source fills a `Block`, and `creatures` makes it run.

An ability's prose is read from the small to the large: `pieces` and `endings` make `clauses`, those make the
`outcomes` of `rolls`, and `abilities` takes the sentences in order. `placing` then makes actions and traits.
Whatever is not read becomes one of `notes`.
"""
