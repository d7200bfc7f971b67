// Runs on QuickJS, beside the TypeScript compiler. It reads scripts and never runs them.

const OPTIONS = {
  target: ts.ScriptTarget.ES5,
  module: ts.ModuleKind.ESNext, // Leaves import and export in place, to be refused.
  newLine: ts.NewLineKind.LineFeed,
  allowJs: true,
  downlevelIteration: true,
  noLib: true,
  noResolve: true,
  outDir: "es5",
  removeComments: true,
  sourceMap: true,
  verbatimModuleSyntax: true, // Spares the type checker, whose walk of a long function overflows.
};

/** Gives {scripts: {name: {es5, mappings, lexicalNames}}} or {error: {script, line, column, message}}. */
function lower(sources, globalNames) {
  // One program, so that a block's `let x` is renamed when the host or the library has an `x`.
  const files = new Map([["host.d.ts", `declare var ${globalNames.join(", ")};`]]);
  for (const [name, source] of Object.entries(sources)) files.set(`${name}.js`, source);

  const written = {};
  const program = ts.createProgram([...files.keys()], OPTIONS, {
    getSourceFile: (name) => ts.createSourceFile(name, files.get(name), ts.ScriptTarget.Latest),
    writeFile: (name, text) => (written[name] = text),
    fileExists: (name) => files.has(name),
    readFile: (name) => files.get(name),
    getCanonicalFileName: (name) => name,
    getCurrentDirectory: () => "",
    getDefaultLibFileName: () => "",
    getNewLine: () => "\n",
    useCaseSensitiveFileNames: () => true,
  });

  for (const script of Object.keys(sources)) {
    const file = program.getSourceFile(`${script}.js`);
    const fault = program.getSyntacticDiagnostics(file).find(breaksSloppyMode);
    if (fault) return refusal(script, file, fault.start, ts.flattenDiagnosticMessageText(fault.messageText, " "));
    const error = earlyError(sources[script], file);
    if (error) return refusal(script, file, error.offset, error.message);
  }

  program.emit();
  const scripts = {};
  const library = program.getSourceFile("library.js")?.locals;
  for (const script of Object.keys(sources)) {
    const file = program.getSourceFile(`${script}.js`);
    const declared = [...file.locals.values()];
    const twice = script !== "library" && declared.find((it) => clash(it, library?.get(it.escapedName)));
    if (twice) {
      const message =
        `'${twice.name}' is declared in both the library and the ${script} hook. ` +
        "They run as one script, so rename or remove one of the two.";
      return refusal(script, file, twice.declarations[0].name.getStart(file), message);
    }
    scripts[script] = {
      es5: written[`es5/${script}.js`].replace(/\/\/# sourceMappingURL=\S+$/, ""),
      mappings: JSON.parse(written[`es5/${script}.js.map`]).mappings,
      lexicalNames: declared.filter(isLexical).map((it) => it.name),
    };
  }
  return { scripts };
}

function refusal(script, file, offset, message) {
  const { line, character } = file.getLineAndCharacterOfPosition(offset);
  return { error: { script, line: line + 1, column: character + 1, message } };
}

function isLexical(symbol) {
  return symbol.declarations.some(
    (node) => ts.isClassDeclaration(node) || ts.getCombinedNodeFlags(node) & ts.NodeFlags.BlockScoped,
  );
}

function clash(symbol, other) {
  return other && (isLexical(symbol) || isLexical(other));
}

/** TypeScript also reports old octal forms, which scripts may use. */
function breaksSloppyMode(diagnostic) {
  return ![1121, 1487, 1488, 1489].includes(diagnostic.code);
}

/** What only a JavaScript engine notices, such as a name declared twice. */
function earlyError(source, file) {
  const LINES_OF_FUNCTION_HEAD = 2;
  try {
    new Function(source);
    return null;
  } catch (error) {
    // QuickJS knows only the line. For a pattern it knows none: the rewriter will refuse that.
    const [, line] = /<input>:(\d+)/.exec(error.stack) ?? [];
    if (!line) return null;
    const starts = file.getLineStarts();
    const start = starts[Math.min(line - LINES_OF_FUNCTION_HEAD, starts.length) - 1];
    return { offset: ts.skipTrivia(source, start), message: error.message };
  }
}
