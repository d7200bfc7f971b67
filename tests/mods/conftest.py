import pytest

from tests.game.endpoint import Endpoint, completion
from tests.harness.processes import Server
from tests.mods.modding import MODEL_KEY


@pytest.fixture
def adventure(editor):
    return editor.started()


@pytest.fixture(scope="session")
def _endpoint():
    with Endpoint() as endpoint:
        yield endpoint


@pytest.fixture
def endpoint(_endpoint):
    _endpoint.answers[:], _endpoint.requests[:] = [completion("So it begins.")], []
    return _endpoint


@pytest.fixture(scope="session")
def _small_server(_endpoint, tmp_path_factory):
    model = {"model_url": _endpoint.url, "model": "tiny", "model_key": MODEL_KEY}
    model |= {"model_retries": 1, "model_options": '{"tool_choice": "auto"}'}
    limits = dict.fromkeys(
        ["max_mod_contexts", "max_mod_actions", "max_mod_lines", "max_actors"], 2
    )
    with Server(tmp_path_factory.mktemp("small"), **model, **limits) as server:
        yield server


@pytest.fixture
def small_server(_small_server, endpoint):
    """Its model is `endpoint`, and an adventure has room for two of each thing."""
    return _small_server
