// The page that `--html` writes, as Chromium shows it.

import assert from "node:assert/strict";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { launch, tickproof } from "./browser.js";

let browser;
before(async () => (browser = await launch()));
after(() => browser.close());

/** A Tiberian Sun map of `[label, event, action]` triggers, each on a tag that never wears out. */
function map(triggers) {
  const section = (name, line) => `[${name}]\n${triggers.map((trigger, id) => line(`T${id}`, ...trigger)).join("\n")}\n`;
  return [
    "[Basic]\nPlayer=GDI\nNewINIFormat=4\n[Houses]\n0=GDI\n[VariableNames]\n0=Gate open,0\n",
    section("Triggers", (id, label) => `${id}=GDI,<none>,${label},0,1,1,1,0`),
    section("Events", (id, _, event) => `${id}=1,${event}`),
    section("Actions", (id, _label, _event, action) => `${id}=1,${action},0,0,0,0,A`),
    section("Tags", (id) => `G${id}=2,Tag ${id},${id}`),
  ].join("");
}

const [EVERY_TICK, TIMER_EXPIRED] = ["13,0,0", "14,0,0"];
const every = (seconds) => `13,0,${seconds}`;
const say = (text) => `11,0,${text}`;
const setTimer = (seconds) => `27,0,${seconds}`;

const MISSION = [
  ["Wind up", every(20), setTimer(10)],
  ["Bell", TIMER_EXPIRED, say(1)],
  ["Chatter", every(7), say(2)],
];
const EDITED = MISSION.with(0, ["Wind up", every(20), setTimer(12)]);
const recording = (inputs = "") => `tickproof recording 1\ncontent: ../a.map\nticks: 900\n${inputs}\n`;

function project(t, files) {
  const folder = fs.mkdtempSync(join(tmpdir(), "tickproof-"));
  t.after(() => fs.rmSync(folder, { recursive: true }));
  fs.mkdirSync(join(folder, "recordings"));
  const write = (name, text) => fs.writeFileSync(join(folder, name), text);
  Object.entries(files).forEach(([name, text]) => write(name, text));

  /** Runs a command with `--html`, and opens the page with no network. */
  async function open(args, status, options = {}) {
    const ran = tickproof(folder, ...args, "--html", "page.html");
    assert.equal(ran.status, status, ran.stderr);
    const context = await browser.newContext({ offline: true, viewport: { width: 1280, height: 900 }, ...options });
    const [page, faults] = [await context.newPage(), []];
    const url = pathToFileURL(join(folder, "page.html")).href;
    page.on("pageerror", (error) => faults.push(error.stack));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("request", (request) => request.url() !== url && faults.push(`asked for ${request.url()}`));
    t.after(async () => {
      await context.close();
      assert.deepEqual(faults, []);
    });
    await page.goto(url);
    return page;
  }
  return { folder, write, open };
}

const diffOf = (t, old, edited, ticks, options) =>
  project(t, { "old.map": map(old), "new.map": map(edited) }).open(["diff", "old.map", "new.map", "--ticks", `${ticks}`], 1, options);
const texts = (page, selector) => page.locator(selector).allTextContents();

/** The selected event as `tick side label`. */
const selected = (page) =>
  page.evaluate(() => {
    const cell = document.querySelector(".cell.picked");
    const tick = [...document.querySelectorAll(".chain .when")].at(-1).textContent.split(" ")[1];
    const side = ["old", "new"].filter((name) => cell.classList.contains(name));
    return [tick, ...side, cell.querySelector(".label").textContent].join(" ");
  });

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
  return selected(page);
}

/** Where on the timeline a tick of a lane is, while the whole run is in sight. */
async function spot(page, label, tick, ticks, height = 0.5) {
  const lane = page.locator(".lane", { has: page.getByText(label, { exact: true }) });
  const [box, name] = [await lane.boundingBox(), await lane.locator(".name").boundingBox()];
  return [box.x + name.width + 12 + ((box.width - name.width - 24) * tick) / ticks, box.y + box.height * height];
}

/** The name of the style sheet's colour that the timeline has at a point, if any. */
const paintAt = (page, point) =>
  page.evaluate(([x, y]) => {
    const canvas = document.querySelector("canvas");
    const box = canvas.getBoundingClientRect();
    const [red, green, blue] = canvas.getContext("2d").getImageData(Math.round(x - box.x), y - box.y, 1, 1).data;
    return ["old", "new", "same", "alarm", "fire"].find((name) => {
      canvas.style.color = `var(--${name})`;
      return getComputedStyle(canvas).color === `rgb(${red}, ${green}, ${blue})`;
    });
  }, point);

test("a replay has a lane for each trigger, and a click shows the chain back to the input", async (t) => {
  const files = { "a.map": map(MISSION), "recordings/a.play": recording("30 timer_set(seconds: 2)") };
  const page = await project(t, files).open(["replay", "recordings/a.play"], 0);
  assert.deepEqual(await texts(page, ".lane .name"), ["Inputs", "Bell", "Chatter", "Wind up", "timer", "text"]);
  assert.equal(await paintAt(page, await spot(page, "Wind up", 300, 900)), "fire");
  assert.equal(await paintAt(page, await spot(page, "Wind up", 350, 900)), undefined);

  await page.mouse.click(...(await spot(page, "Bell", 65, 900)));
  assert.equal(await selected(page), "60 Bell");
  assert.deepEqual(await texts(page, ".chain .label"), ["timer_set", "timer", "Bell"]);
  assert.match(await page.textContent("#detail"), /a\.map:\d+.*timer expired/);

  await page.mouse.click(...(await spot(page, "Bell", 440, 900)));
  assert.deepEqual(await texts(page, ".chain .label"), ["Wind up", "timer", "Bell"]);
  await page.locator(".chain button").first().click();
  assert.equal(await selected(page), "300 Wind up");
});

test("a diff opens on the first difference, with old beside new", async (t) => {
  const page = await diffOf(t, MISSION, EDITED, 590);
  assert.equal(await selected(page), "300 new timer");
  const [old, edited] = await texts(page, ".first-difference .cell .values");
  assert.deepEqual([old.split(" ")[1], edited.split(" ")[1]], ["150", "180"]);
  assert.equal(await paintAt(page, await spot(page, "Chatter", 300, 590)), "alarm");
  assert.equal(await paintAt(page, await spot(page, "Chatter", 105, 590)), "same");
  assert.equal(await paintAt(page, await spot(page, "Bell", 450, 590, 0.3)), "old");
  assert.equal(await paintAt(page, await spot(page, "Bell", 480, 590, 0.7)), "new");

  await page.locator("#changes button", { hasText: "30 ticks later" }).first().click();
  assert.equal(await selected(page), "450 old Bell");
  await page.check("#only-differences");
  assert.deepEqual(await texts(page, ".lane .name"), ["Bell", "timer", "text"]);
});

test("everything can be reached by keyboard", async (t) => {
  const page = await diffOf(t, MISSION, EDITED, 590);
  assert.equal(await press(page, "ArrowLeft"), "300 old timer");
  assert.equal(await press(page, "ArrowUp"), "300 old Wind up");
  assert.equal(await press(page, "n", "n"), "450 old Bell");
  assert.equal(await press(page, "n"), "480 new Bell");
  assert.equal(await press(page, "c", "c"), "300 new Wind up");
  assert.equal(await press(page, "Home", "]", "]", "["), "210 new Chatter");
  assert.equal(await press(page, "End", "p"), "480 new Bell");
  assert.equal(await press(page, "f"), "300 new timer");
  assert.equal(await press(page, "/", ..."chat", "Enter", "ArrowDown"), "210 new Chatter");
  assert.deepEqual(await texts(page, ".lane .name"), ["Chatter"]);

  const mark = await spot(page, "Chatter", 105, 590);
  await press(page, "+");
  assert.notEqual(await paintAt(page, mark), "same");
  await press(page, "0");
  assert.equal(await paintAt(page, mark), "same");
});

test("verify shows failures first, and says what is wrong with each recording", async (t) => {
  const { folder, write, open } = project(t, {
    "a.map": map(MISSION),
    "recordings/a-short.play": recording().replace("900", "200"),
    "recordings/b-long.play": recording("expect: Bell fires by 450"),
    "recordings/gone.play": recording(),
  });
  assert.equal(tickproof(folder, "bless").status, 0);
  write("a.map", map(EDITED));
  write("recordings/c-new.play", recording());
  write("recordings/d-wrong.play", recording("5 timer_sett"));
  fs.rmSync(join(folder, "recordings/gone.play"));

  const page = await open(["verify"], 2);
  const names = (await texts(page, "#runs option")).map((text) => text.split("/")[1]);
  assert.deepEqual(names, ["b-long.play (failed)", "c-new.play (failed)", "d-wrong.play (error)", "gone.trace (failed)", "a-short.play (passed)"]);
  assert.equal(await press(page, "ArrowLeft"), "300 old timer");
  assert.match(await page.textContent("#detail"), /golden keeps events/);
  for (const [index, fault] of [/Bell.* fires by 450, but/, /is missing/, /no input `timer_sett`/, /recording is gone/, /^$/].entries()) {
    await page.selectOption("#runs", { index });
    assert.match(await page.textContent("#errors"), fault);
  }
  assert.equal(await selected(page), "105 Chatter");
});

test("a run that stops with an error is shown as far as it got, and so is one with no events", async (t) => {
  const { open } = project(t, { "a.map": map(MISSION), "recordings/a.play": recording('200 load("a")') });
  const page = await open(["replay", "recordings/a.play"], 2);
  assert.match(await page.textContent("#errors"), /tick 200: nothing has been saved/);
  assert.equal(await press(page, "End"), "200 load");
  const empty = await open(["replay", "a.map", "--ticks", "0"], 0);
  assert.match(await empty.textContent("#detail"), /Nothing happens/);
});

test("it follows the system's light or dark, and can be switched", async (t) => {
  for (const colorScheme of ["light", "dark"]) {
    const page = await diffOf(t, MISSION, EDITED, 590, { colorScheme });
    const shade = async () => {
      const style = await page.evaluate(() => [getComputedStyle(document.body).backgroundColor, getComputedStyle(document.body).color]);
      const [paper, ink] = style.map((colour) => Number(colour.match(/\d+/)));
      assert.ok(Math.abs(paper - ink) > 150);
      assert.equal(await paintAt(page, await spot(page, "Bell", 480, 590, 0.7)), "new", "the timeline is redrawn");
      return paper > ink ? "light" : "dark";
    };
    assert.equal(await shade(), colorScheme);
    await page.keyboard.press("t");
    assert.notEqual(await shade(), colorScheme);
  }
});

test("names that look like markup stay text", async (t) => {
  const labels = ["</script>", "<!--<script>", "</SCRIPT ><img src=x onerror=alert(1)>", "<!-- data -->", "$& \u2028 &amp"];
  const triggers = labels.map((label) => [label, every(1), say(1)]);
  const name = "<b>&lt;'\".map";
  const { open } = project(t, { "old.map": map([]), [name]: map(triggers) });
  const page = await open(["diff", "old.map", name, "--ticks", "20"], 1);
  assert.deepEqual(await texts(page, ".lane .name"), [...labels, "text"]);
  assert.equal(await page.textContent("#detail h2"), "</script>");
  assert.equal(await page.textContent("#heads .new"), `new: ${name}`);
  assert.match(await page.textContent("#changes li"), /"<\/script>" now fires/);
  assert.equal(await page.locator("img, b").count(), 0);
});

test("at 100,000 events only what is in sight is made, and the last can be reached", async (t) => {
  const triggers = Array.from({ length: 100 }, (_, index) => [`Busy ${index}`, EVERY_TICK, say(index)]);
  const page = await diffOf(t, triggers, triggers.with(99, ["Busy 99", EVERY_TICK, say(0)]), 500);
  assert.match(await page.textContent("#facts"), /100,000 events/);
  assert.equal(await press(page, "End", "ArrowUp"), "499 new Busy 99");
  assert.ok((await page.locator("*").count()) < 1000);

  const times = await page.evaluate(() => {
    const keys = ["Home", "PageDown", "n", "]", "+", "-", "End", "p"].map((key) => {
      const start = performance.now();
      document.dispatchEvent(new KeyboardEvent("keydown", { key }));
      document.body.getBoundingClientRect();
      return performance.now() - start;
    });
    return [performance.getEntriesByType("navigation")[0].duration, Math.max(...keys)].map(Math.round);
  });
  t.diagnostic(`opened in ${times[0]} ms; the slowest key took ${times[1]} ms`);
});

test("a run too long to show whole is shown around its first difference, with earlier causes", async (t) => {
  const noise = Array.from({ length: 5 }, (_, index) => [`Busy ${index}`, EVERY_TICK, say(index)]);
  const mission = (text) => [...noise, ["Bell", TIMER_EXPIRED, say(text)]];
  const files = { "a.map": map(mission(1)), "b.map": map(mission(2)) };
  files["recordings/a.play"] = recording("0 timer_set(seconds: 2000)").replace("900", "31000");
  const page = await project(t, files).open(["diff", "a.map", "b.map", "recordings"], 1);
  assert.match(await page.textContent("#remarks"), /too long to show whole, so the page has ticks 2\d{4} to 30999 of 31000/);
  assert.equal(await selected(page), "30000 new text");
  assert.deepEqual(await texts(page, ".chain .label"), ["timer_set", "timer", "Bell", "text"]);
});
