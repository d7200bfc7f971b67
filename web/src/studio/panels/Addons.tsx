import { Empty, Menu, TextField } from "../../shared/controls";
import { confirm } from "../../shared/dialogs";
import { Icon, IconButton } from "../../shared/icons";
import type { Draft } from "../draft";
import { pickFiles, readFiles } from "../files";
import { showNotes } from "../managing";
import { NO_SCRIPTS, SCRIPTS, setsOf, type ScriptSet } from "../scenario";
import { EngineField } from "./EngineField";

const written = (set: ScriptSet) => SCRIPTS.filter((it) => set.scripts[it]);

export function Addons({ draft }: { draft: Draft }) {
  function add(set: ScriptSet) {
    const taken = draft.sets.value.map((it) => it.name);
    let { name } = set;
    for (let number = 2; taken.includes(name); number++) name = `${set.name} ${number}`;
    draft.change({ addons: [...draft.scenario.value.addons, { ...set, name }] });
  }

  async function addFrom(kind: "files" | "folder") {
    const files = await pickFiles(kind);
    if (!files.length) return;
    const { scenario, notes } = await readFiles(files);
    const sets = setsOf(scenario).map((it, at) => (at ? it : { ...it, name: scenario.name }));
    const scripted = sets.filter((it) => written(it).length);
    if (!scripted.length) throw new Error("These files hold no scripts.");
    scripted.forEach(add);
    showNotes(`Added the scripts of ${scenario.name}`, notes);
  }

  const { addons } = draft.scenario.value;
  return (
    <>
      <div class="row">
        <small class="grow">They run after the scenario's own scripts, from the top down.</small>
        <button onClick={() => add({ name: "Add-on", engine: null, scripts: NO_SCRIPTS })}>
          <Icon name="plus" /> Add
        </button>
        <Menu
          label="Add-on files"
          items={{
            "Add from a zip or scripts": () => addFrom("files"),
            "Add from a folder": () => addFrom("folder"),
          }}
        />
      </div>
      {addons.map((_, index) => (
        <Addon draft={draft} index={index} />
      ))}
      {!addons.length && (
        <Empty title="No add-ons">
          An add-on is a second set of scripts with a library and state of its own, so published
          sets work together without merging.
        </Empty>
      )}
    </>
  );
}

function Addon({ draft, index }: { draft: Draft; index: number }) {
  const { addons } = draft.scenario.value;
  const addon = addons[index]!;
  const change = (fields: Partial<ScriptSet>) =>
    draft.change({ addons: addons.with(index, { ...addon, ...fields }) });
  const move = (to: number) =>
    draft.change({ addons: addons.with(index, addons[to]!).with(to, addon) });

  function edit() {
    draft.setIndex.value = index + 1;
    draft.tab.value = written(addon)[0] ?? "input";
  }

  async function remove() {
    if (!(await confirm(`Remove ${addon.name}?`, "Its scripts go with it.", "Remove"))) return;
    draft.setIndex.value = 0;
    draft.change({ addons: addons.toSpliced(index, 1) });
  }

  return (
    <section class="card stack" aria-label={addon.name}>
      <div class="columns">
        <TextField label="Name" value={addon.name} onChange={(name) => change({ name })} />
        <EngineField value={addon.engine} onChange={(engine) => change({ engine })} />
      </div>
      <div class="row">
        <button onClick={edit}>Edit scripts</button>
        <small class="grow">{written(addon).join(", ") || "No scripts yet"}</small>
        <IconButton
          icon="up"
          label="Run earlier"
          disabled={!index}
          onClick={() => move(index - 1)}
        />
        <IconButton
          icon="down"
          label="Run later"
          disabled={index === addons.length - 1}
          onClick={() => move(index + 1)}
        />
        <IconButton icon="trash" label="Remove" onClick={remove} />
      </div>
    </section>
  );
}
