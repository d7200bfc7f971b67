// Iterators, Map and Set. Continues builtins.js, and is also given identity(value): a string
// that differs between any two keys.

// Only what lowered for-of, spread and generators need: a symbol is a string that nothing else is.
var symbols = 0;
define(global, { Symbol: function (name) { return "@@" + name + " " + symbols++; } });
define(Symbol, { iterator: "@@iterator" });

function iterable(owner, method) {
  define(owner, { "@@iterator": method });
}

function Iterator(next) {
  define(this, { next: next });
}
iterable(Iterator.prototype, function () { return this; });

// Follows the list as it grows. `pick` gives each step's value, or `removed` to skip it.
var removed = {};
function iterate(list, pick) {
  var index = 0;
  return new Iterator(function () {
    while (index < list.length) {
      var value = pick ? pick(list[index], index++) : list[index++];
      if (value !== removed) return { value: value, done: false };
    }
    return { value: undefined, done: true };
  });
}

define(Array.prototype, {
  keys: function () { return iterate(this, function (_, index) { return index; }); },
  values: function () { return iterate(this); },
  entries: function () { return iterate(this, function (item, index) { return [index, item]; }); }
});
iterable(Array.prototype, Array.prototype.values);
iterable(String.prototype, function () { return iterate(this.match(/[^]/gu) || []); });
define(String.prototype, {
  matchAll: function (pattern) {
    var regexp = RegExp(pattern, pattern.flags || "g"), matches = [], match;
    if (!regexp.global) throw new TypeError("matchAll needs a RegExp with the g flag");
    while ((match = regexp.exec(this))) {
      matches.push(match);
      if (!match[0]) regexp.lastIndex++;
    }
    return iterate(matches);
  }
});

function collection(insert) {
  function Collection(items) {
    define(this, { _slots: [], _index: Object.create(null), size: 0 });
    if (items) Array.from(items).forEach(insert, this);
  }
  function each(pick) {
    return function () {
      return iterate(this._slots, function (slot) { return slot.removed ? removed : pick(slot); });
    };
  }
  define(Collection.prototype, {
    has: function (key) { return identity(key) in this._index; },
    "delete": function (key) {
      if (!this.has(key)) return false;
      this._index[identity(key)].removed = true;
      this.size--;
      return delete this._index[identity(key)];
    },
    clear: function () { Array.from(this.keys()).forEach(this["delete"], this); },
    forEach: function (visit, self) {
      for (var i = 0, slot; (slot = this._slots[i]); i++) {
        if (!slot.removed) visit.call(self, slot.value, slot.key, this);
      }
    },
    keys: each(function (slot) { return slot.key; }),
    values: each(function (slot) { return slot.value; }),
    entries: each(function (slot) { return [slot.key, slot.value]; })
  });
  return Collection;
}

function store(owner, key, value) {
  var name = identity(key);
  if (!owner._index[name]) {
    owner._slots.push((owner._index[name] = { key: key }));
    owner.size++;
  }
  owner._index[name].value = value;
  return owner;
}

var Map = collection(function (pair) { store(this, pair[0], pair[1]); });
define(Map.prototype, {
  get: function (key) { return (this._index[identity(key)] || {}).value; },
  set: function (key, value) { return store(this, key, value); }
});
iterable(Map.prototype, Map.prototype.entries);

var Set = collection(function (item) { store(this, item, item); });
define(Set.prototype, { add: function (item) { return store(this, item, item); } });
iterable(Set.prototype, Set.prototype.values);

// Nothing outlives a hook, so nothing need be held weakly.
define(global, { Map: Map, Set: Set, WeakMap: Map, WeakSet: Set });
