// The host's side of a realm. Python calls run, then collect or logs, then restore. Promises
// settle between the first two.
function createHost(global, limits) {
  "use strict";
  const { parse, stringify } = JSON;
  const evaluate = global.eval; // Called indirectly, it leaves only deletable globals behind.

  // These could run guest code after its hook has ended, or wait without using CPU.
  for (const name of ["WebAssembly", "SharedArrayBuffer", "Atomics", "FinalizationRegistry"]) {
    delete global[name];
  }
  Error.stackTraceLimit = 32;

  const api = installApi(global, limits);
  const cards = cacheCards(api.save);
  const now = Date.now;
  Object.defineProperty(Date, "name", { value: "Date" });

  // Given no date, a formatter would read the real clock.
  const formats = Intl.DateTimeFormat.prototype;
  const { formatToParts } = formats;
  const boundFormat = Object.getOwnPropertyDescriptor(formats, "format").get;
  Object.defineProperty(formats, "format", {
    get() {
      return (date = now()) => boundFormat.call(this)(date);
    },
  });
  formats.formatToParts = { formatToParts(date = now()) { return formatToParts.call(this, date); } }.formatToParts;

  const given = { __proto__: null }; // Python sends a field only when it changes.
  const sources = { __proto__: null };
  let value, callModifier, stateBefore, questsBefore;

  api.begin({ history: [] });
  const restore = recordBuiltins(global);

  // Written out by hand, since a script may have given arrays a toJSON.
  function list(items, write) {
    let json = "";
    for (let i = 0; i < items.length; i++) json += (i ? "," : "") + write(items[i]);
    return `[${json}]`;
  }
  const logs = () => list(api.logs(), (line) => stringify(`${line}`));
  const modCall = ({ name, json, stack }) => list([name, json, `${stack}`], stringify);

  return {
    load(hook, source) {
      sources[hook] = source;
    },

    // The line that the host appends to each source calls this, from the script's own scope.
    offer(call) {
      callModifier = call;
    },

    run(hook, mayCallModifier, changes, delta) {
      if ("state" in changes) stateBefore = undefined;
      Object.assign(given, changes);
      const state = parse(given.state);
      const quests = parse(given.quests);
      stateBefore ??= stringify(state);
      questsBefore = stringify(quests);
      api.begin({
        text: given.text,
        memory: given.memory,
        seed: given.seed,
        time: given.time,
        nextEntryId: given.next_entry_id,
        state,
        quests,
        entries: cards.lend(delta),
        history: parse(given.history),
        info: parse(given.info),
      });
      value = evaluate(sources[hook]);
      if (value === undefined && mayCallModifier && callModifier) value = callModifier();
    },

    // One line of JSON, then the state if it changed, which saves escaping it.
    collect() {
      const end = api.finish(value, !!callModifier);
      const quests = end.quests === questsBefore ? null : end.quests;
      const line = `[${stringify(end.text)},${end.stop},${stringify(quests)},${cards.changes(end.entries)},` +
        `${end.nextEntryId},${list(end.modCalls, modCall)},${logs()}]\n`;
      if (end.state === stateBefore) return line;
      given.state = stateBefore = end.state;
      return line + end.state;
    },

    logs,

    restore() {
      value = callModifier = undefined;
      return restore();
    },
  };
}
