const BAG_SIZE = 3;
const HELP = "Do: go PLACE, take THING, drop THING, use THING, look. /bag lists what you carry.";

const PLACES = {
  beach: "Wet shingle, your skiff, and that gull.",
  cottage: "The keeper's tea is still warm. Someone is thumping under the cellar hatch.",
  cellar: "It smells of paraffin and embarrassment.",
  tower: "A hundred steps up, the great lamp stands cold.",
};

// Using `thing` at `place` solves a puzzle, once the puzzle it comes `after` is solved.
const PUZZLES = [
  { thing: "herring", place: "beach", gives: "key", quest: 0,
    line: "The gull weighs its options, opens its beak, and a key rings on the stones." },
  { thing: "key", place: "cottage", quest: 1,
    line: 'The hatch flies open. "It blew shut," says the keeper. "Tell no one. Oil\'s below."' },
  { thing: "oil", place: "tower",
    line: "The lamp drinks the whole can. Now it needs a flame." },
  { thing: "matches", place: "tower", after: "oil", quest: 2,
    line: "Light swings out over the sea. The mail boat turns, with a yard to spare. You win!" },
];

// `quests` is saved like `state`. A frontend may show it.
if (!state.world) {
  state.world = {
    place: "beach",
    where: { herring: "beach", matches: "cottage", teapot: "cottage", oil: "cellar" },
    solved: [],
  };
  for (const quest of ["Rob the gull", "Find the keeper", "Light the lamp"]) {
    quests.push({ quest, completed: false });
  }
}
const world = state.world;

const thingsAt = (place) => Object.keys(world.where).filter((t) => world.where[t] === place);
const list = (things) => things.join(", ") || "nothing";
const isSolved = (thing) => world.solved.includes(thing);

// A world entry reaches the narrator when one of its keys is in the last few actions.
// There is one for each place where something lies, so the narrator knows what you left there.
function noteWhatLiesAt(place) {
  const index = worldEntries.findIndex((entry) => entry.keys === place);
  const things = thingsAt(place);
  const entry = `At the ${place} you can see: ${list(things)}.`;
  if (things.length === 0) {
    if (index >= 0) removeWorldEntry(index);
  } else if (index < 0) {
    addWorldEntry(place, entry);
  } else {
    updateWorldEntry(index, place, entry);
  }
}

function showStatus() {
  const bag = thingsAt("bag");
  const next = quests.find((quest) => !quest.completed);
  state.displayStats = [
    { key: "Place", value: world.place, color: "cyan" },
    { key: "Bag", value: list(bag), color: bag.length < BAG_SIZE ? "white" : "red" },
    { key: "Quest", value: next ? next.quest : "All done", color: next ? "yellow" : "green" },
  ];
  // This takes the place of the player's `memory`, so start from that.
  state.memory.context = `${memory}\nYou are at the ${world.place}. You carry: ${list(bag)}.`;
  Object.keys(PLACES).forEach(noteWhatLiesAt);
}

// Each verb gets the words of the action, and returns what happens.
const mentioned = (names, words) => names.find((name) => words.includes(name));

function look() {
  const ways = Object.keys(PLACES).filter((place) => place !== world.place);
  const view = world.place === "cottage" && isSolved("key") ? "The hatch stands open." : null;
  const things = list(thingsAt(world.place));
  return `${view || PLACES[world.place]} You see: ${things}. You can go to: ${list(ways)}.`;
}

function go(words) {
  const place = mentioned(Object.keys(PLACES), words);
  if (!place) return `The island has only: ${list(Object.keys(PLACES))}.`;
  if (place === "cellar" && !isSolved("key")) return "Its hatch, in the cottage, is locked.";
  world.place = place;
  return look();
}

function take(words) {
  const thing = mentioned(thingsAt(world.place), words);
  if (!thing) return `All there is to take here: ${list(thingsAt(world.place))}.`;
  if (thingsAt("bag").length >= BAG_SIZE) return "Your bag is full. Drop something first.";
  world.where[thing] = "bag";
  return `You put the ${thing} in your bag.`;
}

function drop(words) {
  const thing = mentioned(thingsAt("bag"), words);
  if (!thing) return "You are not carrying that.";
  world.where[thing] = world.place;
  return `You leave the ${thing} at the ${world.place}.`;
}

function use(words) {
  const thing = mentioned(thingsAt("bag"), words);
  if (!thing) return "You are not carrying that.";
  const puzzle = PUZZLES.find((p) => p.thing === thing && p.place === world.place);
  if (!puzzle) return `You wave the ${thing} about. Nothing here is impressed.`;
  if (puzzle.after && !isSolved(puzzle.after)) return `That needs ${puzzle.after} first.`;

  delete world.where[thing];
  world.solved.push(thing);
  if (puzzle.gives) world.where[puzzle.gives] = world.place;
  if (puzzle.quest !== undefined) {
    quests[puzzle.quest].completed = true;
    state.message = `Quest complete: ${quests[puzzle.quest].quest}`;
  }
  return puzzle.line;
}
