"""The RQ worker that runs the scripted halves of a turn."""
