def resolve(outcome):
    tool, past = OBSTACLES[job["passed"]][1:]
    steps, noise = EFFECTS[outcome]
    lines = [past] if steps else []
    if noise > 0 and tool in history[-1]["text"].lower():
        noise -= 1
        lines.append(f"It would have been louder without the {tool}.")
    job["passed"] += steps
    job["alarm"] = min(MOST_ALARM, max(0, job["alarm"] + noise))
    return lines


def what_comes_next():
    if job["alarm"] == MOST_ALARM:
        return "Bells, boots, lanterns. The Duke has a cell just your size."
    if job["passed"] == len(OBSTACLES):
        return "You stroll home across the rooftops, wheezing a polka at every step. You win!"
    return OBSTACLES[job["passed"]][0]


def modifier(text):
    if info["actionCount"] > 0:  # A Continue runs no input hook.
        state["message"] = None
    if is_over():
        return text
    outcome = last_roll()
    lines = resolve(outcome) if outcome in EFFECTS else []
    state["displayStats"] = [
        {"key": "Obstacles", "value": f"{job['passed']}/{len(OBSTACLES)}", "color": "green"},
        {"key": "Alarm", "value": f"{job['alarm']}/{MOST_ALARM}", "color": "red"},
    ]
    return text + "\n\n" + " ".join([*lines, what_comes_next()])
