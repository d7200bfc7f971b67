"""Faults of the host. A script's fault is never an exception: it is a `Failed` value."""


class SandboxError(Exception):
    """The sandbox itself does not work, whatever the script."""


class EngineUnavailable(Exception):
    """An engine cannot be loaded on this installation. The message names the cause."""
