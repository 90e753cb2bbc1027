// One run's data, and the indexes that keep the page quick however long the run is.

/**
 * @typedef {object} Side The events of one version, in columns.
 * @property {string} title
 * @property {boolean} hasCauses A golden has none.
 * @property {number[]} tick
 * @property {number[]} shape An index into `shapes`.
 * @property {number[]} row Its row in the list, or -1 for a cause that is not itself shown.
 * @property {number[]} cause How many events back its cause is, or 0.
 * @property {number[]} note An index into `notes`.
 *
 * @typedef {{kind: string, subject: number, phase: string, values: string}} Shape
 * @typedef {{name: string, label: string, location: ?string, listing: ?string}} Subject
 * @typedef {{tick: number, class: string, what: string, why: string[], location: ?string, subject: ?string}} Change
 *
 * @typedef {object} Tracks
 * @property {number} from The first tick that is shown.
 * @property {number} to The tick after the last that is shown.
 * @property {?[number, number]} rate So many ticks in so many milliseconds. Two stored traces have none.
 * @property {Side[]} sides One run, or the old and the new.
 * @property {Shape[]} shapes
 * @property {Subject[]} subjects
 * @property {string[]} notes
 *
 * @typedef {{changes: Change[], remarks: string[], errors: string[], tracks: ?Tracks}} RunData
 * @typedef {{side: number, event: number}} Picked
 *
 * @typedef {object} Lane
 * @property {string} label
 * @property {string} kind
 * @property {number[]} same The rows on which the versions agree.
 * @property {number[][]} only For each side, the rows on which they do not.
 */

const KIND_ORDER = ["input", "fire", "set", "effect", "assume"];

/**
 * The first index whose item is not before what is sought.
 * @param {ArrayLike<number>} items
 * @param {(item: number) => boolean} isBefore
 * @returns {number}
 */
function partitionPoint(items, isBefore) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (isBefore(items[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
}

class Run {
  /** @param {Tracks} tracks */
  constructor(tracks) {
    this.tracks = tracks;
    this.sides = tracks.sides;
    this.isPair = this.sides.length === 2;
    this.rowCount = 1 + Math.max(...this.sides.map((side) => side.row.at(-1) ?? -1));
    this.rowTick = new Float64Array(this.rowCount);
    /** For each side, the event on each row, or -1. */
    this.eventAt = this.sides.map((side) => {
      const events = new Int32Array(this.rowCount).fill(-1);
      side.row.forEach((row, event) => {
        if (row < 0) return;
        events[row] = event;
        this.rowTick[row] = side.tick[event];
      });
      return events;
    });
    /** @type {Map<string, Lane>} */
    const lanes = new Map();
    this.laneOfShape = tracks.shapes.map((shape) => this.laneFor(shape, lanes));
    /** @type {number[]} */
    this.differences = [];
    this.lanes = this.fillLanes([...lanes.values()]);
  }

  /**
   * Inputs share a lane, and a trigger's holds its `queue` and `end` too.
   * @param {Shape} shape
   * @param {Map<string, Lane>} lanes
   * @returns {Lane}
   */
  laneFor(shape, lanes) {
    const kind = KIND_ORDER.includes(shape.kind) ? shape.kind : "fire";
    const key = kind === "input" ? kind : `${kind} ${shape.subject}`;
    const label = kind === "input" ? "Inputs" : this.tracks.subjects[shape.subject].label;
    const lane = lanes.get(key) ?? { label, kind, same: [], only: [[], []] };
    lanes.set(key, lane);
    return lane;
  }

  /**
   * Gives the lanes that have events: by kind, and of each kind those that differ first.
   * @param {Lane[]} lanes
   * @returns {Lane[]}
   */
  fillLanes(lanes) {
    for (let row = 0; row < this.rowCount; row++) {
      if (!this.differs(row)) {
        this.laneOfShape[this.shapeAt(0, row)].same.push(row);
        continue;
      }
      this.differences.push(row);
      for (const side of [0, 1]) this.laneOfShape[this.shapeAt(side, row)]?.only[side].push(row);
    }
    /** @type {(lane: Lane) => number} */
    const group = (lane) => 2 * KIND_ORDER.indexOf(lane.kind) + Number(!laneDiffers(lane));
    /** @type {(lane: Lane) => number} */
    const start = (lane) => Math.min(...(laneDiffers(lane) ? lane.only : [lane.same]).map((rows) => rows[0] ?? Infinity));
    return lanes.filter((lane) => start(lane) < Infinity).sort((a, b) => group(a) - group(b) || start(a) - start(b));
  }

  /** @type {(side: number, row: number) => number} */
  shapeAt = (side, row) => {
    const event = this.eventAt[side][row];
    return event < 0 ? -1 : this.sides[side].shape[event];
  };

  /** @type {(row: number) => boolean} */
  differs = (row) => this.isPair && this.shapeAt(0, row) !== this.shapeAt(1, row);

  /**
   * The event on a row, from the given side if it has one there.
   * @param {number} row
   * @param {number} side
   * @returns {Picked}
   */
  pickAt(row, side) {
    const event = this.eventAt[side][row];
    return event < 0 ? { side: 1 - side, event: this.eventAt[1 - side][row] } : { side, event };
  }

  /**
   * @param {Picked} pick
   * @returns {{tick: number, row: number, note: string, shape: Shape, subject: Subject, lane: Lane}}
   */
  event({ side, event }) {
    const { tick, row, note, shape } = this.sides[side];
    const { shapes, subjects, notes } = this.tracks;
    return {
      tick: tick[event],
      row: row[event],
      note: notes[note[event]],
      shape: shapes[shape[event]],
      subject: subjects[shapes[shape[event]].subject],
      lane: this.laneOfShape[shape[event]],
    };
  }

  /**
   * An event and its causes, the earliest first. Of a very long chain, the latest are given.
   * @param {Picked} pick
   * @returns {{links: Picked[], skipped: number}} `skipped` links are left out after the first.
   */
  chain({ side, event }) {
    const LINKS_MAX = 30;
    const { cause } = this.sides[side];
    const links = [{ side, event }];
    let skipped = 0;
    while (cause[event] > 0) {
      event -= cause[event];
      if (links.length < LINKS_MAX || cause[event] === 0) links.push({ side, event });
      else skipped++;
    }
    return { links: links.reverse(), skipped };
  }

  /**
   * The lanes and rows that pass a filter.
   * @param {string} text
   * @param {boolean} onlyDifferences
   * @returns {{lanes: Lane[], rows: number[]}}
   */
  filtered(text, onlyDifferences) {
    const wanted = text.trim().toLowerCase();
    const passes = this.tracks.shapes.map((shape, index) => {
      const names = [this.tracks.subjects[shape.subject].name, this.tracks.subjects[shape.subject].label, this.laneOfShape[index].label];
      return names.some((name) => name.toLowerCase().includes(wanted));
    });
    const lanes = new Set(this.laneOfShape.filter((_, shape) => passes[shape]));
    const last = this.sides.length - 1;
    const rows = onlyDifferences ? this.differences : Array.from(this.rowTick, (_, row) => row);
    return {
      lanes: this.lanes.filter((lane) => lanes.has(lane) && (!onlyDifferences || laneDiffers(lane))),
      rows: rows.filter((row) => passes[this.shapeAt(0, row)] || passes[this.shapeAt(last, row)]),
    };
  }

  /**
   * A tick with its game time, as `450 (0:30)`.
   * @param {number} tick
   * @returns {string}
   */
  when(tick) {
    if (!this.tracks.rate) return String(tick);
    const [ticks, millis] = this.tracks.rate;
    const seconds = Math.floor((tick * millis) / (ticks * 1000));
    /** @type {(part: number) => string} */
    const padded = (part) => String(Math.floor(part) % 60).padStart(2, "0");
    const head = seconds < 3600 ? Math.floor(seconds / 60) : `${Math.floor(seconds / 3600)}:${padded(seconds / 60)}`;
    return `${tick} (${head}:${padded(seconds)})`;
  }
}

/** @type {(lane: Lane) => boolean} */
const laneDiffers = (lane) => lane.only.some((rows) => rows.length > 0);
