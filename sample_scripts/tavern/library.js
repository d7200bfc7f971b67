const MOD = "tavern";
const HOUR = 3600; // TTLs and cooldowns are in real seconds.
const TOO_TIPSY = 3;
const HELP =
  "/order ale (2 coins), mead (1) or stew (5): each buys a rumour, but mind your head. " +
  "/room shows the suspects. /accuse NAME once you are sure.";

const MENU = {
  ale: { price: 2, strength: 1 },
  mead: { price: 1, strength: 2 },
  stew: { price: 5, strength: -1 },
};

const SUSPECTS = [
  { name: "Osric", traits: ["muddy boots", "a red cloak", "a pipe"] },
  { name: "Maud", traits: ["muddy boots", "a red cloak", "a cough"] },
  { name: "Fenn", traits: ["muddy boots", "a grey cloak", "a pipe"] },
  { name: "Tilly", traits: ["bare feet", "a red cloak", "a cough"] },
  { name: "Brom", traits: ["bare feet", "a grey cloak", "a pipe"] },
  { name: "Wren", traits: ["bare feet", "a grey cloak", "a cough"] },
];

state.tavern = state.tavern || {
  coins: 9,
  tipsy: 0,
  rumours: 0,
  thief: Math.floor(Math.random() * SUSPECTS.length),
};
const tavern = state.tavern;
const thief = SUSPECTS[tavern.thief];

// Calls on `mod` take effect with the turn. Their arguments are those of the mod API, in order.
function openTavern() {
  // Only in the context when Hulda is the speaker.
  const secret = `Hulda saw that the thief had ${thief.traits[0]}.`;
  mod.setContextNPC(MOD, "secret", secret, "Hulda", 24 * HOUR);
  // Name, prompt, description, NPC, what the target is, its choices, enabled, cooldown, TTL.
  mod.registerActionNPC("TellRumour", "Give a free hint to a traveller who has been kind.",
    "Hulda gossips", "Hulda", "", "", 1, 120, 24 * HOUR);
}

function tellRumour() {
  if (tavern.rumours === thief.traits.length) return '"That is all I know," says Hulda.';
  return `Hulda leans in. "Whoever it was had ${thief.traits[tavern.rumours++]}."`;
}

function serve(order) {
  const { price, strength } = MENU[order];
  if (price > tavern.coins) return `Hulda counts your coins, and takes the ${order} back.`;
  tavern.coins -= price;
  tavern.tipsy = Math.max(0, tavern.tipsy + strength);
  if (tavern.tipsy >= TOO_TIPSY) return end("The floor comes up to meet you. The thief leaves.");

  // In every context until the TTL ends. A TTL of 0 removes it, and withdraws an action.
  const ttl = tavern.tipsy > 0 ? HOUR : 0;
  mod.setContext(MOD, "tipsy", "The traveller is tipsy, and slurs a little.", ttl);
  mod.registerAction("OfferWater", "Give the tipsy traveller some water.", "Sobers up",
    "", "", 1, 300, ttl);
  // A line that joins the narrator's context as something that happened.
  mod.registerEvent(`The traveller paid Hulda for ${order}.`, "info");
  return `Hulda sets down your ${order}. ${tellRumour()}`;
}

function accuse(suspect) {
  return suspect === thief
    ? end(`${thief.name} stands up to deny it, and clangs. You drink free for life!`)
    : end(`${suspect.name} is innocent, and large. Outside, you hear ${thief.name} jingle away.`);
}

function end(line) {
  tavern.over = true;
  return line;
}
