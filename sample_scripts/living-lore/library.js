// `mentions` is a list, not an object keyed by name, since a player may name a thing anything.
state.lore = state.lore || { mentions: [] };

const LORE = "Lore";
const SETTINGS = "Living lore settings";
const MOST_MENTIONS = 100;
const HELP =
  'Name something twice, as in "walk to Gallows Ferry", and it gets a story card. ' +
  `/lore lists them, /forget NAME removes one, and the card "${SETTINGS}" can be edited.`;

const QUIRKS = [
  "is never in the same place on two Tuesdays",
  "owes the moon a great deal of money",
  "was once swallowed by a whale, and misses it",
  "casts a shadow that arrives a day early",
  "is illegal in three kingdoms and holy in a fourth",
  "can be found only by people looking for something else",
  "smells of oranges just before a disaster",
  "is the subject of a very long and very rude song",
];
const TIES = [
  "has declared war on",
  "is secretly in love with",
  "has been seen sneaking towards",
  "claims to have invented",
];

const pick = (list) => list[Math.floor(Math.random() * list.length)];
const loreCards = () => storyCards.filter((card) => card.type === LORE);
const isTitled = (name) => (card) => (card.title || "").toLowerCase() === name.toLowerCase();

// A card is also a settings screen: players can edit it between turns. With no keys, it never
// reaches the narrator. If the player deletes it, it comes back.
function setting(name, fallback) {
  const card =
    storyCards.find(isTitled(SETTINGS)) ||
    addStoryCard("", "mentions: 2\nfacts: 4", "Settings", SETTINGS,
      "mentions: how often a name must appear to get a card. facts: how many lines a card keeps.",
      { returnCard: true });
  const match = card.entry.match(new RegExp(`${name}:\\s*([1-9]\\d*)`, "i"));
  return match ? Number(match[1]) : fallback;
}

// Runs of capitalised words, except at the start of a sentence and except the player's own names.
function namesIn(sentence) {
  const players = state.placeholders.map(({ answer }) => answer).concat(info.characterNames);
  const runs = sentence.match(/[a-z,] [A-Z][a-z]+(?: [A-Z][a-z]+)*/g) || [];
  return runs.map((run) => run.slice(2)).filter((name) => !players.includes(name));
}

// The card keeps its first line, and the newest facts after it.
function addFact(card, fact) {
  if (card.entry.includes(fact)) return;
  const lines = [...card.entry.split("\n"), fact];
  lines.splice(1, Math.max(0, lines.length - setting("facts", 4)));
  updateStoryCard(storyCards.indexOf(card), card.keys, lines.join("\n"), card.type);
}

// Counts the names in a passage, gives cards to those that became real, and adds to old cards.
function learnFrom(passage) {
  const needed = setting("mentions", 2);
  const news = [];
  for (const sentence of passage.match(/[^.!?\n>]+[.!?]*/g) || []) {
    for (const name of namesIn(sentence)) {
      if (storyCards.some(isTitled(name))) continue;
      state.lore.mentions = [...state.lore.mentions, name].slice(-MOST_MENTIONS);
      if (state.lore.mentions.filter((other) => other === name).length < needed) continue;
      const legend = `${name} ${pick(QUIRKS)}.`;
      addStoryCard(name, legend, LORE, name, "Written by the map.");
      news.push(legend);
    }
    for (const card of loreCards()) {
      if (sentence.includes(card.title)) addFact(card, sentence.trim());
    }
  }
  if (news.length > 0) state.message = `New on the map: ${news.join(" ")}`;
}

function forget(name) {
  const card = loreCards().find(isTitled(name));
  if (!card) return `The map knows nothing of "${name}".`;
  removeStoryCard(storyCards.indexOf(card));
  state.lore.mentions = state.lore.mentions.filter((other) => other !== card.title);
  return `${card.title} sinks back into the fog.`;
}
