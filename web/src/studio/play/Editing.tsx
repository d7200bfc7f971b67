import { useState } from "preact/hooks";
import { api, body } from "../../shared/api";
import { TextField } from "../../shared/controls";
import { confirm } from "../../shared/dialogs";
import { attempt } from "../../shared/notices";
import { EntryForm, EntryList, titleOf } from "../Entries";
import type { Entry } from "../scenario";
import type { Adventure, Playing } from "./playing";

interface Props {
  playing: Playing;
  adventure: Adventure;
}

const ENTRIES = "/v1/adventures/{adventure_id}/world-entries";
const ENTRY = `${ENTRIES}/{entry_id}` as const;

export function LiveMemory({ playing, adventure }: Props) {
  const edits = playing.memoryEdits.value;
  const bind = (name: keyof typeof edits) => ({
    value: edits[name] ?? adventure[name],
    onChange: (value: string) => (playing.memoryEdits.value = { ...edits, [name]: value }),
  });

  async function apply() {
    await playing.edit(edits);
    // What was typed while the request was under way stays to be applied.
    if (playing.memoryEdits.value === edits) playing.memoryEdits.value = {};
  }

  return (
    <>
      <small>For this adventure only, as a player would edit them between turns.</small>
      <TextField label="Memory" rows={6} {...bind("memory")} />
      <TextField label="Author's note" rows={3} {...bind("authors_note")} />
      <button
        class="primary start"
        disabled={!Object.keys(edits).length}
        onClick={() => attempt(apply)}
      >
        Apply
      </button>
    </>
  );
}

export function LiveEntries({ playing, adventure }: Props) {
  const [open, setOpen] = useState<string | null>(null);
  const edits = playing.entryEdits.value;
  const edit = (id: string, fields?: Entry) =>
    (playing.entryEdits.value = { ...playing.entryEdits.value, [id]: fields });
  const at = (entry_id: string) => ({ params: { path: { adventure_id: adventure.id, entry_id } } });

  async function add() {
    const { id } = await body(
      api.POST(ENTRIES, { ...playing.path, body: { keys: "", entry: "" } }),
    );
    await playing.refresh();
    setOpen(id);
  }

  async function apply(id: string) {
    await api.PATCH(ENTRY, { ...at(id), body: edits[id]! });
    await playing.refresh();
    if (playing.entryEdits.value[id] === edits[id]) edit(id);
  }

  async function remove(entry: Entry, id: string) {
    if (!(await confirm(`Remove ${titleOf(entry)}?`, "It leaves this adventure.", "Remove")))
      return;
    await api.DELETE(ENTRY, at(id));
    await playing.refresh();
  }

  return (
    <EntryList
      entries={adventure.world_entries}
      idOf={(it) => `${it.id}`}
      open={open}
      onOpen={setOpen}
      onAdd={() => attempt(add)}
    >
      {(entry, id) => (
        <>
          <EntryForm
            entry={{ ...entry, ...edits[id] }}
            onChange={(it) => edit(id, { ...edits[id], ...it })}
          />
          <div class="row">
            <button class="primary" disabled={!edits[id]} onClick={() => attempt(() => apply(id))}>
              Apply
            </button>
            <button onClick={() => attempt(() => remove(entry, id))}>Remove</button>
          </div>
        </>
      )}
    </EntryList>
  );
}
