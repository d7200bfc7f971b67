// `info.speaker` is the NPC who is about to answer, if the turn names one.
const modifier = (text) => {
  if ((info.speaker || "").toLowerCase() !== "hulda") return { text };
  const manner = tavern.coins > 0 ? "dry but friendly" : "curt, as the traveller has no money";
  const direction = `\n[Hulda is ${manner}.]\n`;
  return { text: text.length + direction.length <= info.maxChars ? text + direction : text };
};

modifier(text);
