"""Describes an exception that a script did not catch."""

from itertools import islice

from sandbox.calls import Failed, Program
from sandbox.jail.python.places import place_of_function, script_frames

MAX_FRAMES = 32
MAX_MESSAGE_CHARS = 10_000


def script_error(error: BaseException, program: Program, blamed: object) -> Failed:
    """If no frame is the script's, the error is placed where `blamed` was defined."""
    calls, link = [], error.__traceback__
    while link:
        calls.append((link.tb_frame, link.tb_lasti))
        link = link.tb_next
    frames = list(islice(script_frames(program, reversed(calls)), MAX_FRAMES))
    stack = "\n".join(f"at {name} ({p.script}:{p.line}:{p.column})" for name, p in frames)
    place = frames[0][1] if frames else place_of_function(blamed)
    return Failed("script_error", _message(error), place, stack or None)


def _message(error: BaseException) -> str:
    try:
        detail = f"{error}"[:MAX_MESSAGE_CHARS]
    except BaseException:  # Its __str__ is the script's too.
        detail = ""
    owner, name = getattr(error, "obj", None), getattr(error, "name", None)
    if isinstance(error, AttributeError) and type(owner) is dict and name:
        detail += f'. Write ["{name}"] for a key of a dict.'
    return f"{type(error).__name__}: {detail}" if detail else type(error).__name__
