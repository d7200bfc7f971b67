"""Reading a request's body: within a limit, and only as JSON that we could store again."""

import json
import math
from typing import Any

from fastapi import Request

from game.refusals import Invalid, require_within


class BoundedRequest(Request):
    async def read(self, limit: int) -> None:
        declared = self.headers.get("content-length", "0")
        require_within("The request", int(declared), limit, "bytes")
        body = bytearray()
        async for chunk in self.stream():
            body += chunk
            require_within("The request", len(body), limit, "bytes")
        self._body = bytes(body)

    def parse_json(self) -> None:
        """Whatever type it is declared as: `curl -d` calls it a form, and no cookie is at stake."""
        declared = [it for it in self.scope["headers"] if it[0] != b"content-type"]
        self.scope["headers"] = [*declared, (b"content-type", b"application/json")]
        del self._headers
        try:
            self._json = self._body and json.loads(
                self._body, parse_float=_finite, parse_constant=_finite
            )
        except (ValueError, RecursionError) as error:
            raise Invalid("invalid_json", f"The body is not usable JSON: {error}.") from None


def _finite(text: str) -> Any:
    if not math.isfinite(number := float(text)):
        raise ValueError(f"{text[:20]} is not a finite number")
    return number
