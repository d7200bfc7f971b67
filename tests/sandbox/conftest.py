import pytest

from sandbox.settings import SandboxSettings
from sandbox.supervisor import Sandbox


@pytest.fixture(scope="session")
def sandbox():
    with Sandbox(SandboxSettings()) as sandbox:
        yield sandbox
