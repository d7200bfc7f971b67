"""The jails that wait for their scenario's next hook, within a memory budget."""

from sandbox.limits import Limits
from sandbox.process import Jail

MAX_JAILS = 200
"""Each takes three descriptors, and a process is commonly allowed 1,024."""
SWEEP_EVERY = 64

Owner = tuple[str, ...]


class Pool:
    def __init__(self, limits: Limits) -> None:
        self._budget = limits.max_warm_bytes
        self._jails: dict[Owner, Jail] = {}  # The least recently used is first.
        self._weights: dict[Owner, int] = {}
        self._returns = 0

    def take(self, owner: Owner) -> Jail | None:
        jail = self._jails.pop(owner, None)
        self._weights.pop(owner, None)
        if jail and not jail.is_idle():
            jail.close()
            return None
        return jail

    def keep(self, owner: Owner, jail: Jail) -> None:
        self._jails[owner] = jail
        self._weights[owner] = jail.weight()
        self._returns += 1
        if self._returns % SWEEP_EVERY == 0:
            self._sweep()
        while len(self._jails) > MAX_JAILS or sum(self._weights.values()) > self._budget:
            self._evict(next(iter(self._jails)))

    def close(self) -> None:
        for owner in list(self._jails):
            self._evict(owner)

    def _sweep(self) -> None:
        """A jail goes on after its reply: it tidies up, or worse if a script has taken it over."""
        for owner, jail in list(self._jails.items()):
            if jail.is_idle():
                self._weights[owner] = jail.weight()
            else:
                self._evict(owner)

    def _evict(self, owner: Owner) -> None:
        del self._weights[owner]
        self._jails.pop(owner).close()
