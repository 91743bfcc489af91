// arrange.js MODULE: names the functions of a WebAssembly module so that, sorted by name, each follows those that it is
// most like. gzip looks back only 32 kB, so this order compresses a tenth better than the linker's.

import { appendFileSync, readFileSync } from "node:fs";

/** The first functions, which are the most called, stay: their numbers take one byte. */
const FIXED = 128;
/** Likeness is the share of a function's runs of so many bytes that are in the last `WINDOW` bytes before it. */
const RUN = 6;
const WINDOW = 16_000;
/** A run in more functions than this says nothing of any. */
const COMMON = 200;
const CODE_SECTION = 10;

/** The module imports nothing, so a body's place is its function's number. */
function functionBodies(bytes) {
  let at = 8;
  const number = () => {
    const byte = bytes[at++];
    return byte < 128 ? byte : byte - 128 + 128 * number();
  };
  const sized = (size = number()) => bytes.subarray(at, (at += size));
  while (bytes[at++] !== CODE_SECTION) sized();
  number();
  return Array.from({ length: number() }, () => sized());
}

/** For each function, its telling runs: who has each, and how many in the window do. */
function sharedRuns(bodies) {
  const all = new Map();
  const runsOf = bodies.map((body, owner) => {
    const keys = new Set(Array.from(body.subarray(RUN - 1), (_, at) => body.readUIntLE(at, RUN)));
    return Array.from(keys, (key) => {
      if (!all.has(key)) all.set(key, { owners: [], inWindow: 0 });
      all.get(key).owners.push(owner);
      return all.get(key);
    });
  });
  return runsOf.map((runs) => runs.filter(({ owners }) => owners.length > 1 && owners.length < COMMON));
}

function ranks(bodies) {
  const [runsOf, matches, order] = [sharedRuns(bodies), bodies.map(() => 0), []];
  let [left, oldest, windowSize] = [[...bodies.keys()], 0, 0];
  const slide = (index, change) => {
    windowSize += change * bodies[index].length;
    for (const run of runsOf[index]) {
      if (run.inWindow === 0 || run.inWindow + change === 0) for (const owner of run.owners) matches[owner] += change;
      run.inWindow += change;
    }
  };
  const likeness = (index) => matches[index] / (bodies[index].length + 40);
  while (left.length > 0) {
    const next = order.length < FIXED ? left[0] : left.reduce((best, it) => (likeness(it) > likeness(best) ? it : best));
    left = left.filter((it) => it !== next);
    order.push(next);
    slide(next, 1);
    while (windowSize > WINDOW && order[oldest] !== next) slide(order[oldest++], -1);
  }
  return [...order.keys()].toSorted((a, b) => order[a] - order[b]);
}

function nameSection(names) {
  const number = (value) => (value < 128 ? [value] : [128 + (value % 128), ...number(value >> 7)]);
  const sized = (bytes) => [...number(bytes.length), ...bytes];
  const entries = names.flatMap((name, index) => [...number(index), ...sized(Buffer.from(name))]);
  return Buffer.from([0, ...sized([...sized(Buffer.from("name")), 1, ...sized([...number(names.length), ...entries])])]);
}

const path = process.argv[2];
appendFileSync(path, nameSection(ranks(functionBodies(readFileSync(path))).map((rank) => `f${1e6 + rank}`)));
