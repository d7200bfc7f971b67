"""A client of the HTTP API that asserts on each status, so that tests read as stories."""

import json
import time
from contextlib import contextmanager
from dataclasses import dataclass

import httpx2

PATIENCE_SECONDS = 60
SEED = 1917
"""So that dice and the stand-in are the same in every run. With 0, a lost seed would not show."""


def eventually(check):
    """The first true result of `check`. The patience is a backstop, not a measure of speed."""
    give_up_at = time.monotonic() + PATIENCE_SECONDS
    while not (result := check()):
        assert time.monotonic() < give_up_at, "it never happened"
        time.sleep(0.03)
    return result


class Client:
    def __init__(self, url, key):
        self.url, self.key = url, key
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        # Without `verify`, each client would load every certificate for plain HTTP.
        self.http = httpx2.Client(
            base_url=url, headers=headers, timeout=PATIENCE_SECONDS, trust_env=False, verify=False
        )

    def send(self, method, path, body=None, **options):
        content = None if body is None else json.dumps(body)
        return self.http.request(method, path, content=content, **options)

    def expect(self, status, method, path, body=None, **options):
        answer = self.send(method, path, body, **options)
        assert answer.status_code == status, answer.text
        return answer.json() if answer.content else None

    def get(self, path, status=200, **params):
        return self.expect(status, "GET", path, params=params or None)

    def post(self, path, body=None, status=200, **options):
        return self.expect(status, "POST", path, body, **options)

    def put(self, path, body, status=200, **options):
        return self.expect(status, "PUT", path, body, **options)

    def patch(self, path, body, status=200):
        return self.expect(status, "PATCH", path, body)

    def delete(self, path, status=204):
        return self.expect(status, "DELETE", path)

    def with_key(self, role, name="Test"):
        return Client(self.url, self.post("/v1/keys", {"role": role, "name": name}, 201)["key"])

    def clear_the_queue(self):
        """Other tests leave jobs, and turns that would fail at their deadline and be counted."""
        for turn in self.get("/v1/admin/turns?status=in_flight&limit=500")["items"]:
            self.send("POST", f"/v1/turns/{turn['id']}/cancel")
        eventually(lambda: self.get("/v1/admin/status")["queue"]["depth"] == 0)

    def scenario(self, scripts=None, **fields):
        """Returns its id."""
        scenario = {"name": "Test", "prompt": "You wake.", "scripts": scripts or {}, **fields}
        return self.post("/v1/scenarios", scenario, 201)["id"]

    def adventure(self, scenario_id, seed=SEED, **fields):
        asked = {"scenario_id": scenario_id, "seed": seed, **fields}
        made = self.post("/v1/adventures", asked, 201)
        return Adventure(self, made["id"], scenario_id, made["token"])

    def started(self, scripts=None, **fields):
        """An adventure of a new scenario, with its opening played."""
        adventure = self.adventure(self.scenario(scripts, **fields))
        opening = adventure.play("start")
        assert opening["status"] != "failed", opening["error"]
        return adventure


@dataclass
class Adventure:
    client: Client
    id: str
    scenario_id: str
    token: str

    @property
    def path(self):
        return f"/v1/adventures/{self.id}"

    def through(self, client):
        return Adventure(client, self.id, self.scenario_id, self.token)

    def by_token(self):
        return self.through(Client(self.client.url, self.token))

    def read(self):
        return self.client.get(self.path)

    def story(self):
        return [action["text"] for action in self.read()["history"]]

    def play(self, kind="continue", text="", status=200, headers=None, **fields):
        move = {"type": kind, "text": text, **fields}
        return self.client.post(f"{self.path}/turns", move, status, headers=headers)

    def begin(self, kind="continue", text="", **fields):
        """A turn that is not waited for."""
        return self.play(kind, text, 202, {"Prefer": "respond-async"}, **fields)

    def narrate(self, kind, text, output, **fields):
        """A whole turn with the client as narrator."""
        turn = self.play(kind, text, narrator="client", **fields)
        return self.answer(turn, output) if turn["status"] == "awaiting_model" else turn

    def answer(self, turn, text, status=200, **fields):
        return self.client.post(f"/v1/turns/{turn['id']}/output", {"text": text, **fields}, status)

    def reaches(self, turn, *statuses):
        def look():
            found = self.client.get(f"/v1/turns/{turn['id']}")
            return found if found["status"] in statuses else None

        return eventually(look)

    def ended(self, turn):
        return self.reaches(turn, "completed", "stopped", "failed")

    def mod(self, event, args, status=200, **fields):
        body = {"event": event, "args": args, **fields}
        return self.client.post(f"{self.path}/mod-events", body, status)

    @contextmanager
    def events(self, after=None):
        """Yields the stream's events, each a dict of `id`, `event` and `data`."""
        headers = {"Last-Event-ID": after} if after else {}
        with self.client.http.stream("GET", f"{self.path}/events", headers=headers) as answer:
            assert answer.status_code == 200
            yield _events(answer.iter_lines())


def _events(lines):
    fields = {}
    for line in lines:
        if line:
            name, _, value = line.partition(": ")
            fields[name] = value
            continue
        if "data" in fields:
            yield {**fields, "data": json.loads(fields["data"])}
        fields = {}
