// Starts the system's Chromium, and runs the command under test.

import { execFileSync, spawnSync } from "node:child_process";
import { chromium } from "playwright-core";

export function launch() {
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

export function tickproof(folder, ...args) {
  const { status, stderr, error } = spawnSync(process.env.TICKPROOF, args, { cwd: folder, encoding: "utf8" });
  if (error) throw error;
  return { status, stderr };
}
