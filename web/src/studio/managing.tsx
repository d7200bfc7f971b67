import { api, body, ofScenario, Problem, type Schema } from "../shared/api";
import { SelectField, TextField } from "../shared/controls";
import { ask, confirm } from "../shared/dialogs";
import { count } from "../shared/format";
import { notify } from "../shared/notices";
import { me } from "../shared/session";
import { readFiles, type Files } from "./files";
import { loadScenario, NO_SCRIPTS, type Scenario } from "./scenario";

const DEFAULT_CONTEXT_CHANGE = 0.75;
const NAME_LENGTH = 200;

const STARTERS = {
  JavaScript: {
    scripts: {
      input: `// Runs on each of the player's actions. Play a turn to see what it does.
const modifier = (text) => {
  state.moves = (state.moves ?? 0) + 1;
  state.message = \`Move \${state.moves}\`;
  log("The input hook got", text);
  return { text };
};

modifier(text);
`,
    },
  },
  Python: {
    engine: "python" as const,
    scripts: {
      input: `# Runs on each of the player's actions. Play a turn to see what it does.
def modifier(text):
    state["moves"] = state.get("moves", 0) + 1
    state["message"] = f"Move {state['moves']}"
    print("The input hook got", text)
    return text
`,
    },
  },
};

/** Imported scripts that the server refused, by scenario id. They open as unsaved changes. */
export const toMend = new Map<string, Partial<Scenario>>();

const create = (scenario: Schema["Scenario-Input"]) =>
  body(api.POST("/v1/scenarios", { body: scenario }));

const open = (id: string) => location.assign(`#/scenarios/${id}`);

/** Only an admin may give a new scenario a raised limit. */
function withinRole(scenario: Scenario): Scenario {
  const allowed =
    me.value?.role === "admin" || scenario.max_context_change <= DEFAULT_CONTEXT_CHANGE;
  if (allowed) return scenario;
  notify("The context limit is back at 75%. An admin can raise it again.", "bad");
  return { ...scenario, max_context_change: DEFAULT_CONTEXT_CHANGE };
}

export async function newScenario() {
  const answer = await ask({
    title: "New scenario",
    body: (
      <>
        <TextField name="name" label="Name" required />
        <SelectField
          name="language"
          label="Language"
          options={{ JavaScript: "JavaScript", Python: "Python" }}
        />
      </>
    ),
    choices: ["Create"],
  });
  if (!answer) return;
  const starter = STARTERS[answer.field("language") as keyof typeof STARTERS];
  const prompt = "You stand at a crossroads as the sun goes down.";
  open((await create({ name: answer.field("name"), prompt, ...starter })).id);
}

export async function importScenario(files: Files) {
  if (!files.length) return;
  const read = await readFiles(files);
  const scenario = withinRole(read.scenario);
  try {
    open((await create(scenario)).id);
  } catch (error) {
    if (!(error instanceof Problem && error.body.script)) throw error;
    const title = "A script has an error";
    if (!(await ask({ title, body: <p>{error.message}</p>, choices: ["Open it to mend"] }))) return;
    const { id } = await create({ ...scenario, scripts: NO_SCRIPTS, addons: [] });
    toMend.set(id, { scripts: scenario.scripts, addons: scenario.addons });
    open(id);
  }
  showNotes(`Imported ${scenario.name}`, read.notes);
}

/** What the server guessed about some files, and which it passed over. */
export function showNotes(title: string, notes: string[]) {
  if (!notes.length) return;
  void ask({
    title,
    body: (
      <ul>
        {notes.map((note) => (
          <li>{note}</li>
        ))}
      </ul>
    ),
  });
}

export async function duplicateScenario(id: string) {
  const scenario = await loadScenario(id);
  const name = [...`Copy of ${scenario.name}`].slice(0, NAME_LENGTH).join("");
  await create({ ...withinRole(scenario), name });
}

export async function deleteScenario(id: string) {
  const { name, adventure_count: adventures } = await loadScenario(id);
  const warning = `Its revisions and its ${count(adventures, "adventure")} are deleted for good.`;
  if (await confirm(`Delete ${name}?`, warning, "Delete")) {
    await api.DELETE("/v1/scenarios/{scenario_id}", ofScenario(id));
  }
}
