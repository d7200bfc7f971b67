// Gets all that the model is about to read. The player never sees this text.
function modifier(text) {
  if (state.torch > 0) return { text };
  const darkness = "\n[It is pitch dark. Describe only sounds and smells.]\n";
  return { text: (text + darkness).slice(-info.maxChars) };
}

modifier(text);
