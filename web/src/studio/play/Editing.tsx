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
  const [edits, setEdits] = useState<{ memory?: string; authors_note?: string }>({});
  const bind = (name: keyof typeof edits) => ({
    value: edits[name] ?? adventure[name],
    onChange: (value: string) => setEdits({ ...edits, [name]: value }),
  });
  const apply = () => playing.edit(edits).then(() => setEdits({}));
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
  /** By entry id. Only the fields that were edited are sent. */
  const [edits, setEdits] = useState(new Map<string, Entry | undefined>());
  const edit = (id: string, fields?: Entry) => setEdits((it) => new Map(it).set(id, fields));
  const at = (entry_id: string) => ({ params: { path: { adventure_id: adventure.id, entry_id } } });

  async function add() {
    const { id } = await body(
      api.POST(ENTRIES, { ...playing.path, body: { keys: "", entry: "" } }),
    );
    await playing.refresh();
    setOpen(id);
  }

  async function apply(id: string) {
    await api.PATCH(ENTRY, { ...at(id), body: edits.get(id)! });
    await playing.refresh();
    edit(id);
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
            entry={{ ...entry, ...edits.get(id) }}
            onChange={(it) => edit(id, { ...edits.get(id), ...it })}
          />
          <div class="row">
            <button
              class="primary"
              disabled={!edits.get(id)}
              onClick={() => attempt(() => apply(id))}
            >
              Apply
            </button>
            <button onClick={() => attempt(() => remove(entry, id))}>Remove</button>
          </div>
        </>
      )}
    </EntryList>
  );
}
