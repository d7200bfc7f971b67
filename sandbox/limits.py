"""The operator's limits as a plain value, which a jail can hold without loading pydantic."""

from dataclasses import dataclass

MB = 1024 * 1024


@dataclass(frozen=True)
class Limits:
    """Each field mirrors the one of `SandboxSettings` with the same name."""

    hook_cpu_seconds: float = 2.0
    hook_heap_bytes: int = 128 * MB
    max_log_bytes: int = 64 * 1024
    max_state_bytes: int = 2 * MB
    max_state_depth: int = 200
    max_entries: int = 10_000
    max_entries_bytes: int = 16 * MB
    max_text_chars: int = 1_000_000
    max_mod_calls: int = 100
    check_cpu_seconds: float = 30.0
    check_heap_bytes: int = 1024 * MB
    max_warm_realms: int = 128
    max_warm_bytes: int = 600 * MB
