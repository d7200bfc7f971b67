const atlas = () => loreCards().map((card) => card.entry.split("\n")[0]).join("\n") || HELP;

const modifier = (text) => {
  const command = text.match(/\/(lore|forget)\b *([^."\n]*)/i);
  if (command) {
    state.message = command[1].toLowerCase() === "forget" ? forget(command[2].trim()) : atlas();
    return { text: "", stop: true };
  }

  state.message = info.actionCount === 0 ? HELP : undefined;
  learnFrom(text);
  return { text };
};

modifier(text);
