"""Prints the API's OpenAPI document, from which the pages take their types."""

import json
from types import SimpleNamespace
from typing import cast

from api.app import create_app
from api.service import Service
from api.settings import ApiSettings

never_started = cast(Service, SimpleNamespace(settings=ApiSettings()))
print(json.dumps(create_app(never_started).openapi()))
