"""Runs one hook of a Python script set. Nothing is stored but the source, compiled for each run."""

from dataclasses import replace

from sandbox.calls import HOOKS, Checked, Completed, Failed, HookCall, Program
from sandbox.jail.python.compiling import compile_script
from sandbox.jail.python.errors import script_error
from sandbox.jail.python.host import Host
from sandbox.jail.python.policy import Refused
from sandbox.limits import Limits


class PythonEngine:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits

    def check(self, program: Program) -> Checked | Failed:
        defined: set[str] = set()
        try:
            compile_script("library", program.library, defined)
            for hook in HOOKS:
                compile_script(hook, program.source(hook), set(defined))
        except Refused as refusal:
            return refusal.failure
        return Checked()

    def run(self, call: HookCall) -> Completed | Failed:
        defined: set[str] = set()
        try:
            library = compile_script("library", call.program.library, defined)
            hook = compile_script(call.hook, call.program.source(call.hook), defined)
        except Refused as refusal:
            return refusal.failure
        host = Host(call, self._limits)
        try:
            exec(library, host.scope)
            exec(hook, host.scope)
            modifier = host.scope.get("modifier")
            return host.finish(None if modifier is None else modifier(host.scope["text"]))
        except MemoryError:
            host.scope.clear()  # Makes room for the reply.
            failure = self._limits.out_of_memory()
        except BaseException as error:
            failure = script_error(error, call.program)
        return replace(failure, logs=tuple(host.logs))
