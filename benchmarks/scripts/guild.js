// One guild. NUMBER is replaced in each copy.
const RANKS_NUMBER = [
  { title: "novice of guild NUMBER", favour: 0, wage: 1, duty: "sweeps the hall and minds the door" },
  { title: "hand of guild NUMBER", favour: 10, wage: 3, duty: "carries sealed letters after dark" },
  { title: "warden of guild NUMBER", favour: 25, wage: 8, duty: "keeps the keys and the ledger" },
  { title: "master of guild NUMBER", favour: 60, wage: 20, duty: "speaks for all before the crown" },
];

function rankNUMBER(record) {
  return RANKS_NUMBER.filter((rank) => record.favour >= rank.favour).pop() || RANKS_NUMBER[0];
}

function tradeNUMBER(record, command) {
  const [, verb, count, goods] = command.match(/:(buy|sell) (\d+) (\w+)/) || [];
  if (!verb) return "";
  const change = verb === "buy" ? Number(count) : -Number(count);
  const held = record.stores[goods] || 0;
  if (held + change < 0) return `Guild NUMBER has only ${held} ${goods}.`;
  if (record.coins < change * 2) return `Guild NUMBER cannot afford ${count} ${goods}.`;
  record.stores[goods] = held + change;
  record.coins -= change * 2;
  return `Guild NUMBER now has ${record.stores[goods]} ${goods} and ${record.coins} coins.`;
}

function feudNUMBER(record, rival) {
  const odds = Math.min(0.9, Math.max(0.1, 0.5 + (record.favour - rival.favour) / 100));
  const [winner, loser] = Math.random() < odds ? [record, rival] : [rival, record];
  for (const [goods, count] of Object.entries(loser.stores)) {
    const taken = Math.ceil(count / 3);
    loser.stores[goods] -= taken;
    winner.stores[goods] = (winner.stores[goods] || 0) + taken;
  }
  return winner === record ? "Guild NUMBER wins the feud." : "Guild NUMBER loses the feud.";
}

guilds.push({
  name: "guild NUMBER",
  found: () => ({ favour: 0, coins: 10, stores: { salt: 4, rope: 2 }, deeds: [] }),
  describe: (record) => `You are a ${rankNUMBER(record).title}, who ${rankNUMBER(record).duty}.`,
  advance(record, text) {
    const words = text.slice(-400).toLowerCase().match(/[a-z']+/g) || [];
    record.favour += words.filter((word) => /^(help|guard|carry|mend)/.test(word)).length;
    record.coins += rankNUMBER(record).wage;
    record.deeds = [...record.deeds, words.slice(-6).join(" ")].slice(-5);
    if (text.includes(":feud")) return feudNUMBER(record, this.found());
    return tradeNUMBER(record, text) || this.describe(record);
  },
});
