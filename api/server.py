"""Serving the application on a socket until a signal says to stop."""

import math
from socket import socket

import uvicorn

from api.app import create_app
from api.service import Service


class Server(uvicorn.Server):
    def __init__(self, service: Service) -> None:
        config = uvicorn.Config(
            create_app(service),
            log_config=None,
            access_log=False,  # An event stream's address may hold a token.
            server_header=False,
            timeout_keep_alive=75,  # Longer than a proxy's, which would else reuse a closed one.
            timeout_graceful_shutdown=math.ceil(service.settings.drain_seconds) + 1,
        )
        super().__init__(config)
        self._service = service

    async def shutdown(self, sockets: list[socket] | None = None) -> None:
        self._service.drain()
        await super().shutdown(sockets)
