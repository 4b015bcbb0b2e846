"""The failures that are reported as a message, without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class StsbenchError(Exception):
    """A failure outside the user's call, such as a download that broke. The command exits with 1."""


class UserError(StsbenchError):
    """A wrong call, config or input. The message gives the place and the fix. The command exits with 2."""


def line_error(name: str, line: int, problem: str) -> UserError:
    return UserError(f"{name}, line {line}: {problem}")


def suggest(name: str, valid: Iterable[str]) -> str:
    """A sentence with the valid names nearest to `name`, or all of them if none is near."""
    choices = sorted(valid)
    if near := get_close_matches(name.lower(), choices):
        return f"Did you mean {' or '.join(near)}?"
    return f"Valid names: {', '.join(choices)}."
