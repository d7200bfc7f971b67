"""Where each engine is found. The worker knows only these names; a jail imports them."""

from collections.abc import Mapping
from dataclasses import dataclass

from sandbox.calls import EngineName


@dataclass(frozen=True)
class Engine:
    """A `Runner` class that is built from `Limits` inside a jail, just before the seal.

    It may have a static `preload(limits)`, called once in the fork server on Linux; `warm_up()`,
    called before the seal of a jail that will serve a check; and `tidy()`, called whenever a
    lasting jail is about to wait for a call.
    """

    path: str
    """As `package.module:Class`."""
    lasting: bool = False
    """Whether its jail may serve more than one call."""
    advice_on_timeout: str = ""


ENGINES: Mapping[EngineName, Engine] = {
    "v8": Engine("sandbox.jail.v8.engine:V8Engine", lasting=True),
    "js2py": Engine(
        "sandbox.jail.js2py.engine:Js2PyEngine",
        advice_on_timeout="js2py is slow: unless the script never ends, choose the `v8` engine.",
    ),
    "python": Engine("sandbox.jail.python.engine:PythonEngine"),
}
