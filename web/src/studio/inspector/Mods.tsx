import type { ComponentChildren } from "preact";
import type { Schema } from "../../shared/api";
import { Badge, Empty } from "../../shared/controls";
import { duration } from "../../shared/format";
import { Table } from "../../shared/Table";

function Section<T>(props: {
  label: string;
  rows: T[];
  columns: Record<string, (row: T) => ComponentChildren>;
}) {
  return (
    props.rows.length > 0 && (
      <section class="stack tight">
        <h3>{props.label}</h3>
        <Table {...props} />
      </section>
    )
  );
}

export function Mods({ trace: { mods, turn } }: { trace: Schema["Trace"] }) {
  if (![...Object.values(mods), turn.actions, turn.commands].some((it) => it.length)) {
    return (
      <Empty title="No mod took part">
        Timed context and actions show here, whether a game or a script registered them.
      </Empty>
    );
  }
  const offered = new Set(turn.actions.map((it) => it.name));
  const registered = new Set(mods.actions.map((it) => it.name));
  const fresh = turn.actions.filter((it) => !registered.has(it.name));
  return (
    <>
      <Section
        label="Actions that the model took"
        rows={turn.commands}
        columns={{
          Speaker: (it) => it.speakerName,
          Action: (it) => it.command,
          Target: (it) => it.parameter,
        }}
      />
      <Section
        label="Context when the turn began"
        rows={mods.contexts}
        columns={{
          Mod: (it) => `${it.mod}: ${it.key}`,
          For: (it) => it.npc ?? "everyone",
          Text: (it) => it.text,
          "Time left": (it) => duration(it.ttl_left),
        }}
      />
      <Section
        label="Actions when the turn began"
        rows={mods.actions}
        columns={{
          Action: (it) => it.name + (it.npc ? ` (${it.npc})` : ""),
          Prompt: (it) => it.prompt,
          Targets: (it) => it.targets.join(", ") || "free text",
          Status: (it) =>
            offered.has(it.name) ? (
              <Badge tone="good">offered</Badge>
            ) : (
              <Badge>
                {it.cooldown_left ? `ready in ${duration(it.cooldown_left)}` : "not offered"}
              </Badge>
            ),
          "Time left": (it) => duration(it.ttl_left),
        }}
      />
      <Section
        label="Actions that this turn's scripts added"
        rows={fresh}
        columns={{ Action: (it) => it.name, Prompt: (it) => it.prompt }}
      />
      <Section
        label="Actors"
        rows={mods.actors}
        columns={{
          Actor: (it) => it.name,
          Factions: (it) => it.factions.join(", "),
          Description: (it) => it.description,
        }}
      />
      <Section
        label="Events taken into the story"
        rows={mods.lines}
        columns={{ Event: (it) => it }}
      />
    </>
  );
}
