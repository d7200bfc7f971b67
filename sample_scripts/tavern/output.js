// `info.commands` holds the actions that the narrator took in this turn. A connected game gets
// the same commands on the adventure's event stream.
const taken = (name) => (info.commands || []).find(({ command }) => command === `ExtCmd${name}`);

function consequences() {
  const lines = [];
  // An order is served once, whether or not the narrator thought of pouring it.
  const order = tavern.order || (taken("PourDrink") || {}).parameter;
  if (MENU[order]) lines.push(serve(order));
  if (taken("TellRumour")) lines.push(tellRumour());
  if (taken("OfferWater")) {
    tavern.tipsy = Math.max(0, tavern.tipsy - 1);
    lines.push("The water helps.");
  }
  return lines;
}

const modifier = (text) => {
  if (info.actionCount > 0) delete state.message; // A Continue runs no input hook.
  const lines = tavern.over ? [] : consequences();
  delete tavern.order;
  const clues = thief.traits.slice(0, tavern.rumours).join(", ");
  state.displayStats = [
    { key: "Coins", value: tavern.coins, color: "yellow" },
    { key: "Tipsy", value: `${tavern.tipsy}/${TOO_TIPSY}`, color: tavern.tipsy ? "red" : "green" },
    { key: "Clues", value: clues || "none", color: "cyan" },
  ];
  return { text: [text, ...lines].join("\n\n") };
};

modifier(text);
