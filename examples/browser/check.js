// Runs the page's module in Node.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { Opponent, bite, initSync, losses } from "./page/pkg/opponent.js";

initSync({ module: readFileSync(new URL("page/pkg/opponent_bg.wasm", import.meta.url)) });

const opponent = new Opponent(60_000);
assert.equal(opponent.reply("8x10"), "4,9");
assert.equal(opponent.reply("3x5"), "3,4");
assert.equal(opponent.reply("1x1"), undefined);
assert.equal(opponent.value("12x12"), 41n);
assert.equal(opponent.remoteness("2x2"), 3n);
assert.deepEqual([...bite("3x8", "2,6")], [8, 5, 5]);
assert.throws(() => opponent.reply("3,5,7"), /rows grow/);
assert.throws(() => opponent.reply("20x21"), /memory limit/);
assert.equal(losses(4, 500), 4316097n); // OEIS A395126

const hasty = new Opponent(200);
assert.throws(() => hasty.value("15x15"), /time limit/);
assert.equal(hasty.reply("3x5"), "3,4");
