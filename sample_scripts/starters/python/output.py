# Gets the model's answer before it joins the story.
def modifier(text):
    if state["torch"] == 0:
        return text
    state["torch"] -= 1
    state["displayStats"] = [{"key": "Torch", "value": state["torch"], "color": "yellow"}]
    if state["torch"] > 0:
        return text
    state["message"] = "/light relights the torch."
    return f"{text} Your torch goes out."
