// The narrator can invent things too: after "you find a brass whistle", a whistle lies here.
const modifier = (text) => {
  if (history[history.length - 1].type === "continue") delete state.message; // No input hook ran.
  const found = text.match(/\byou (?:find|spot) an? (?:\w+ )?([a-z]{3,})[.,!]/i);
  const thing = found && found[1].toLowerCase();
  const isPartOfAPuzzle = PUZZLES.some((puzzle) => puzzle.thing === thing);
  if (thing && !isPartOfAPuzzle && !world.where[thing]) {
    world.where[thing] = world.place;
    state.message = `You could take the ${thing}.`;
    console.log("The narrator invented:", thing);
    showStatus();
  }
  return { text };
};

modifier(text);
