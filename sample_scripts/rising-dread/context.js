// As dread rises, the narrator misremembers the story. The player's copy stays as it was.
//
// An edit may change at most 75% of the context, or the model gets the original instead.
// Swapping a few words stays far below that, however short the context is.
const SWAPS = [
  [/\bdoor\b/g, "mouth"],
  [/\bwindow\b/g, "eye"],
  [/\bclock\b/g, "heart"],
  [/\bhouse\b/g, "beast"],
];

const modifier = (text) => {
  if (night.ending) {
    state.message = "The night is over. Undo, or start again.";
    return { text, stop: true };
  }
  delete state.message;

  // The first `memoryLength` characters are memory and lore: leave those alone.
  const facts = text.slice(0, info.memoryLength);
  const story = SWAPS.slice(0, night.dread).reduce(
    (told, [word, other]) => told.replace(word, other),
    text.slice(info.memoryLength)
  );
  // If it has grown too long, the oldest story gives way.
  const excess = Math.max(0, facts.length + story.length - info.maxChars);
  return { text: facts + story.slice(excess) };
};

modifier(text);
