"""The operator's limits on a running script."""

from pydantic import PositiveFloat, PositiveInt
from pydantic_settings import BaseSettings, SettingsConfigDict

MB = 1024 * 1024


class SandboxSettings(BaseSettings):
    """Each field is also an environment variable, such as TALEHOST_HOOK_CPU_SECONDS."""

    model_config = SettingsConfigDict(env_prefix="TALEHOST_", frozen=True, env_ignore_empty=True)

    hook_cpu_seconds: PositiveFloat = 2.0
    hook_heap_bytes: PositiveInt = 128 * MB
    max_log_bytes: PositiveInt = 64 * 1024
    max_state_bytes: PositiveInt = 2 * MB
    max_state_depth: PositiveInt = 200
    max_entries: PositiveInt = 10_000
    max_entries_bytes: PositiveInt = 16 * MB
    jail_per_adventure: bool = False
