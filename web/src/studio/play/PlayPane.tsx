import { useRef, useState } from "preact/hooks";
import { Empty, Menu, Tabs } from "../../shared/controls";
import { IconButton } from "../../shared/icons";
import { attempt } from "../../shared/notices";
import type { Draft } from "../draft";
import { mayDiscard } from "../saving";
import {
  chooseAdventure,
  deleteAdventure,
  exportAdventure,
  importAdventure,
  newAdventure,
} from "./adventures";
import { Composer } from "./Composer";
import { LiveEntries, LiveMemory } from "./Editing";
import type { Playing } from "./playing";
import { Stats, Transcript } from "./Transcript";

const TABS = { story: "Play", memory: "Memory", cards: "Cards" };

export function PlayPane({ draft, playing }: { draft: Draft; playing: Playing }) {
  const [tab, setTab] = useState<keyof typeof TABS>("story");
  const adventure = playing.adventure.value;

  const pane = useRef<HTMLElement>(null);

  async function begin() {
    if (!(await mayDiscard(playing))) return;
    setTab("story");
    await attempt(() => newAdventure(draft, playing));
    // The button that had the focus may be gone. The box for moves is drawn by the next frame.
    requestAnimationFrame(() => {
      if (document.activeElement !== document.body) return;
      pane.current?.querySelector<HTMLElement>(".composer textarea")?.focus();
    });
  }

  const menu = {
    "Open an adventure": async () => (await mayDiscard(playing)) && chooseAdventure(playing),
    "Import an adventure": async () => (await mayDiscard(playing)) && importAdventure(playing),
    ...(adventure && {
      "Export this adventure": () => exportAdventure(playing),
      "Delete this adventure": () => deleteAdventure(playing),
    }),
  };

  return (
    <section class="pane play" aria-label="Play" ref={pane}>
      <header>
        <Tabs label="The adventure" tabs={TABS} value={tab} onChange={setTab} />
        <IconButton icon="plus" label="New adventure" onClick={begin} />
        <Menu label="Adventures" items={menu} />
      </header>
      {draft.dirty.value && (
        <p class="strip warn">Turns run the saved scripts. Save to play your changes.</p>
      )}
      {!adventure ? (
        <Empty title="Try your scenario">
          <p>Play it here as a player would. Every turn shows up in the inspector.</p>
          <button class="primary" onClick={begin}>
            Start an adventure
          </button>
        </Empty>
      ) : (
        <div class="contents" key={adventure.id}>
          {/* Hidden, not removed, so that half-written text outlasts a look at another tab. */}
          <div class="contents" role="tabpanel" hidden={tab !== "story"}>
            <Stats adventure={adventure} />
            <Transcript
              draft={draft}
              playing={playing}
              adventure={adventure}
              shown={tab === "story"}
            />
            <Composer playing={playing} adventure={adventure} />
          </div>
          <div class="scroll padded stack" role="tabpanel" hidden={tab !== "memory"}>
            <LiveMemory playing={playing} adventure={adventure} />
          </div>
          <div class="scroll padded stack" role="tabpanel" hidden={tab !== "cards"}>
            <LiveEntries playing={playing} adventure={adventure} />
          </div>
        </div>
      )}
    </section>
  );
}
