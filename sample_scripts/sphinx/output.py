def what_comes_next():
    if game["right"] == TO_CROSS:
        return "She sighs and moves her tail. The bridge is yours!"
    if game["lives"] == 0:
        return "It is all over very quickly, and with beautiful table manners."
    return f'"{riddle} What am I?"'


def modifier(text):
    if info["actionCount"] > 0:  # A Continue runs no input hook.
        state["message"] = None
    state["displayStats"] = [
        {"key": "Riddles", "value": f"{game['right']}/{TO_CROSS}", "color": "green"},
        {"key": "Lives", "value": game["lives"], "color": "red"},
    ]
    reply, game["reply"] = game["reply"], None
    if is_over() and reply is None:
        return text
    return "\n\n".join(part for part in (text, reply, what_comes_next()) if part)
