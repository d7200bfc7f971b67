// Each function must give the same JSON on js2py as on V8.
const idioms = {
  destructuring() {
    const {
      a,
      b: [c, d = 4],
      ...others
    } = { a: 1, b: [2], x: 5, y: 6 };
    return [a, c, d, others];
  },
  spread() {
    return [Math.max(...[1, 3]), [..."a😀b"], { ...{ a: 1 }, b: 2 }, [...new Set([1, 1, "1"])]];
  },
  templates() {
    const tag = (s, v) => s.raw.join("|") + v;
    return [`${1}${[2, 3]}${null}\u{1F600}`, tag`a\n${1}b`, String.raw`\d${1}`];
  },
  optional() {
    const o = { a: null, n: 0 };
    o.a ??= 2;
    o.n ||= 3;
    return [o.x?.y, o.f?.(), o.a, o.n, 2 ** 10];
  },
  closuresInLoops() {
    const all = [];
    for (let i = 0; i < 3; i++) all.push(() => i);
    return all.map((f) => f());
  },
  blockShadowsHost() {
    {
      let text = 5;
    }
    return typeof text;
  },
  classes() {
    class A {
      static k = 1;
      n = 2;
      get twice() {
        return this.n * 2;
      }
      hi() {
        return "a";
      }
    }
    class B extends A {
      hi() {
        return super.hi() + "b";
      }
    }
    return [new B().hi(), new B().twice, B.k, new B() instanceof A];
  },
  errorClasses() {
    class Oops extends Error {
      constructor(m) {
        super(m);
        this.name = "Oops";
      }
    }
    try {
      throw new Oops("x");
    } catch (e) {
      return [e instanceof Oops, e instanceof Error, `${e}`];
    }
  },
  caughtErrors() {
    try {
      null.x;
    } catch (e) {
      return [e instanceof TypeError, e.name, typeof e.stack];
    }
  },
  catchInClosure() {
    let f;
    try {
      throw 1;
    } catch (e) {
      f = () => e;
    }
    return f();
  },
  generators() {
    function* count(n) {
      for (let i = 0; i < n; i++) yield i;
      yield* "ab";
    }
    return [...count(2)];
  },
  maps() {
    const key = {},
      m = new Map([
        [1, "a"],
        [key, "b"],
      ]);
    m.set("1", "c").delete(1);
    const out = [];
    for (const [k, v] of m) out.push([k, v]);
    return [out, m.size, m.get(key), m.has({}), JSON.stringify(m)];
  },
  growingSet() {
    const s = new Set([1]);
    for (const n of s) if (n < 4) s.add(n + 1);
    return Array.from(s, (n) => n * 2);
  },
  continues() {
    const out = [];
    outer: for (let i = 0; i < 3; i++) {
      let j = 0;
      do {
        switch (j) {
          case 0:
            continue;
          case 2:
            continue outer;
        }
        out.push([i, j]);
      } while (++j < 4);
    }
    return out;
  },
  defaultFirst() {
    return [1, 2, 3].map((n) => {
      switch (n) {
        default:
          return "d";
        case 1:
        case 2:
          return n;
      }
    });
  },
  nestedSwitch() {
    let out = "";
    switch (1) {
      case 1:
        switch (5) {
          case 6:
            out += "x";
        }
      case 2:
        out += "y";
        break;
      case 3:
        out += "z";
    }
    return out;
  },
  keyOrder() {
    const o = { z: 1, 10: 1, a: 1, 2: 1 },
      seen = [];
    for (const k in o) seen.push(k);
    return [seen, Object.entries(o), o];
  },
  forInString() {
    const seen = [];
    for (const k in "ab") seen.push(k);
    for (const k in null) seen.push(k);
    return [seen, Object.keys("ab")];
  },
  updates() {
    const o = { ")": 1 },
      a = [0, 0, 0];
    let i = 0,
      x = 0.1;
    o[")"]++;
    a[i++]++;
    return [o, a, i, x++, x, delete o[")"], typeof o["("]];
  },
  compoundOrder() {
    let n = 1;
    const bump = () => (n = 10);
    n += bump();
    return n;
  },
  json() {
    return [
      JSON.stringify({ a: [1, NaN, undefined], f() {}, d: new Date(0), s: "\ud83d" }, null, 1),
      JSON.parse('{"a":[1e3,null]}', (k, v) => (v === 1000 ? 1 : v)),
    ];
  },
  arrays() {
    const a = [3, 1, [2, [4]]];
    return [
      a.at(-1),
      a.flat(),
      a.flat(Infinity),
      a.includes(1),
      [NaN].includes(NaN),
      a.find((n) => n < 3),
      a.findLastIndex((n) => n === 3),
      Array(3).fill(0),
      [...a.keys()],
      Array.from({ length: 2 }, (_, i) => i),
      a.flatMap((n) => n),
    ];
  },
  sorting() {
    return [
      [0.3, 0.1, 0.2].sort((a, b) => a - b),
      [10, 9, 1].sort(),
      ["b", "C", "a"].sort((a, b) => a.localeCompare(b)),
      [2, undefined, 1].sort(),
      [3, 1, 2].toSorted(),
    ];
  },
  splicing() {
    const a = [1, 2, 3, 4, 5],
      b = [1, 2, 3];
    return [
      a.splice(3),
      a.splice(0, 1, 7, 8),
      a.unshift(0),
      a.slice(-2),
      a.lastIndexOf(2),
      a.reverse(),
      [null, 1].join(),
      (b.length = 1),
      b,
      [].concat(1, [2]),
      [1, 2].reduceRight((x, y) => x + "" + y),
    ];
  },
  searching() {
    return [
      [1, 2].indexOf(2, undefined),
      [1, 2].indexOf(1, -1),
      "abab".lastIndexOf("a"),
      "abab".lastIndexOf("a", 1),
      "ab".indexOf("", 5),
      "abc".substr(-2, 1),
      "abc".substring(2, 0),
      "abc".slice(-2),
      "abc".slice(1, undefined),
      "abc".charAt(5),
      "abc".charCodeAt(5),
    ];
  },
  strings() {
    return [
      "ab".padStart(5, "xy"),
      "ab".padEnd(3),
      "ab".repeat(2),
      " a b ".trimStart(),
      " a b \n".trimEnd(),
      "  ".trimEnd(),
      "\ufeffa\u200b".trim(),
      "abc".startsWith("b", 1),
      "abc".endsWith("abcd"),
      "abc".endsWith("b", 2),
      "abc".endsWith(""),
      "a.b.".replaceAll(".", "$&$$"),
      "é".normalize("NFD").length,
      "Straße".toUpperCase(),
    ];
  },
  surrogates() {
    return [
      "😀".length,
      "😀"[0],
      "😀".codePointAt(0),
      String.fromCodePoint(0x1f600),
      encodeURIComponent("😀"),
      decodeURIComponent("%F0%9F%98%80").length,
    ];
  },
  regexps() {
    const g = /a(?<n>\d)?/g;
    return [
      g.exec("a1a").groups.n,
      g.lastIndex,
      "a1a".replace(g, "[$<n>]"),
      [..."a1a".matchAll(g)].map((m) => m.index),
      "x\n".match(/x$/),
      "a, b".split(/(,)\s/),
      /(?<=a)b/.test("ab"),
      "a\nb".match(/^.$/gm),
      /[^]/s.flags,
      "é".match(/\w/),
      "abc".split(""),
      `${/a\/b/i}`,
    ];
  },
  laterRegexps() {
    return [
      /(?<=^a.*)c/.test("abc"),
      "é1".match(/\p{L}/u)[0],
      /^(")?a\1$/.test("a"),
      /^(?<q>')?a\k<q>$/.test("'a"),
      "x{e}{,2}".match(/x{e}{,2}/)[0],
      "😀".match(/./u)[0],
      "😀".match(/[^a]/gu).length,
      "a-b".match(/[\w-_]+/)[0],
      /[^\S\n]/.test(" "),
      /É/i.test("é"),
      "aaa".match(/a{2}/)[0],
      "ab".replace(/(?:)/g, "-"),
      "a\nb".replace(/$/gm, "!"),
      "ab".replace(/a*/g, "-"),
    ];
  },
  remainders() {
    return [
      -7 % 3,
      2,
      1 + 1,
      5.5 % 2,
      1 % 0,
      Math.min(4),
      (0.000001234).toPrecision(2),
      (123456).toPrecision(2),
      (0).toPrecision(3),
      (-0.001).toFixed(1),
      (1e21).toFixed(1),
      (100).toLocaleString(),
      (0.1).toString(36).length > 9,
      Math.clz32(1),
      Math.round(-0.2),
    ];
  },
  dateTexts() {
    const d = new Date(Date.UTC(2020, 1, 9, 0, 5, 7, 8));
    return [
      d,
      `${d}`,
      d.toUTCString(),
      d.toDateString(),
      d.toLocaleString(),
      d.toLocaleDateString(),
      d.toLocaleTimeString(),
      `${new Date(NaN)}`,
      new Date("2020-03-01").getTime(),
      Date.parse("x"),
    ];
  },
  holes() {
    const a = [1, , 3];
    a.shift();
    const b = Array(50);
    b[40] = 1;
    b.length = 2;
    return [a, b, [, 1].slice(0), Array(3).join("-"), [...Array(2)].map((_, i) => i), Array(2).concat([1])];
  },
  notIterable() {
    return [undefined, 5, {}].map((it) => {
      try {
        for (const x of it);
      } catch (e) {
        return e.name;
      }
    });
  },
  symbols() {
    class Bag {
      *[Symbol.iterator]() {
        yield 1;
      }
    }
    const [a] = new Bag();
    const [b, c = 2] = "x";
    return [
      [...new Bag()],
      a,
      b,
      c,
      [...new Map([[1, 2]]).values()],
      typeof [][Symbol.iterator],
      new Set([NaN, NaN]).size,
    ];
  },
  accessors() {
    const o = {
      n: 1,
      get d() {
        return this.n * 2;
      },
      set d(v) {
        this.n = v;
      },
    };
    o.d += 1;
    class A {
      set v(x) {
        this.w = x;
      }
      static make() {
        return new this();
      }
    }
    const a = A.make();
    a.v = 3;
    return [o, a, A.name, a.constructor.name];
  },
  privateFields() {
    class A {
      #n = 1;
      #twice() {
        return this.#n * 2;
      }
      get() {
        return this.#twice();
      }
    }
    return [new A().get(), Object.keys(new A())];
  },
  finallies() {
    const out = [];
    for (const n of [1, 2, 3]) {
      try {
        if (n === 1) continue;
        if (n === 2) throw n;
        break;
      } catch {
        out.push("c");
      } finally {
        out.push(n);
      }
    }
    return out;
  },
  thisValues() {
    function f() {
      return this === globalThis;
    }
    return [
      f(),
      [1].map(
        function () {
          return this.k;
        },
        { k: 2 },
      ),
    ];
  },
  clones() {
    return [
      Object.getPrototypeOf([]) === Array.prototype,
      Object.create({ a: 1 }).a,
      Object.isFrozen(Object.freeze([])),
      Object.values("ab"),
      Object.getOwnPropertyDescriptor({ a: 1 }, "a").value,
      Array.isArray(Array.prototype.concat.call([], 1)),
    ];
  },
  numbers() {
    return [
      Math.round(2.5),
      Math.round(-2.5),
      Math.round(0.5),
      (1.005).toFixed(2),
      (2.5).toFixed(0),
      (255).toString(16),
      (0.5).toString(2),
      1e21 + "",
      1e-7 + "",
      0.1 + 0.2 + "",
      -7 % 3,
      1 / 0 + "",
      Math.max(),
      Math.trunc(-1.5),
      Math.imul(0x7fffffff, 7),
      (1234.5678).toPrecision(6),
      (1234567.891).toLocaleString(),
    ];
  },
  maths() {
    return [
      Math.floor(NaN),
      Math.floor(Infinity) + "",
      Math.ceil(-0.5),
      Math.sqrt(-1),
      Math.log(0) + "",
      Math.pow(0, -1) + "",
      Math.pow(10, 400) + "",
      Math.min(1, "0"),
      Math.abs("-1"),
      Math.log10(1000),
      Math.log2(8),
      Math.hypot(3, 4),
      Math.sign(-3),
    ];
  },
  conversions() {
    return [
      +"12px",
      +" 12 ",
      +"",
      +"0x1f",
      +"1_0",
      +"nan",
      +"inf",
      parseInt("12px"),
      parseFloat("1.5e2x"),
      parseFloat("info"),
      Number(null),
      Number.isInteger(2),
      String([1, [2]]),
      "5" * "2",
      null + 1,
      [] == false,
    ];
  },
  dates() {
    const d = new Date(Date.UTC(2020, 1, 29, 13, 5, 7));
    d.setDate(d.getDate() + 1);
    return [
      d.toISOString(),
      d.getDay(),
      d.getHours(),
      Date.parse("2020-01-01T00:00:00.000Z"),
      new Date(2020, 0, 2).getTime(),
      d instanceof Date,
      Date.now(),
      d - 0,
      new Date("nonsense").getTime(),
      new Date(NaN).getTime(),
      new Date(d).getTime(),
    ];
  },
  isoDates() {
    const times = ["", "-31", "-31T10:00", "-31 10:00:05.5Z", "-31T10:00:00-00:30", "-31T10:00+01:00", "-32"];
    return times.map((time) => Date.parse(`2020-01${time}`));
  },
  exponents() {
    return [(1.25).toExponential(1), (1500).toExponential(), (0).toExponential(2), (0).toExponential()];
  },
  escapes() {
    return [escape("é😀 a+b"), unescape("%E9%u20AC%zz"), decodeURIComponent(escape("Ã©"))];
  },
  dateSetters() {
    const d = new Date(0);
    d.setHours(1, 2, 3);
    d.setMinutes(7);
    d.setFullYear(2001);
    d.setMonth(13);
    return d;
  },
  functions() {
    function f(a, b = 2, ...c) {
      return [a, b, c, arguments.length];
    }
    return [
      f(1),
      f.apply(null, [1, undefined, 3]),
      f.bind(null, 1)(5),
      f.call(null),
      f.apply(null, undefined),
      f.name,
    ];
  },
  pythonWords() {
    const f = (lambda, None, $, Js, Scope) => [lambda, None, $, Js, Scope];
    return f(1, 2, 3, 4, 5);
  },
  evals() {
    const local = 2;
    return [
      eval("local * 3"),
      eval("(() => `${local}`)()"),
      new Function("a", "b", "return a + b")(1, 2),
      Function("return this")() === globalThis,
    ];
  },
  objects() {
    const o = Object.freeze({ a: 1 });
    o.a = 2;
    return [
      o,
      Object.assign({}, o, null),
      Object.fromEntries(new Map([["k", 1]])),
      Object.hasOwn(o, "a"),
      "a" in o,
      Object.getOwnPropertyNames(o),
      Object.freeze(1),
      Object.prototype.toString.call([]),
      { ["x" + 1]: 1 },
    ];
  },
  groupsCopiesAndCauses() {
    const list = [1, 2, 3];
    return [
      Object.groupBy(list, (it) => (it % 2 ? "odd" : "constructor")),
      list.with(-1, 9),
      list.toSpliced(1, 1, 7, 8),
      list,
      new Error("outer", { cause: 1 }).cause,
      "cause" in new TypeError("alone"),
    ];
  },
  randomNumbers() {
    return [Math.random(), Math.random()];
  },
  recursion() {
    const depth = (n) => (n ? 1 + depth(n - 1) : 0);
    return depth(200);
  },
};

for (const [name, idiom] of Object.entries(idioms)) {
  try {
    state[name] = idiom();
  } catch (error) {
    state[name] = `threw ${error}`;
  }
}
