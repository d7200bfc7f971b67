import { ifNotIn, type Completion, type CompletionSource } from "@codemirror/autocomplete";
import { syntaxTree } from "@codemirror/language";
import NAMES from "script-api";

/** `state.memory.` in JavaScript, and also `state["memory"]["` in Python. */
const PATH = /[\w$]+(\.[\w$]+|\["\w+"\])*(\.[\w$]*|\["\w*)?$/;

const DECLARED = /^(?:(?:const|let|var|function|class|def) +([\w$]+)|(\w+) *=)/gm;
const NOT_CODE = ["String", "TemplateString", "Comment", "LineComment", "BlockComment"];

/** Completes what the library declares at the start of a line. */
export const completeLibrary = (library: () => string): CompletionSource =>
  ifNotIn(NOT_CODE, (context) => {
    const typed = context.matchBefore(/[\w$.]+/);
    if (typed ? typed.text.includes(".") : !context.explicit) return null;
    const names = [...library().matchAll(DECLARED)].map((it) => it[1] ?? it[2]!);
    const options = names.map((label) => ({ label, detail: "library" }));
    return { from: typed?.from ?? context.pos, options, validFor: /^[\w$]*$/ };
  });

/** Completes the script API. In Python its data are dicts, so their fields follow `["`. */
export function completeScriptApi(python: boolean): CompletionSource {
  return (context) => {
    const typed = context.matchBefore(PATH);
    if (!typed && !context.explicit) return null;
    const start = typed?.from ?? context.pos;
    const inside = syntaxTree(context.state).resolveInner(start, 1).name;
    if (NOT_CODE.includes(inside) || context.state.sliceDoc(start - 1, start) === ".") return null;

    const text = typed?.text ?? "";
    const path = text.split(/\W*[."]/);
    const word = path.pop()!;
    const members = path.reduce(
      (names, step) => names.find((it) => it.label === step)?.members ?? [],
      NAMES,
    );
    const asKey = text.endsWith(`"${word}`);
    const fits = (it: Completion) => !python || !path.length || asKey === (it.type === "variable");
    return {
      from: context.pos - word.length,
      options: members.filter(fits).map((it) => ({ ...it, boost: 1 })),
      validFor: /^[\w$]*$/,
    };
  };
}
