// Gets the player's action. A Do arrives as "\n> You open the door.\n".
function modifier(text) {
  delete state.message;
  if (text.includes("/light")) {
    state.torch = FULL_TORCH;
    state.message = "The torch flares up again.";
    return { text: "", stop: true }; // The model is not asked, and the story shows no trace.
  }
  return { text };
}

modifier(text);
