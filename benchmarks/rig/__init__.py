"""A real service on loopback, a client for it and a model, for measuring and for breaking."""
