// Gets the model's answer before it joins the story.
function modifier(text) {
  if (state.torch === 0) return { text };
  state.torch -= 1;
  state.displayStats = [{ key: "Torch", value: state.torch, color: "yellow" }];
  if (state.torch > 0) return { text };
  state.message = "/light relights the torch.";
  return { text: `${text} Your torch goes out.` };
}

modifier(text);
