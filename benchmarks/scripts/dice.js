// A small script, used for all three hooks: it rolls a die and remembers the last few results.
const modifier = (text) => {
  const roll = 1 + Math.floor(Math.random() * 20);
  state.rolls = (state.rolls || []).concat(roll).slice(-10);
  if (info.maxChars) {
    const luck = state.rolls.reduce((sum, each) => sum + each, 0) / state.rolls.length;
    return { text: `${text}\n[Luck is ${luck > 10 ? "high" : "low"}.]` };
  }
  state.message = `You rolled ${roll}.`;
  return { text: text.replace(/\bYou (\w+)/, (_, verb) => `You ${roll > 5 ? "" : "fail to "}${verb}`) };
};

modifier(text);
