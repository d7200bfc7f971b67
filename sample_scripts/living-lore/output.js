// Now and then two things on the map get involved with each other, and both cards remember it.
function rumour() {
  const cards = loreCards();
  if (cards.length < 2 || Math.random() < 0.5) return "";
  const first = pick(cards);
  const second = pick(cards.filter((card) => card !== first));
  const fact = `${first.title} ${pick(TIES)} ${second.title}.`;
  addFact(first, fact);
  addFact(second, fact);
  return `\n\nFresh ink crawls across your map: ${fact}`;
}

// What the narrator names becomes real too.
const modifier = (text) => {
  if (history[history.length - 1].type === "continue") delete state.message; // No input hook ran.
  learnFrom(text);
  return { text: text + rumour() };
};

modifier(text);
