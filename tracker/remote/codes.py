"""The codes that players type to join."""

import secrets

_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # none that could be read as another


def random_code(length: int) -> str:
    return "".join(secrets.choice(_LETTERS) for _ in range(length))
