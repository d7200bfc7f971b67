"""`talehost push`."""

from urllib.parse import quote

from cli.client import Client
from cli.scenarios import Recipe
from cli.terminal import Unavailable, err, show
from game.refusals import Invalid
from game.settings import GameSettings


def push_scenario(recipe: Recipe, client: Client, scenario_id: str | None) -> None:
    """Only the id goes to standard output, so that a shell can keep it."""
    if scenario_id is not None and not scenario_id.strip(". "):
        raise Invalid("invalid_option", "--id needs the id of a scenario.")
    scenario = recipe.read(GameSettings())
    if scenario_id is None:
        method, path = "POST", "/v1/scenarios"
    else:
        method, path = "PUT", f"/v1/scenarios/{quote(scenario_id, safe='', errors='replace')}"
    match client.request(method, path, scenario.model_dump()):
        case {"id": str(given_id), "revision": int(revision)}:
            advice = "" if scenario_id else " To update it, push with --id and this id:"
            show(f"Pushed {scenario.name} to {client.url} as revision {revision}.{advice}", to=err)
            show(given_id)
        case _:
            raise Unavailable(f"{client.url} answered, but not as Talehost does.")
