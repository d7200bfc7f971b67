// Both of these reach the narrator in this very turn, and neither ever shows in the story.
// The author's note sits a few lines from the end and sets the tone. frontMemory comes last of all.
const modifier = (text) => {
  if (night.omen !== null) {
    night.cured = OMENS[night.omen].cure.test(text);
    state.memory.frontMemory = night.cured
      ? "\n[That was the right thing to do.]\n"
      : "\n[That was a mistake. It comes closer.]\n";
  }
  state.memory.authorsNote = MOODS[third(night.dread, MOST_DREAD)];
  return { text };
};

modifier(text);
