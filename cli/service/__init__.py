"""An operator's commands: starting, stopping and watching the service."""
