# Gets all that the model is about to read. The player never sees this text.
def modifier(text):
    if state["torch"] > 0:
        return text
    darkness = "\n[It is pitch dark. Describe only sounds and smells.]\n"
    return (text + darkness)[-info["maxChars"] :]
