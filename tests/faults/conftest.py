import pytest

from benchmarks.rig.cluster import ADMIN_KEY, running
from store.database import Database
from store.settings import StoreSettings
from tests.harness.client import Client


@pytest.fixture(scope="session")
def shared_cluster():
    with running(apis=2, workers=4, lease_seconds=1.5, redis_timeout_seconds=1.5) as cluster:
        yield cluster


@pytest.fixture
def cluster(shared_cluster):
    """Two API processes and four workers. What a test kills is started again for the next."""
    shared_cluster.revive()
    shared_cluster.await_ready()
    return shared_cluster


@pytest.fixture
def admins(cluster):
    return [Client(f"http://127.0.0.1:{it.port}", ADMIN_KEY) for it in cluster.admins]


@pytest.fixture
def admin(admins):
    return admins[0]


@pytest.fixture
def db():
    """A Redis of its own, with no service on it."""
    with running(apis=0, workers=0) as cluster:
        yield Database(StoreSettings(redis_url=cluster.settings["redis_url"], lease_seconds=600))
