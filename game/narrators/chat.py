"""A model behind any OpenAI-compatible chat endpoint."""

import asyncio
import json
from collections import defaultdict
from typing import Any

import openai
import structlog

from game.narrators import tools
from game.narrators.interface import ModelError, OnWords, Prompt, Reply
from game.narrators.settings import NarratorSettings
from game.values import to_json

INSTRUCTIONS = (
    "You narrate an interactive story. Continue it from where it stops, in the same voice and "
    "tense, with one short paragraph. A line that starts with > is the player's action: tell what "
    "comes of it. Text in square brackets guides you and is not part of the story."
)
log = structlog.get_logger()


class ChatModel:
    def __init__(self, settings: NarratorSettings) -> None:
        self.name = settings.model
        self._settings = settings
        self._client = openai.AsyncOpenAI(
            base_url=str(settings.model_url),
            # Never None, with which the client would send OPENAI_API_KEY to this address.
            api_key=settings.model_key.get_secret_value() if settings.model_key else "none",
            timeout=settings.model_timeout_seconds,
            max_retries=settings.model_retries,
        )

    async def narrate(self, prompt: Prompt, on_words: OnWords | None = None) -> Reply:
        settings = self._settings
        by_text = bool(prompt.actions) and not settings.model_tools
        request = self._request(prompt, by_text)
        try:
            # The client's timeout is for each read, so a trickle could outlast it.
            async with asyncio.timeout(
                settings.model_timeout_seconds * (settings.model_retries + 1)
            ):
                if on_words and not by_text:
                    text, calls = await self._stream(request, on_words)
                else:
                    text, calls = await self._complete(request)
            self._require_within_limit(len(text) + sum(len(call.arguments) for call in calls))
        except (TimeoutError, openai.APITimeoutError):
            raise ModelError("The model did not answer in time.") from None
        except openai.APIStatusError as error:
            # The body may quote the key, so only the operator's log has it.
            log.warning("model refused", status=error.status_code, answer=error.message[:500])
            raise ModelError(f"The model's server answered {error.status_code}.") from None
        except openai.APIConnectionError:
            raise ModelError("The model's server could not be reached.") from None
        except (openai.APIError, AttributeError, LookupError, TypeError, ValueError) as error:
            log.warning("model answer unusable", cause=repr(error)[:500])
            raise ModelError("The model's answer was not a chat completion.") from None
        reply = (
            tools.read_action_lines(text)
            if by_text
            else tools.read_calls(text, calls, prompt.actions)
        )
        return reply.but(trimmed=True)

    async def close(self) -> None:
        await self._client.close()

    def _request(self, prompt: Prompt, by_text: bool) -> dict[str, Any]:
        instructions = [INSTRUCTIONS]
        if prompt.speaker:
            instructions.append(f"Answer as {prompt.speaker}, in character.")
        if by_text:
            instructions.append(tools.as_instructions(prompt.actions))
        request: dict[str, Any] = {
            "model": self.name,
            "messages": [
                {"role": "system", "content": "\n".join(instructions)},
                {"role": "user", "content": prompt.context},
            ],
            "max_tokens": self._settings.model_max_tokens,
            "temperature": self._settings.model_temperature,
        }
        if prompt.actions and not by_text:
            request["tools"] = tools.as_tools(prompt.actions)
        return {name: _well_formed(value) for name, value in request.items()}

    async def _complete(self, request: dict[str, Any]) -> tuple[str, list[tools.ToolCall]]:
        message = (await self._client.chat.completions.create(**request)).choices[0].message
        functions = [call.function for call in message.tool_calls or () if call.type != "custom"]
        calls = [tools.ToolCall(_text(it.name), _arguments(it.arguments)) for it in functions]
        return _text(message.content), calls

    async def _stream(
        self, request: dict[str, Any], on_words: OnWords
    ) -> tuple[str, list[tools.ToolCall]]:
        text, finished = "", False
        calls: defaultdict[int, tools.ToolCall] = defaultdict(tools.ToolCall)
        async with await self._client.chat.completions.create(**request, stream=True) as stream:
            async for chunk in stream:
                for choice in chunk.choices[:1]:
                    finished = finished or choice.finish_reason is not None
                    if words := _text(choice.delta.content):
                        text += words
                        self._require_within_limit(len(text))
                        await on_words(words)
                    for call in choice.delta.tool_calls or ():
                        calls[call.index].name += _text(call.function.name)
                        calls[call.index].arguments += _arguments(call.function.arguments)
        if not finished:
            raise ModelError("The model's answer broke off.")
        return text, list(calls.values())

    def _require_within_limit(self, length: int) -> None:
        if length > (limit := self._settings.max_text_chars):
            raise ModelError(f"The model wrote {length:,} characters; the limit is {limit:,}.")


def _text(value: object) -> str:
    if not isinstance(value, str | None):
        raise TypeError(f"expected text, found {type(value).__name__}")
    return value or ""


def _arguments(value: object) -> str:
    """Some servers send the arguments as an object instead of as JSON text."""
    return _text(value) if isinstance(value, str | None) else to_json(value)


def _well_formed(value: Any) -> Any:
    """UTF-8 has no room for the halves of emoji that scripts leave."""
    text = json.dumps(value, ensure_ascii=False)
    return json.loads(text.encode("utf-16", "surrogatepass").decode("utf-16", "replace"))
