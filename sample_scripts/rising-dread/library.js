state.night = state.night || { hour: 0, dread: 0, omen: null, ending: null };
const night = state.night;

const HOURS = ["10 pm", "11 pm", "midnight", "1 am", "2 am", "3 am", "4 am", "5 am", "dawn"];
const MOST_DREAD = 6;

// A regular expression cannot be saved in `state`, so `night.omen` is an index into this list.
// The signs grow less plain as the night goes on.
const OMENS = [
  { cure: /\b(bar|bolt|lock|barricade)/i, relief: "The weight goes off the doorstep.",
    signs: ["Three slow knocks.", "Knuckles, low down, where a child would reach.",
      "Dust jumps from the hinges. Again. Again."] },
  { cure: /\b(sing|hum|whistle)/i, relief: "It falls silent to listen.",
    signs: ["Something whispers your name.", "The keyhole is telling you a secret.",
      "You catch yourself nodding, though nobody has asked you anything."] },
  { cure: /\b(curtain|shutter|blind)/i, relief: "Something slides down the glass and away.",
    signs: ["A pale face looks in at the window.", "There are two moons, side by side. They blink.",
      "Your reflection is standing up. You are not."] },
  { cure: /\b(fire|log|coal|stoke|hearth)/i, relief: "The warmth creeps back.",
    signs: ["The room turns bitterly cold.", "You can see your breath. You can see someone else's.",
      "Your tea creaks in its cup."] },
];

const MOODS = [
  "A quiet ghost story. Small sounds, long pauses.",
  "Uneasy. Ordinary things are slightly in the wrong place.",
  "Terrifying. Short sentences. The house is alive, and it is close.",
];

const ENDINGS = {
  dawn: 'Grey light. A blackbird. From inside the coffin, your aunt says, "Thank you, dear."',
  taken: "In the morning the house is tidy and quiet, and there are two coffins.",
};

// Which third of the way from 0 to `most` a value is in: 0, 1 or 2.
const third = (value, most) => Math.min(2, Math.floor((3 * value) / most));

function showStatus() {
  const color = ["green", "yellow", "red"][third(night.dread, MOST_DREAD)];
  state.displayStats = [
    { key: "Time", value: HOURS[night.hour], color: "white" },
    { key: "Dread", value: `${night.dread}/${MOST_DREAD}`, color },
  ];
}
