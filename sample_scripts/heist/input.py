import re


def modifier(text):
    state["message"] = HELP if info["actionCount"] == 0 else None
    if is_over():
        return text

    if "/plan" in text.lower():
        obstacle = OBSTACLES[job["passed"]][0]
        tools = ", ".join(sorted(tool for sight, tool, past in OBSTACLES))
        state["message"] = f"{obstacle} You have: {tools}."
        return {"text": "", "stop": True}

    # The dice run next, and roll for any "try to". Commands such as /push are left for them.
    return re.sub(r"^\n> You (?!/|say \"|try |attempt )", "\n> You try to ", text)
