// Gives the editor its completions, read from the declarations that `talehost new` hands out.
import ts from "typescript";

const DECLARATIONS = "../sample_scripts/starters/javascript/talehost.d.ts";

function readNames() {
  const program = ts.createProgram([DECLARATIONS], { lib: ["lib.es5.d.ts"], types: [] });
  const checker = program.getTypeChecker();
  const file = program.getSourceFile(DECLARATIONS);

  function describe(symbol) {
    const type = checker.getTypeOfSymbol(symbol);
    const [call] = type.getCallSignatures();
    const hasMembers = type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection);
    const isRecord = hasMembers && !call && !checker.isArrayType(type);
    return {
      label: symbol.name,
      type: call ? "function" : "variable",
      detail: call ? `(${call.parameters.map((it) => it.name).join(", ")})` : undefined,
      info: ts.displayPartsToString((call ?? symbol).getDocumentationComment(checker)) || undefined,
      members: isRecord ? type.getProperties().map(describe) : undefined,
    };
  }

  return checker
    .getSymbolsInScope(file, ts.SymbolFlags.Variable | ts.SymbolFlags.Function)
    .filter((symbol) => symbol.declarations?.[0].getSourceFile() === file)
    .map(describe);
}

export const scriptApi = {
  name: "script-api",
  setup(build) {
    build.onResolve({ filter: /^script-api$/ }, ({ path }) => ({ path, namespace: path }));
    build.onLoad({ filter: /./, namespace: "script-api" }, () => ({
      contents: JSON.stringify(readNames()),
      loader: "json",
    }));
  },
};
