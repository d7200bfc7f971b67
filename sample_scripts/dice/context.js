// A Continue skips the input hook, so the last roll's message is taken down here.
const modifier = (text) => {
  const last = history[history.length - 1];
  if (last && last.type === "continue") delete state.message;
  return { text };
};

modifier(text);
