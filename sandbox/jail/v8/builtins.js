// Records every built-in as it is now. Returns restore(), which undoes what a script has done to
// them since, and tells whether it could. It runs no guest code, and relies on no built-in that
// a script can reach.
function recordBuiltins(global) {
  "use strict";
  const { ownKeys, getOwnPropertyDescriptor, defineProperty, deleteProperty } = Reflect;
  const { getPrototypeOf, setPrototypeOf, isExtensible, apply } = Reflect;
  const { is } = Object;
  const exec = RegExp.prototype.exec;
  const matchNothing = /(?:)/;

  // Object.prototype is first, because descriptors inherit from it. The rest have no global name.
  const found = new Set([Object.prototype, global]);
  const segments = new Intl.Segmenter().segment("");
  for (const example of [
    function* () {}, async function () {}, async function* () {},
    [].values(), ""[Symbol.iterator](), new Map().keys(), new Set().keys(), "".matchAll(/./g),
    [].values().drop(0), Iterator.from({ next() {} }), segments, segments[Symbol.iterator](),
    callSite(),
  ]) found.add(getPrototypeOf(example));
  const { get: getStack, set: setStack } = getOwnPropertyDescriptor(new Error(), "stack");
  found.add(getStack).add(setStack);

  function callSite() {
    const { prepareStackTrace } = Error;
    Error.prepareStackTrace = (_, sites) => sites[0];
    const site = new Error().stack;
    Error.prepareStackTrace = prepareStackTrace;
    return site;
  }

  const records = [];
  const visit = (value) =>
    (typeof value === "function" || (typeof value === "object" && value)) && found.add(value);
  for (const object of found) {
    const keys = ownKeys(object);
    const prototype = getPrototypeOf(object);
    visit(prototype);
    // Nine in ten built-ins are plain methods. Frozen, they need no checking after each hook.
    if (typeof object === "function" && keys.length <= 2) {
      Object.freeze(object);
      continue;
    }
    const descriptors = keys.map((key) => {
      const it = getOwnPropertyDescriptor(object, key);
      if (it.writable === undefined) visit(it.get), visit(it.set);
      else visit(it.value);
      return it.configurable || it.writable ? it : null; // A constant cannot change.
    });
    records.push({ object, prototype, keys, descriptors, extensible: isExtensible(object) });
  }

  function restoreObject({ object, prototype, keys, descriptors, extensible }) {
    if (isExtensible(object) !== extensible) return false;
    if (getPrototypeOf(object) !== prototype && !setPrototypeOf(object, prototype)) return false;
    // A key that was deleted could not be put back in its place in the order.
    const present = ownKeys(object);
    let kept = 0;
    for (let i = 0; i < present.length; i++) {
      if (kept < keys.length && present[i] === keys[kept]) kept++;
      else if (!deleteProperty(object, present[i])) return false;
    }
    if (kept < keys.length) return false;
    for (let i = 0; i < keys.length; i++) {
      const was = descriptors[i];
      if (was === null) continue;
      const now = getOwnPropertyDescriptor(object, keys[i]);
      const same =
        is(now.value, was.value) && now.writable === was.writable &&
        now.enumerable === was.enumerable && now.configurable === was.configurable &&
        (was.writable !== undefined || (now.get === was.get && now.set === was.set));
      if (!same && !defineProperty(object, keys[i], was)) return false;
    }
    return true;
  }

  function restore() {
    for (let i = 0; i < records.length; i++) if (!restoreObject(records[i])) return false;
    apply(exec, matchNothing, [""]); // Clears RegExp.$1 and its kin.
    return true;
  }

  apply(exec, matchNothing, [""]);
  return restore;
}
