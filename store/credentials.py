"""Keys and tokens. Each names its record, and only its hash is stored."""

import hashlib
import hmac
import secrets
from typing import Literal

Kind = Literal["thk", "tha"]
KEY: Kind = "thk"
TOKEN: Kind = "tha"


def mint(kind: Kind, record_id: str) -> str:
    return f"{kind}_{record_id}_{secrets.token_hex(20)}"


def record_named(kind: Kind, secret: str) -> str:
    """The id in a secret of that kind, or nothing."""
    found, _, rest = secret.partition("_")
    return rest.partition("_")[0] if found == kind else ""


def digest(text: str) -> str:
    """A fast hash is enough: these are random, not passwords."""
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()


def matches(secret: str, stored_digest: str) -> bool:
    return hmac.compare_digest(digest(secret), stored_digest)
