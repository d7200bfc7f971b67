"""The Crooked Spoon: a very small game that lets the narrator run its kitchen.

The game owns the facts: your hunger, your purse and the menu. It tells Talehost about them, offers
the model a ServeFood action, and carries out the commands that come back on the event stream.

Start `talehost serve`, and then:

    TALEHOST_KEY=$(cat talehost-data/admin-key) python examples/tavern.py
"""

import os
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import httpx2

COOK = "Marta"
PRICES = {"bread": 1, "stew": 2, "goose": 9}
HUNGER = ("well fed", "peckish", "hungry", "faint with hunger")
SCENARIO = {
    "name": "The Crooked Spoon",
    "prompt": "You come in out of the rain, with five coins and an empty stomach.",
    "memory": "The story takes place in the Crooked Spoon, a roadside tavern.",
}


class Adventure:
    """All that a game needs of Talehost: JSON requests, and one stream."""

    def __init__(self, http: httpx2.Client) -> None:
        self._http = http
        self._last_event_id = "0"
        scenario = http.post("/v1/scenarios", json=SCENARIO).json()
        made = http.post("/v1/adventures", json={"scenario_id": scenario["id"]}).json()
        self._path = f"/v1/adventures/{made['id']}"

    def start(self) -> Any:
        return self._http.post(f"{self._path}/turns", json={"type": "start"}).json()

    def describe(self, name: str, description: str) -> None:
        self._http.put(f"{self._path}/actors/{name}", json={"description": description})

    def send(self, event: str, **args: object) -> Any:
        """Returns the turn that the event began, if any, without waiting for it."""
        sent = {"event": event, "args": args}
        return self._http.post(f"{self._path}/mod-events", json=sent).json()["turn"]

    def follow(self, turn: Any) -> tuple[Any, list[Any]]:
        """The turn once it has ended, and its commands. The stream resumes where we left it."""
        commands = []
        resume = {"Last-Event-ID": self._last_event_id}
        with self._http.sse(f"{self._path}/events", headers=resume) as stream:
            for event in stream:
                self._last_event_id = event.id
                if event.event == "CHIM_CommandReceived":
                    commands.append(event.json())
                elif event.event == "turn":
                    seen: Any = event.json()
                    if seen["id"] == turn["id"] and seen["ended_at"]:
                        return seen, commands
        sys.exit("The server closed the stream.")


@dataclass
class Tavern:
    adventure: Adventure
    hunger: int = 3
    coins: int = 5

    def open(self) -> None:
        self.adventure.describe(COOK, "The cook. She is brisk and kind, and gives no credit.")
        self.report_hunger()
        print(SCENARIO["prompt"])
        self.play_out(self.adventure.start())
        menu = ", ".join(f"{dish} {price}" for dish, price in PRICES.items())
        print(f"\nChalked on the wall: {menu}. Talk to {COOK}; an empty line leaves.")

    def say(self, line: str) -> None:
        self.report_hunger()
        self.offer_food()
        turn = self.adventure.send(
            "MinAI_RequestResponse", eventLine=line, eventType="chat", targetName=COOK
        )
        if turn:
            self.play_out(turn)
        else:
            print(f"{COOK} is busy, but she heard you.")

    def play_out(self, turn: Any) -> None:
        turn, commands = self.adventure.follow(turn)
        if turn["error"]:
            print(f"The turn failed: {turn['error']['message']}")
        elif turn["output"]:
            print(turn["output"].strip())
        for command in commands:
            if command["command"] == "ExtCmdServeFood":
                result = self.serve(command["parameter"])
                print(f"* {result}")
                self.adventure.send("Talehost_ActionResult", actionName="ServeFood", result=result)

    def serve(self, dish: str) -> str:
        """The model may ask, but the game decides what happens."""
        price = PRICES[dish]
        if price > self.coins:
            return f"The traveller cannot afford the {dish}."
        self.coins -= price
        self.hunger = max(self.hunger - price, 0)
        return f"The traveller pays for the {dish} and eats it."

    def report_hunger(self) -> None:
        """The same key replaces the old text. A TTL of 0 takes it out of the context."""
        self.adventure.send(
            "MinAI_SetContext",
            modName="tavern",
            eventKey="hunger",
            eventValue=f"The traveller is {HUNGER[self.hunger]}.",
            ttl=600 if self.hunger else 0,
        )

    def offer_food(self) -> None:
        """Only the cook may serve, and only while there is hunger left."""
        self.adventure.send(
            "MinAI_RegisterActionNPC",
            actionName="ServeFood",
            actionPrompt="Serve the traveller a dish that they have asked for.",
            mcmDescription="Lets the cook sell food.",
            npcName=COOK,
            targetDescription="The dish",
            targetEnum=",".join(PRICES),
            enabled=self.hunger > 0,
            cooldown=0,
            ttl=600,
        )

    def lines(self) -> Iterator[str]:
        while True:
            print(f"\n({HUNGER[self.hunger]}; coins: {self.coins}) > ", end="", flush=True)
            if not (line := sys.stdin.readline().strip()):
                return
            yield line


def stop_if_refused(answer: httpx2.Response) -> None:
    if answer.is_error:
        answer.read()
        sys.exit(f"Talehost refused: {answer.text}")


def main() -> None:
    url = os.environ.get("TALEHOST_URL", "http://127.0.0.1:8000")
    key = os.environ.get("TALEHOST_KEY") or sys.exit("Set TALEHOST_KEY to an admin or editor key.")
    headers = {"Authorization": f"Bearer {key}", "Prefer": "respond-async"}
    hooks = {"response": [stop_if_refused]}
    try:
        with httpx2.Client(base_url=url, headers=headers, timeout=30, event_hooks=hooks) as http:
            tavern = Tavern(Adventure(http))
            tavern.open()
            for line in tavern.lines():
                tavern.say(line)
    except httpx2.TransportError as error:
        sys.exit(f"No answer from {url} ({error}). Is `talehost serve` running there?")
    print("You step back out into the rain.")


if __name__ == "__main__":
    main()
