"""A script that counts its runs, so that a turn which was lost or applied twice shows."""

SCRIPTS = {
    "input": "state.inputs = (state.inputs || 0) + 1; ({ text })",
    "output": "state.outputs = (state.outputs || 0) + 1; ({ text })",
}


def turns_applied(adventure):
    """Beside the opening."""
    found = adventure.read()
    assert found["state"]["inputs"] == found["state"]["outputs"] == len(found["history"]) / 2
    return found["state"]["inputs"] - 1
