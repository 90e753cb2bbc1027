// Puts a run on the page, and answers the keyboard.

/** @typedef {{name: string, status: string, isGood: ?boolean}} Heading */

/** @type {(id: string) => any} */
const dataOf = (id) => JSON.parse(byId(id).textContent ?? "");

/** @type {Heading[]} */
const headings = dataOf("headings");
const laneList = new LongList(byId("lanes"));
const rowList = new LongList(byId("rows"));
/** @type {?Viewer} */
let viewer = null;

/** Keeps the timeline and the list on one event. */
class Viewer {
  /** @param {Run} run */
  constructor(run) {
    this.run = run;
    this.newest = run.sides.length - 1;
    this.timeline = new Timeline(run, laneList, (pick) => this.select(pick));
    this.events = new EventList(run, rowList, (pick) => this.select(pick));
    this.clearFilter();
    this.goTo(run.differences[0] ?? this.events.rows[0], this.newest);
  }

  filter() {
    const { lanes, rows } = this.run.filtered(fieldById("filter").value, fieldById("only-differences").checked);
    this.timeline.show(lanes);
    this.events.show(rows);
  }

  clearFilter() {
    fieldById("filter").value = "";
    fieldById("only-differences").checked = false;
    this.filter();
  }

  /** @param {Picked | undefined} pick */
  select(pick) {
    const row = pick ? this.run.event(pick).row : -1;
    if (!pick || row < 0) return;
    if (this.events.rows[this.events.placeOf(row)] !== row) this.clearFilter();
    this.timeline.select(pick);
    this.events.select(pick);
  }

  /**
   * @param {number | undefined} row
   * @param {number} [side]
   */
  goTo(row, side = this.newest) {
    if (row !== undefined) this.select(this.run.pickAt(row, side));
  }

  /**
   * Goes to a change's own event on its tick, or else to where the runs next differ.
   * @param {Change} change
   */
  goToChange({ tick, subject }) {
    const { differences, rowTick } = this.run;
    const later = differences.slice(partitionPoint(differences, (row) => rowTick[row] < tick));
    const picks = later.filter((row) => rowTick[row] === tick).flatMap((row) => [1, 0].map((side) => this.run.pickAt(row, side)));
    const own = picks.find((pick) => this.run.event(pick).subject.name === subject);
    if (own) this.select(own);
    else this.goTo(later[0] ?? this.events.rows.at(-1));
  }

  /**
   * What each key does, from the selected event.
   * @param {Picked} pick
   * @returns {Record<string, () => void>}
   */
  keys(pick) {
    const { run, timeline, events } = this;
    const { row, lane } = run.event(pick);
    const place = events.placeOf(row);
    const page = Math.max(1, Math.floor(rowList.scroller.clientHeight / LongList.ITEM_HEIGHT) - 1);
    /** @type {(by: number) => () => void} */
    const move = (by) => () => {
      // A selected row that the filter hides already has the place of the row after it.
      const to = place + by - Number(by > 0 && events.rows[place] !== row);
      this.goTo(events.rows[Math.max(0, Math.min(to, events.rows.length - 1))], pick.side);
    };
    const inLane = () => events.rows.filter((other) => run.laneOfShape[run.shapeAt(pick.side, other)] === lane);
    // Rows that differ one after another on one tick are one difference.
    const differences = () => events.rows.filter((other) => run.differs(other) && !(run.rowTick[other - 1] === run.rowTick[other] && run.differs(other - 1)));
    return {
      ArrowDown: move(1),
      ArrowUp: move(-1),
      j: move(1),
      k: move(-1),
      PageDown: move(page),
      PageUp: move(-page),
      Home: move(-Infinity),
      End: move(Infinity),
      ArrowLeft: () => this.goTo(row, 0),
      ArrowRight: () => this.goTo(row),
      n: () => this.goTo(differences().find((other) => other > row)),
      p: () => this.goTo(differences().findLast((other) => other < row)),
      f: () => this.goTo(run.differences[0]),
      "]": () => this.goTo(inLane().find((other) => other > row), pick.side),
      "[": () => this.goTo(inLane().findLast((other) => other < row), pick.side),
      c: () => this.select(run.chain(pick).links.at(-2)),
      "+": () => timeline.zoom(0.5),
      "=": () => timeline.zoom(0.5),
      "-": () => timeline.zoom(2),
      0: () => timeline.look(0, Infinity),
      "/": () => fieldById("filter").select(),
      t: switchTheme,
    };
  }
}

/**
 * @param {Change} change
 * @param {?Run} run
 * @returns {HTMLElement}
 */
function changeElement(change, run) {
  const button = element(
    "button",
    "",
    element("span", "when", `tick ${run?.when(change.tick) ?? change.tick}`),
    element("span", "chip", change.class),
    element("span", "what", change.what),
    element("span", "where", change.location ?? ""),
    ...change.why.map((line) => element("span", "why", line)),
  );
  button.onclick = () => viewer?.goToChange(change);
  return element("li", "", button);
}

/** @param {number} index */
function showRun(index) {
  const { name, status, isGood } = headings[index];
  /** @type {RunData} */
  const { changes, remarks, errors, tracks } = dataOf(`run-${index}`);
  const run = tracks && new Run(tracks);
  document.title = `${name} · tickproof`;
  document.body.classList.toggle("pair", run?.isPair ?? false);
  byId("name").textContent = name;
  Object.assign(byId("status"), { textContent: status, className: `chip ${isGood ? "good" : isGood === false ? "bad" : ""}` });
  byId("changes").replaceChildren(...changes.map((change) => changeElement(change, run)));
  byId("errors").replaceChildren(...errors.map((text) => element("p", "", text)));
  byId("remarks").replaceChildren(...remarks.map((text) => element("p", "", text)));
  const failed = headings.filter((heading) => heading.isGood === false).length;
  const facts = [
    run && `${counted(run.tracks.to - run.tracks.from, "tick")}, ${counted(run.sides[run.sides.length - 1].row.filter((row) => row >= 0).length, "event")}`,
    headings.length > 1 && `${counted(headings.length, "recording")}, ${failed} to look at`,
  ];
  byId("facts").textContent = facts.filter(Boolean).join(" · ");
  byId("run").hidden = !run;
  laneList.resize(0);
  rowList.resize(0);
  viewer = run && new Viewer(run);
}

function switchTheme() {
  const isDark = (document.documentElement.dataset.theme ?? (systemIsDark.matches ? "dark" : "")) === "dark";
  document.documentElement.dataset.theme = isDark ? "light" : "dark";
  viewer?.timeline.draw();
}

/** @param {KeyboardEvent} event */
function press(event) {
  if (event.target === byId("filter") && ["Enter", "ArrowDown"].includes(event.key)) {
    byId("rows").focus();
    viewer?.goTo(viewer.events.rows[0]);
    return event.preventDefault();
  }
  // Some keyboards need AltGr, which reads as Ctrl and Alt, to type a bracket.
  const isChord = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
  if (isChord || event.target === byId("filter") || event.target === runs || !viewer?.events.pick) return;
  const action = viewer.keys(viewer.events.pick)[event.key];
  if (action === undefined) return;
  event.preventDefault();
  action();
}

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
const runs = /** @type {HTMLSelectElement} */ (byId("runs"));
for (const { name, status } of headings) runs.add(new Option(`${name} (${status})`));
(headings.length > 1 ? byId("name") : runs).hidden = true;
runs.onchange = () => showRun(runs.selectedIndex);
systemIsDark.onchange = () => viewer?.timeline.draw();
document.onkeydown = press;
byId("theme").onclick = switchTheme;
byId("filter").oninput = byId("only-differences").onchange = () => viewer?.filter();
byId("first").onclick = () => viewer?.goTo(viewer.run.differences[0]);
byId("zoom-in").onclick = () => viewer?.timeline.zoom(0.5);
byId("zoom-out").onclick = () => viewer?.timeline.zoom(2);
byId("zoom-all").onclick = () => viewer?.timeline.look(0, Infinity);
showRun(0);
