// The core of a large script. Its library is this file, then guild.js once for each guild.
const guilds = [];

function mentioned(text) {
  const recent = history.slice(-4).map((action) => action.text).join(" ");
  const story = (recent + text).toLowerCase();
  return storyCards.filter((card) => card.keys.split(",").some((key) => story.includes(key)));
}

function play(text) {
  state.guilds = state.guilds || {};
  const guild = guilds[info.actionCount % guilds.length];
  const record = (state.guilds[guild.name] = state.guilds[guild.name] || guild.found());
  const news = guild.advance(record, text);
  const cards = mentioned(text);
  if (info.maxChars) return { text: `${text}\n[${guild.describe(record)} ${cards.length} leads.]` };
  const journal = storyCards.find((card) => card.title === "Journal");
  if (journal) journal.entry = (journal.entry + " " + news).slice(-600);
  else addStoryCard("journal", news, "Notes", "Journal");
  return { text };
}
