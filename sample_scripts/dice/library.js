// The library runs before every hook. Only `state` lasts from one hook to the next.
state.dice = state.dice || { luck: 1, pushing: false };

const MOST_LUCK = 3;
const HELP =
  'Do "try to ..." (or /try ...) and a d20 decides. Failing earns luck, and /push spends it ' +
  "to roll twice on your next try. /roll 2d6+1 rolls any dice. /dice shows this again.";

// From best to worst: a roll gets the first outcome that it reaches.
const OUTCOMES = [
  { from: 20, name: "triumph", lines: ["It goes so well that there will be songs about it."] },
  { from: 13, name: "success", lines: ["It works.", "You make it look easy.", "Neatly done."] },
  { from: 8, name: "mixed", lines: ["It works, but loudly.", "It works, and something rips."] },
  { from: 2, name: "failure", lines: ["It does not work.", "So close. But no.", "Not today."] },
  { from: 1, name: "disaster", lines: ["It goes wrong in a way you had not thought possible."] },
];

// Math.random is seeded for each turn, so a replayed turn rolls the same numbers.
const rollDie = (sides) => 1 + Math.floor(Math.random() * sides);
const pick = (list) => list[rollDie(list.length) - 1];

// "/roll 2d6" arrives as `> You /roll 2d6.`, `> You say "/roll 2d6"` or bare, by the turn's type.
function readCommand(input) {
  const match = input.trim().match(/^(?:> You (?:say ")?)?\/(\w+)\s*(.*?)[."]?$/);
  return match ? { name: match[1].toLowerCase(), rest: match[2] } : null;
}

function rollNotation(notation) {
  const match = notation.replace(/\s/g, "").match(/^([1-9]\d?)?d([1-9]\d{0,2})([+-]\d{1,3})?$/i);
  if (!match) return `"${notation}" is not a roll. Try d20, 3d6 or 2d8+1.`;
  const rolls = [];
  while (rolls.length < Number(match[1] || 1)) rolls.push(rollDie(Number(match[2])));
  const total = rolls.reduce((sum, roll) => sum + roll, Number(match[3] || 0));
  return `${notation}: [${rolls.join(", ")}]${match[3] || ""} = ${total}`;
}

function pushLuck() {
  if (state.dice.pushing) return "You are already pushing your luck.";
  if (state.dice.luck === 0) return "You are out of luck. Fail at something to earn more.";
  state.dice.luck -= 1;
  state.dice.pushing = true;
  return "You push your luck: your next try takes the better of two rolls.";
}

// The outcome goes into the action itself, where the narrator and other script sets can read it.
function attempt(action) {
  const rolls = state.dice.pushing ? [rollDie(20), rollDie(20)] : [rollDie(20)];
  const best = Math.max(...rolls);
  const outcome = OUTCOMES.find(({ from }) => best >= from);
  log("rolled", rolls, outcome.name); // Logs are for you: players never see them.

  state.dice.pushing = false;
  if (outcome.name === "failure" || outcome.name === "disaster") {
    state.dice.luck = Math.min(MOST_LUCK, state.dice.luck + 1);
  }
  state.message = `Rolled ${rolls.join(" and ")}: ${outcome.name}. Luck: ${state.dice.luck}.`;
  return `\n${action.trim()} ${pick(outcome.lines)} [d20: ${best}, ${outcome.name}]\n`;
}
