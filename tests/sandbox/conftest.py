import pytest

from sandbox.settings import SandboxSettings
from sandbox.supervisor import Sandbox
from tests.sandbox.hooks import Hooks


@pytest.fixture(scope="session")
def sandbox():
    with Sandbox(SandboxSettings()) as sandbox:
        yield sandbox


@pytest.fixture(scope="session")
def js(sandbox):
    return Hooks(sandbox)
