// `stop` ends the turn without calling the model. With empty text, the story shows no trace.
const answer = (message) => {
  state.message = message;
  return { text: "", stop: true };
};

const modifier = (text) => {
  state.message = info.actionCount === 0 ? HELP : undefined;

  const { name, rest } = readCommand(text) || {};
  if (name === "roll") return answer(rollNotation(rest || "d20"));
  if (name === "push") return answer(pushLuck());
  if (name === "dice") return answer(`${HELP} Luck: ${state.dice.luck}.`);
  if (name === "try" && !rest) return answer("Try what? For example: /try climb the wall");
  if (name === "try") return { text: attempt(`> You try to ${rest.replace(/^to /, "")}.`) };
  if (/^\s*> You (try|attempt) /i.test(text)) return { text: attempt(text) };

  // Anything else, unknown commands included, may be meant for another script set.
  return { text };
};

// The value of the last expression is the hook's result.
modifier(text);
