import type { Completion, CompletionSource } from "@codemirror/autocomplete";
import { syntaxTree } from "@codemirror/language";
import NAMES from "script-api";

/** `state.memory.` in JavaScript, and also `state["memory"]["` in Python. */
const PATH = /[\w$]+(\.[\w$]+|\["\w+"\])*(\.[\w$]*|\["\w*)?$/;

/** Completes the script API. In Python its data are dicts, so their fields follow `["`. */
export function completeScriptApi(python: boolean): CompletionSource {
  return (context) => {
    const typed = context.matchBefore(PATH);
    if (!typed && !context.explicit) return null;
    const start = typed?.from ?? context.pos;
    const inside = syntaxTree(context.state).resolveInner(start, 1).name;
    if (/Comment|String/.test(inside) || context.state.sliceDoc(start - 1, start) === ".")
      return null;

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
