# Gets the player's action. A Do arrives as "\n> You open the door.\n".
def modifier(text):
    state.pop("message", None)
    if "/light" in text:
        state["torch"] = FULL_TORCH
        state["message"] = "The torch flares up again."
        return {"text": "", "stop": True}  # The model is not asked, and the story shows no trace.
    return text
