// Stores the tablebase that the next build of the module will include.
import { readFileSync, writeFileSync } from "node:fs";
import { initSync, solve_trominoes } from "./page/pkg/opponent.js";

initSync({ module: readFileSync(new URL("page/pkg/opponent_bg.wasm", import.meta.url)) });
writeFileSync(new URL("src/trominoes.tablebase", import.meta.url), solve_trominoes());
