"""What a jail is born with. This is the fork server's work, so it holds with the seal off too."""

from tests.sandbox.jail_proof.conftest import new_secret


def test_its_memory_holds_nothing_of_the_worker_or_of_another_scenario(worker):
    for _ in range(2):  # The second call uses up the spare, which was forked before the first.
        worker.evaluate("probe.keep(theirs)", theirs=new_secret())
    found = worker.evaluate("re.findall(b'secret-[0-9a-f]{32}', probe.inherited_memory())")
    assert set(found) == {repr(worker.mark.encode())}


def test_its_environment_is_empty(worker):
    assert worker.evaluate("dict(os.environ)") == {}


def test_it_has_no_descriptor_but_its_pipes(worker):
    assert worker.evaluate("probe.descriptors()") == []
