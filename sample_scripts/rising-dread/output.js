// The clock moves here because this hook also runs on a Continue, and waiting is no defence.
function passAnHour() {
  const line = night.cured ? OMENS[night.omen].relief : "Somewhere, a floorboard takes a weight.";
  night.dread = Math.min(MOST_DREAD, Math.max(0, night.dread + (night.cured ? -1 : 2)));
  night.hour += 1;
  night.cured = false;
  delete state.memory.frontMemory;

  if (night.dread === MOST_DREAD) night.ending = "taken";
  else if (HOURS[night.hour] === "dawn") night.ending = "dawn";
  return line;
}

function nextOmen() {
  const others = [0, 1, 2, 3].filter((index) => index !== night.omen);
  night.omen = others[Math.floor(Math.random() * others.length)];
  return OMENS[night.omen].signs[third(night.hour, HOURS.length - 1)];
}

const modifier = (text) => {
  const lines = night.omen === null ? [] : [passAnHour()];
  lines.push(night.ending ? ENDINGS[night.ending] : nextOmen());
  showStatus();
  return { text: `${text}\n\n${lines.join(" ")}` };
};

modifier(text);
