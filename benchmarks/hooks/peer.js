// Times the calls on stdin in isolated-vm, with the same script API. Prints milliseconds for each.
const { readFileSync } = require("node:fs");
const { createRequire } = require("node:module");
const ivm = createRequire(`${process.argv[2]}/`)("isolated-vm");

const { api, sources, calls } = JSON.parse(readFileSync(0, "utf8"));

const setUp = `const peer = (() => {
  ${api}
  const host = installApi(globalThis, { maxLogBytes: 65536, maxModCalls: 100 });
  return {
    begin(call) {
      for (const name of ["state", "quests", "entries", "history", "info"]) {
        call[name] = JSON.parse(call[name]);
      }
      host.begin(call);
    },
    finish: (value) => JSON.stringify([host.finish(value, false), host.logs()]),
  };
})()`;

// Without `compiled`, the scripts are compiled for this one hook.
function runHook(isolate, call, compiled = compile(isolate, call.hook)) {
  const context = isolate.createContextSync();
  compiled.setUp.runSync(context);
  context.evalClosureSync("peer.begin($0)", [call], { arguments: { copy: true } });
  const value = compiled.hook.runSync(context, { reference: true, timeout: 2000 });
  const reply = context.evalClosureSync("return peer.finish($0)", [value.derefInto({ release: true })]);
  context.release();
  return JSON.parse(reply);
}

function compile(isolate, hook) {
  return { setUp: isolate.compileScriptSync(setUp), hook: isolate.compileScriptSync(sources[hook]) };
}

function time(run) {
  return calls.map((call) => {
    const start = performance.now();
    run(call);
    return performance.now() - start;
  });
}

const fresh = time((call) => {
  const isolate = new ivm.Isolate({ memoryLimit: 128 });
  runHook(isolate, call);
  isolate.dispose();
});

const isolate = new ivm.Isolate({ memoryLimit: 128 });
const scripts = {};
const best = time((call) => runHook(isolate, call, (scripts[call.hook] ??= compile(isolate, call.hook))));

console.log(JSON.stringify({ fresh, best }));
