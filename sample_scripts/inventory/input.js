// A Do arrives as "\n> You take the herring.\n".
const VERBS = [
  [/^> you (go|walk|climb|enter|return)\b/, go],
  [/^> you (take|grab|get|pick up)\b/, take],
  [/^> you (drop|leave)\b/, drop],
  [/^> you (use|give|offer|throw|pour|strike)\b/, use],
  [/^> you (look|search)\b/, look],
];

const modifier = (text) => {
  state.message = info.actionCount === 0 ? HELP : undefined;
  const words = text.trim().toLowerCase();

  if (/\/(bag|help)\b/.test(words)) {
    state.message = `You carry: ${list(thingsAt("bag"))}. ${HELP}`;
    return { text: "", stop: true };
  }

  // The script decides what happens and adds it to the action. The narrator takes it from there.
  const verb = VERBS.find(([pattern]) => pattern.test(words));
  const result = verb ? `${verb[1](words)}\n` : "";
  showStatus();
  return { text: text + result };
};

modifier(text);
