import re


# The host calls `modifier`. It returns a string, or a dict with `text` and `stop`.
def modifier(text):
    state["message"] = HELP if info["actionCount"] == 0 else None
    if info["actionCount"] == 0 or is_over():
        return text

    if "/hint" in text.lower():
        state["message"] = hint()
        return {"text": "", "stop": True}

    guess = re.search(r'(?:/answer|> You answer|> You say ")\s*([^"\n]*\w)', text, re.IGNORECASE)
    if guess is None:
        return text
    words = guess.group(1).removeprefix("/answer").strip()
    game["reply"] = judge(words)
    return f'\n> You say "{words}"\n'
