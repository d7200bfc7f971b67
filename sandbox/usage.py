"""What a jail uses, as the kernel reports it. A jail's own word is never taken for this."""

import os
import signal
import sys
import time
from pathlib import Path

if sys.platform == "linux":
    import resource

    _PAGE = resource.getpagesize()
    _EXIT_CODE = 49

    def stat_fields(pid: int) -> list[bytes]:
        """Those that follow the process's name, which may itself hold spaces."""
        return Path(f"/proc/{pid}/stat").read_bytes().rpartition(b") ")[2].split()

    def cpu_seconds(pid: int) -> float:
        return time.clock_gettime(~pid << 3 | 2)  # The id that clock_getcpuclockid(3) gives.

    def private_bytes(pid: int) -> int:
        """Resident memory that no file backs."""
        _, resident, shared, *_ = _memory(pid)
        return resident - shared

    def data_bytes(pid: int) -> int:
        """What RLIMIT_DATA counts, and the main stack."""
        return _memory(pid)[5]

    def threads(pid: int) -> int:
        return Path(f"/proc/{pid}/task").stat().st_nlink - 2

    def has_trapped(pid: int) -> bool:
        """Whether SIGTRAP ended a process that is not yet reaped."""
        return int(stat_fields(pid)[_EXIT_CODE]) & 0x7F == signal.SIGTRAP

    def bytes_touched() -> int:
        """All the memory that this process has ever begun to use."""
        return resource.getrusage(resource.RUSAGE_SELF).ru_minflt * _PAGE

    def allow_growth(pid: int, size: int) -> None:
        """Let the process map only this much more, however much its idle isolates hold."""
        _, hard = resource.prlimit(pid, resource.RLIMIT_DATA)
        soft = data_bytes(pid) + size
        if hard != resource.RLIM_INFINITY:
            soft = min(soft, hard)
        resource.prlimit(pid, resource.RLIMIT_DATA, (soft, hard))

    def _memory(pid: int) -> list[int]:
        descriptor = os.open(f"/proc/{pid}/statm", os.O_RDONLY)
        try:
            return [int(pages) * _PAGE for pages in os.read(descriptor, 200).split()]
        finally:
            os.close(descriptor)

else:
    # Elsewhere only wall time and the engine's own heap limit bound a hook.

    def cpu_seconds(pid: int) -> float:
        return time.monotonic()

    def private_bytes(pid: int) -> int:
        return 0

    def threads(pid: int) -> int:
        return 1

    def has_trapped(pid: int) -> bool:
        return False

    def bytes_touched() -> int:
        return 0

    def allow_growth(pid: int, size: int) -> None:
        pass
