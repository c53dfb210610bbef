// Runs the page's module in Node.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { Opponent, Packer, bite, initSync, losses, solve_trominoes } from "./page/pkg/opponent.js";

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

const replies = (level) => new Set([...Array(20).keys()].map((seed) => opponent.reply_at("8x10", level, seed)));
assert.deepEqual(replies("perfect"), new Set(["4,9", "5,6"]));
assert.ok(replies("easy").size > 10);
assert.throws(() => opponent.reply_at("3x5", "best", 0), /no level/);

const stored = readFileSync(new URL("src/trominoes.tablebase", import.meta.url));
assert.ok(stored.equals(solve_trominoes()), "run solve.js, and build again");

// The second player wins 5x5, so at the top level it makes the last move of every game.
const packer = new Packer();
for (let seed = 0; seed < 20; seed++) {
  let [board, moves] = [0, 0];
  while ((board = packer.reply(board, moves % 2 ? "perfect" : "hard", seed)) !== undefined) moves++;
  assert.ok(moves > 0 && moves % 2 === 0);
}
assert.deepEqual([packer.is_move(0, 0b100011), packer.is_move(0, 0b111)], [true, false]);
