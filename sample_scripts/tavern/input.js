const answer = (message) => {
  state.message = message;
  return { text: "", stop: true };
};

const modifier = (text) => {
  delete state.message;
  if (info.actionCount === 0) {
    openTavern();
    state.message = HELP;
    return { text };
  }
  const words = text.toLowerCase();
  if (/\/(room|order|accuse)\b/.test(words) && tavern.over) return answer("The case is closed.");

  if (words.includes("/room")) {
    return answer(SUSPECTS.map(({ name, traits }) => `${name}: ${traits.join(", ")}`).join("\n"));
  }
  if (/(\/|> you )order\b/.test(words)) {
    tavern.order = Object.keys(MENU).find((item) => new RegExp(`\\b${item}\\b`).test(words));
    return tavern.order ? { text: `\n> You order ${tavern.order}.\n` } : answer(HELP);
  }
  if (/(\/|> you )accuse\b/.test(words) && !tavern.over) {
    const suspect = SUSPECTS.find(({ name }) => words.includes(name.toLowerCase()));
    if (!suspect) return answer("Accuse whom? /room shows the suspects.");
    return { text: `\n> You accuse ${suspect.name}.\n${accuse(suspect)}\n` };
  }
  return { text };
};

modifier(text);
