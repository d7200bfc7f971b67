import { useLayoutEffect, useRef } from "preact/hooks";
import { asText } from "../../shared/format";
import { attempt } from "../../shared/notices";
import type { Draft } from "../draft";
import { isContainer } from "../scenario";
import { Trouble } from "../Trouble";
import type { Adventure, Playing } from "./playing";

const HISTORY_LENGTH = 100;

export function Stats({ adventure }: { adventure: Adventure }) {
  const states = [adventure.state, ...Object.values(adventure.addon_states)];
  const stats = states.flatMap((it) => it.displayStats).filter(isContainer);
  if (!stats.length) return null;
  return (
    <ul class="stats" aria-label="Stats">
      {stats.map(({ key, value, color }) => (
        <li>
          {/* A dot, since a script's colour may be illegible as text in one of the themes. */}
          <span class="mark" style={{ color: asText(color) }} />
          <span class="muted">{asText(key)}</span> {asText(value)}
        </li>
      ))}
    </ul>
  );
}

interface Props {
  draft: Draft;
  playing: Playing;
  adventure: Adventure;
  shown: boolean;
}

export function Transcript({ draft, playing, adventure, shown }: Props) {
  const scroller = useRef<HTMLDivElement>(null);
  const [flying, latest] = [playing.inFlight.value, playing.latest.value];
  const words = flying && playing.words.value[flying.id];
  const { history, message } = adventure;
  const replacing = flying?.type === "retry" && history.at(-1)?.type === "continue";

  useLayoutEffect(() => {
    scroller.current!.scrollTop = scroller.current!.scrollHeight;
  }, [adventure, latest, words, shown, draft.pane.value]);

  return (
    <div
      class="scroll padded stack transcript"
      ref={scroller}
      role="log"
      aria-label="Story"
      tabIndex={0}
    >
      {history.length >= HISTORY_LENGTH && (
        <small>Export the adventure to read its earlier actions.</small>
      )}
      {(replacing ? history.slice(0, -1) : history).map(({ type, text }) => (
        <p class={`action ${type}`}>{text.trim()}</p>
      ))}
      {flying?.input && <p class={`action ${flying.type}`}>{flying.input.trim()}</p>}
      {flying && (
        <>
          <p class="action coming">{words?.trimStart()}</p>
          <button class="link start" onClick={() => attempt(() => playing.cancel(flying))}>
            Cancel the turn
          </button>
        </>
      )}
      {message && !flying && <p class="callout message">{message}</p>}
      {latest && <Trouble draft={draft} outcome={latest} />}
    </div>
  );
}
