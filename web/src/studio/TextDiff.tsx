import { diffLines, diffWordsWithSpace } from "diff";
import { useMemo, useState } from "preact/hooks";
import { count } from "../shared/format";

const PATIENCE = { timeout: 300 };
const AROUND = 160;

interface Props {
  before: string;
  after: string;
  byLine?: boolean;
}

export function TextDiff({ before, after, byLine }: Props) {
  const changes = useMemo(
    () =>
      (byLine
        ? diffLines(before, after, { ...PATIENCE, ignoreNewlineAtEof: true })
        : diffWordsWithSpace(before, after, PATIENCE)) ?? [
        { value: before, added: false, removed: true },
        { value: after, added: true, removed: false },
      ],
    [before, after],
  );
  return (
    <pre class={`diff ${byLine ? "lines" : ""}`}>
      {changes.map(({ value, added, removed }) =>
        added ? <ins>{value}</ins> : removed ? <del>{value}</del> : <Unchanged text={value} />,
      )}
    </pre>
  );
}

/** A long stretch shows only its ends, cut at a line's end where one is near. */
function Unchanged({ text }: { text: string }) {
  const [open, setOpen] = useState(false);
  if (open || text.length < 3 * AROUND) return <>{text}</>;
  const head = text.slice(0, AROUND).replace(/(?<=\n).*$/, "");
  const tail = text.slice(-AROUND).replace(/^.*\n(?=.)/, "");
  return (
    <>
      {head}
      <button class="fold" onClick={() => setOpen(true)}>
        {count(text.length - head.length - tail.length, "unchanged character")}
      </button>
      {tail}
    </>
  );
}
