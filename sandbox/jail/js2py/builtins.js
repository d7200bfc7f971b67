// The common built-ins that came after ES5, and mends for some of js2py's own.
// A function body, given `global`. collections.js and dates.js continue it.

function define(owner, members) {
  Object.keys(members).forEach(function (name) {
    Object.defineProperty(owner, name, { value: members[name], writable: true, configurable: true });
  });
}

function rest(list, start) {
  return Array.prototype.slice.call(list, start);
}

// Resolves an index that may count from the end.
function within(index, length, fallback) {
  if (index === undefined) return fallback;
  index = Math.trunc(index) || 0;
  return index < 0 ? Math.max(length + index, 0) : Math.min(index, length);
}

function at(index) {
  index = Math.trunc(index) || 0;
  return this[index < 0 ? this.length + index : index];
}

function padding(text, length, filler) {
  filler = filler === undefined ? " " : String(filler);
  var needed = length - text.length;
  return needed > 0 && filler ? filler.repeat(Math.ceil(needed / filler.length)).slice(0, needed) : "";
}

function findIndex(list, step, test, self) {
  for (var i = step > 0 ? 0 : list.length - 1; i >= 0 && i < list.length; i += step) {
    if (test.call(self, list[i], i, list)) return i;
  }
  return -1;
}

var their = {
  apply: Function.prototype.apply,
  freeze: Object.freeze,
  sort: Array.prototype.sort,
  splice: Array.prototype.splice
};

define(Function.prototype, {
  apply: function (self, list) { return their.apply.call(this, self, list || []); }
});

define(Object, {
  freeze: function (value) { return value === Object(value) ? their.freeze(value) : value; },
  assign: function (target) {
    rest(arguments, 1).forEach(function (source) {
      if (source === undefined || source === null) return;
      Object.keys(source).forEach(function (key) { target[key] = source[key]; });
    });
    return target;
  },
  entries: function (object) { return Object.keys(object).map(function (key) { return [key, object[key]]; }); },
  values: function (object) { return Object.keys(object).map(function (key) { return object[key]; }); },
  fromEntries: function (pairs) {
    var object = {};
    Array.from(pairs).forEach(function (pair) { object[pair[0]] = pair[1]; });
    return object;
  },
  groupBy: function (items, keyOf) {
    var groups = Object.create(null);
    Array.from(items).forEach(function (item, index) {
      var key = keyOf(item, index);
      (groups[key] = groups[key] || []).push(item);
    });
    return groups;
  },
  hasOwn: function (object, key) { return Object.prototype.hasOwnProperty.call(object, key); },
  is: function (a, b) { return a === b || (a !== a && b !== b); }
});

define(Array, {
  of: function () { return rest(arguments, 0); },
  from: function (source, change, self) {
    var list = [];
    if (source[Symbol.iterator]) {
      var iterator = source[Symbol.iterator]();
      for (var step = iterator.next(); !step.done; step = iterator.next()) list.push(step.value);
    } else {
      for (var i = 0; i < source.length; i++) list.push(source[i]);
    }
    return change ? list.map(function (item, index) { return change.call(self, item, index); }) : list;
  }
});

define(Array.prototype, {
  at: at,
  // js2py cuts the comparison's fraction off, and takes a missing count for 0.
  sort: function (compare) {
    return their.sort.call(this, compare && function (a, b) { return Math.sign(compare(a, b)); });
  },
  splice: function (start) {
    return their.splice.apply(this, arguments.length === 1 ? [start, Infinity] : arguments);
  },
  includes: function (item, start) {
    return item === item ? this.indexOf(item, start) >= 0 : this.some(Number.isNaN);
  },
  find: function (test, self) { return this[findIndex(this, 1, test, self)]; },
  findIndex: function (test, self) { return findIndex(this, 1, test, self); },
  findLast: function (test, self) { return this[findIndex(this, -1, test, self)]; },
  findLastIndex: function (test, self) { return findIndex(this, -1, test, self); },
  fill: function (value, start, end) {
    end = within(end, this.length, this.length);
    for (var i = within(start, this.length, 0); i < end; i++) this[i] = value;
    return this;
  },
  flat: function (depth) {
    if (depth === undefined) depth = 1;
    var list = [];
    this.forEach(function (item) {
      list.push.apply(list, depth > 0 && Array.isArray(item) ? item.flat(depth - 1) : [item]);
    });
    return list;
  },
  flatMap: function (change, self) { return this.map(change, self).flat(); },
  toReversed: function () { return this.slice().reverse(); },
  toSorted: function (compare) { return this.slice().sort(compare); },
  toSpliced: function () {
    var copy = this.slice();
    copy.splice.apply(copy, arguments);
    return copy;
  },
  with: function (index, value) {
    index = Math.trunc(index) || 0;
    if (index < -this.length || index >= this.length) throw new RangeError("Invalid index: " + index);
    return this.toSpliced(index, 1, value);
  }
});

define(String, {
  fromCodePoint: function () {
    return rest(arguments, 0).map(function (point) {
      if (point < 0x10000) return String.fromCharCode(point);
      return String.fromCharCode(0xd7c0 + (point >> 10), 0xdc00 + (point & 0x3ff));
    }).join("");
  },
  raw: function (strings) {
    var values = arguments;
    return strings.raw.reduce(function (text, piece, index) { return text + values[index] + piece; });
  }
});

define(String.prototype, {
  at: at,
  includes: function (part, start) { return this.indexOf(part, start) >= 0; },
  startsWith: function (part, start) { return this.substr(start || 0, String(part).length) === String(part); },
  endsWith: function (part, end) {
    var text = this.substring(0, end);
    return text.substring(text.length - String(part).length) === String(part);
  },
  padStart: function (length, filler) { return padding(this, length, filler) + this; },
  padEnd: function (length, filler) { return this + padding(this, length, filler); },
  trimStart: function () { return this.replace(/^\s+/, ""); },
  trimEnd: function () { return this.slice(0, this.search(/(^|\S)\s*$/) + (/\S/.test(this) ? 1 : 0)); },
  codePointAt: function (index) {
    var high = this.charCodeAt(index), low = this.charCodeAt((index || 0) + 1);
    if (high >> 10 === 0x36 && low >> 10 === 0x37) return (high - 0xd7c0) * 0x400 + low - 0xdc00;
    return high === high ? high : undefined;
  },
  replaceAll: function (pattern, replacement) {
    if (!(pattern instanceof RegExp)) pattern = RegExp(String(pattern).replace(/\W/g, "\\$&"), "g");
    return this.replace(pattern, replacement);
  }
});
define(String.prototype, { trimLeft: "".trimStart, trimRight: "".trimEnd });

define(Number, {
  EPSILON: Math.pow(2, -52),
  MAX_SAFE_INTEGER: 9007199254740991,
  MIN_SAFE_INTEGER: -9007199254740991,
  isFinite: function (value) { return typeof value === "number" && isFinite(value); },
  isInteger: function (value) { return Number.isFinite(value) && value % 1 === 0; },
  isSafeInteger: function (value) { return Number.isInteger(value) && Math.abs(value) <= Number.MAX_SAFE_INTEGER; },
  isNaN: function (value) { return value !== value; },
  parseFloat: parseFloat,
  parseInt: parseInt
});

define(Math, {
  sign: function (x) { return x > 0 ? 1 : x < 0 ? -1 : +x; },
  clz32: function (x) { return x >>> 0 ? 32 - (x >>> 0).toString(2).length : 32; },
  hypot: function () {
    return Math.sqrt(rest(arguments, 0).reduce(function (sum, x) { return sum + x * x; }, 0));
  },
  imul: function (a, b) { return ((a & 0xffff) * (b | 0) + (((a >>> 16) * (b | 0)) << 16)) | 0; }
});
