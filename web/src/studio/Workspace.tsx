import { useEffect, useMemo } from "preact/hooks";
import { Await, Badge, Tabs } from "../shared/controls";
import { useLoad } from "../shared/loading";
import { attempt, report } from "../shared/notices";
import { TopBar } from "../shared/Shell";
import { Draft } from "./draft";
import { EditPane } from "./EditPane";
import { Inspector } from "./inspector/Inspector";
import { toMend } from "./managing";
import { Playing } from "./play/playing";
import { PlayPane } from "./play/PlayPane";
import { save, useSaving } from "./saving";
import { loadScenario, type SavedScenario } from "./scenario";

/** The console links to a turn by all three. */
interface Address {
  id: string;
  adventure?: string;
  turn?: string;
}

export function Workspace(address: Address) {
  const loaded = useLoad(() => loadScenario(address.id), []);
  if (loaded.data) return <Opened saved={loaded.data} {...address} />;
  return (
    <>
      <TopBar />
      <main class="sheet stack">
        <Await loaded={loaded}>{() => null}</Await>
        {loaded.error && <a href="#/">Back to the scenarios</a>}
      </main>
    </>
  );
}

function Opened({ saved, adventure, turn }: Address & { saved: SavedScenario }) {
  const draft = useMemo(() => new Draft(saved), []);
  const playing = useMemo(() => new Playing(saved.id), []);
  useSaving(draft, playing);

  useEffect(() => {
    if (toMend.has(draft.id)) {
      draft.change(toMend.get(draft.id)!);
      toMend.delete(draft.id);
      draft.save().catch(() => {}); // Refused again, which leads to the line.
    }
    if (turn) draft.pane.value = "inspect";
    (adventure ? playing.open(adventure, turn) : playing.resume()).catch(report);
    return () => playing.close();
  }, []);

  return (
    <>
      <TopBar>
        <Heading draft={draft} />
      </TopBar>
      <main class="workspace" data-pane={draft.pane.value}>
        <EditPane draft={draft} />
        <PlayPane draft={draft} playing={playing} />
        <Inspector draft={draft} playing={playing} />
      </main>
      <nav class="panes">
        <Tabs
          label="Panes"
          tabs={{ edit: "Edit", play: "Play", inspect: "Inspect" }}
          value={draft.pane.value}
          onChange={(it) => (draft.pane.value = it)}
        />
      </nav>
    </>
  );
}

function Heading({ draft }: { draft: Draft }) {
  const { name, revision, suspended } = draft.saved.value;
  const dirty = draft.dirty.value;
  useEffect(() => {
    document.title = `${dirty ? "• " : ""}${name} · Talehost`;
    return () => void (document.title = "Talehost studio");
  }, [name, dirty]);
  return (
    <>
      <a class="crumb roomy" href="#/">
        Scenarios
      </a>
      <h1 class="crumb">{name}</h1>
      {suspended && <Badge tone="bad">suspended</Badge>}
      {dirty ? (
        <Badge tone="warn">Unsaved</Badge>
      ) : (
        <span class="badge roomy">Revision {revision}</span>
      )}
      <button
        class="primary push"
        title="Ctrl+S"
        disabled={!dirty || draft.saving.value}
        onClick={() => attempt(() => save(draft))}
      >
        Save
      </button>
    </>
  );
}
