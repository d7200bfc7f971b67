import { useState } from "preact/hooks";
import { TextField } from "../../shared/controls";
import { ask } from "../../shared/dialogs";
import { capital } from "../../shared/format";
import { IconButton } from "../../shared/icons";
import { attempt } from "../../shared/notices";
import type { Adventure, Move, Playing } from "./playing";

const MODES = { do: "What do you do?", say: "What do you say?", story: "What happens next?" };
type Mode = keyof typeof MODES;

export function Composer({ playing, adventure }: { playing: Playing; adventure: Adventure }) {
  const [mode, setMode] = useState<Mode>("do");
  const [text, setText] = useState("");
  const busy = playing.busy.value;
  const last = adventure.history.findLast((it) => it.type !== "event");
  const endsWithOutput = last?.type === "continue";
  const play = (move: Move) => attempt(() => playing.play(move));

  async function send(event: Event) {
    event.preventDefault();
    if (busy) return;
    setText("");
    const turn = await play(text ? { type: mode, text } : { type: "continue" });
    // A move that did not happen comes back, to be sent again once the script is mended.
    if (!turn || turn.status === "failed") setText((typed) => typed || text);
  }

  async function editOutput() {
    const answer = await ask({
      title: "Edit the last output",
      body: <TextField name="text" label="Output" rows={6} value={last!.text} />,
      choices: ["Apply"],
    });
    if (answer) await playing.edit({ last_output: answer.field("text") });
  }

  if (!adventure.started) {
    return (
      <div class="composer">
        <button class="primary" disabled={busy} onClick={() => play({ type: "start" })}>
          Play the opening
        </button>
      </div>
    );
  }
  return (
    <form class="composer" onSubmit={send}>
      <div class="row">
        <div class="modes" role="radiogroup" aria-label="Kind of move">
          {(Object.keys(MODES) as Mode[]).map((it) => (
            <label>
              <input type="radio" name="mode" checked={it === mode} onChange={() => setMode(it)} />
              {capital(it)}
            </label>
          ))}
        </div>
        <div class="push nowrap">
          <IconButton
            icon="edit"
            label="Edit the last output"
            disabled={busy || !endsWithOutput}
            onClick={() => attempt(editOutput)}
          />
          <IconButton
            icon="retry"
            label="Retry"
            disabled={busy || !endsWithOutput}
            onClick={() => play({ type: "retry" })}
          />
          <IconButton
            icon="undo"
            label="Undo"
            disabled={busy || !adventure.can_undo}
            onClick={() => attempt(() => playing.step("undo"))}
          />
          <IconButton
            icon="redo"
            label="Redo"
            disabled={busy || !adventure.can_redo}
            onClick={() => attempt(() => playing.step("redo"))}
          />
        </div>
      </div>
      <div class="row">
        <textarea
          rows={1}
          aria-label="Your move"
          placeholder={MODES[mode]}
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
          onKeyDown={(it) => it.key === "Enter" && !it.shiftKey && !it.isComposing && send(it)}
        />
        <button class="primary" aria-disabled={busy}>
          {text ? "Send" : "Continue"}
        </button>
      </div>
    </form>
  );
}
