import { useState } from "preact/hooks";
import { Menu } from "../../shared/controls";
import { count } from "../../shared/format";
import { notify } from "../../shared/notices";
import type { Draft } from "../draft";
import { useDrop } from "../dropping";
import { EntryForm, EntryList } from "../Entries";
import { exportScenario, pickFiles, readFiles, type Files } from "../files";
import type { Scenario } from "../scenario";

export function World({ draft }: { draft: Draft }) {
  const [open, setOpen] = useState<number | null>(null);
  const entries = draft.scenario.value.world_entries;
  const set = (world_entries: Scenario["world_entries"]) => draft.change({ world_entries });

  function add() {
    set([...entries, { keys: "", entry: "", type: null, title: null, description: null }]);
    setOpen(entries.length);
  }

  function remove(index: number) {
    set(entries.toSpliced(index, 1));
    setOpen(null);
  }

  async function importCards(files: Files) {
    if (!files.length) return;
    const found = (await readFiles(files)).scenario.world_entries;
    set([...draft.scenario.value.world_entries, ...found]);
    notify(`Added ${count(found.length, "entry", "entries")}.`);
  }

  useDrop(importCards);

  const tools = {
    "Add from a card file": () => pickFiles("files").then(importCards),
    "Export the saved story cards": () => exportScenario(draft.id, "story_cards"),
    "Export the saved world info": () => exportScenario(draft.id, "world_info"),
  };

  return (
    <EntryList
      entries={entries}
      idOf={(_, index) => index}
      open={open}
      onOpen={setOpen}
      onAdd={add}
      tools={<Menu label="Card files" items={tools} />}
    >
      {(entry, index) => (
        <>
          <EntryForm
            entry={entry}
            onChange={(it) => set(entries.with(index, { ...entries[index]!, ...it }))}
          />
          <button class="start" onClick={() => remove(index)}>
            Remove the entry
          </button>
        </>
      )}
    </EntryList>
  );
}
