"""One isolate, which serves one program of one adventure."""

import json
import secrets
from functools import lru_cache

from py_mini_racer import JSEvalException, JSOOMException

from sandbox.calls import Completed, Failed, Hook, HookCall, ModCall
from sandbox.jail.javascript import API, read_scripts
from sandbox.jail.javascript.source import JoinedSource, calls_modifier
from sandbox.jail.v8 import errors
from sandbox.jail.v8.isolate import new_isolate
from sandbox.limits import MB, Limits
from sandbox.wire import diff, patch, to_json

_HOST_SOURCE = API + read_scripts(__package__, "builtins.js", "cards.js", "host.js")
_HOST = f"host_{secrets.token_hex(8)}"  # A lexical global: no script can list or guess it.
_EPILOGUE = (
    # A declaration keeps the completion value, and sees a `modifier` that is local to the eval.
    f"\n;let {_HOST}_ = {_HOST}.offer(typeof modifier === 'function' && (() => modifier(text)));"
)
_FIELDS = ("text", "state", "quests", "history", "memory", "info", "seed", "time", "next_entry_id")


class Realm:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._isolate = new_isolate(limits)
        bounds = to_json({"maxLogBytes": limits.max_log_bytes, "maxModCalls": limits.max_mod_calls})
        self._isolate.eval(
            f"const {_HOST} = (() => {{{_HOST_SOURCE}\nreturn createHost(globalThis, {bounds})}})()"
        )
        self._may_call_modifier: dict[Hook, bool] = {}  # Has a key for each hook that is loaded.
        self._given: dict[str, object] = {}
        self._entries: tuple[str, ...] = ()
        self.size = 2 * MB

    def run(self, call: HookCall) -> Completed | Failed:
        warm = bool(self._given)
        try:
            self._start(call)
            return self._collect(call, warm)
        except JSOOMException:
            return self._limits.out_of_memory()
        except JSEvalException as error:
            if errors.is_out_of_memory(str(error)):
                return self._limits.out_of_memory()
            return errors.script_error(str(error), _joined(call), self._logs())

    def restore(self) -> bool:
        """Make the realm as good as new, if that can be done."""
        try:
            return self._call("restore") is True
        except JSEvalException:
            return False

    def weigh(self) -> None:
        stats = self._isolate.heap_stats()
        self.size = int(stats["total_physical_size"]) + MB

    def close(self) -> None:
        self._isolate.close()

    def _start(self, call: HookCall) -> None:
        if call.hook not in self._may_call_modifier:
            source = call.program.source(call.hook)
            self._isolate.eval(_loader(call.program.library, call.hook, source))
            self._may_call_modifier[call.hook] = not calls_modifier(source)
        fields = vars(call)
        changes = {name: fields[name] for name in _FIELDS if self._given.get(name) != fields[name]}
        delta = diff(self._entries, call.entries)
        self._given |= changes
        self._entries = call.entries
        self._call("run", call.hook, self._may_call_modifier[call.hook], changes, delta)

    def _collect(self, call: HookCall, warm: bool) -> Completed:
        line, _, state = str(self._call("collect")).partition("\n")
        text, stop, quests, delta, next_entry_id, mod_calls, logs = json.loads(line)
        self._given["state"] = state = state or call.state
        return Completed(
            text,
            stop,
            state,
            quests or call.quests,
            patch(call.entries, delta),
            next_entry_id,
            tuple(logs),
            tuple(
                ModCall(name, arguments, errors.innermost_place(stack, _joined(call)))
                for name, arguments, stack in mod_calls
            ),
            warm=warm,
        )

    def _logs(self) -> tuple[str, ...]:
        try:
            return tuple(json.loads(str(self._call("logs"))))
        except JSEvalException:
            return ()

    def _call(self, method: str, *arguments: object) -> object:
        return self._isolate.eval(f"{_HOST}.{method}({to_json(arguments)[1:-1]})")


@lru_cache(maxsize=6)
def _loader(library: str, hook: Hook, source: str) -> str:
    joined = errors.named(f"{library}\n{source}{_EPILOGUE}")
    return f"{_HOST}.load({to_json(hook)}, {to_json(joined)})"


def _joined(call: HookCall) -> JoinedSource:
    return _join(call.program.library, call.hook, call.program.source(call.hook))


_join = lru_cache(maxsize=3)(JoinedSource)
