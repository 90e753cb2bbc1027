// The lanes. Drawing costs a search for each mark in sight, and never a pass over the events.

const AXIS_HEIGHT = 26;
const PLOT_MARGIN = 12;
const MARK_WIDTH = 3;
const SPAN_TICKS_MIN = 8;

class Timeline {
  /** @type {Lane[]} */
  lanes = [];
  /** @type {?Picked} */
  pick = null;
  /** The ticks in sight. */
  from = 0;
  span = 1;

  /**
   * @param {Run} run
   * @param {LongList} list
   * @param {(pick: Picked) => void} onPick
   */
  constructor(run, list, onPick) {
    this.run = run;
    this.list = list;
    this.onPick = onPick;
    this.canvas = /** @type {HTMLCanvasElement} */ (byId("marks"));
    this.pen = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
    list.makeItem = (index) => this.laneElement(this.lanes[index]);
    list.afterDraw = () => this.draw();
    this.from = run.tracks.from;
    // A run that falls quiet early opens on the part in which something happens.
    const [whole, busy] = [run.tracks.to - this.from, (run.rowTick.at(-1) ?? Infinity) - this.from];
    this.span = Math.max(1, busy < whole / 2 ? Math.min(whole, busy * 1.1 + SPAN_TICKS_MIN) : whole);
    this.listen(list.scroller);
  }

  /** @param {HTMLElement} scroller */
  listen(scroller) {
    /** @type {?{x: number, from: number, moved: boolean}} */
    let drag = null;
    scroller.onpointerdown = (event) => {
      if (event.button !== 0 || this.pointerX(event) > scroller.clientWidth) return;
      drag = { x: event.clientX, from: this.from, moved: false };
      scroller.setPointerCapture(event.pointerId);
    };
    scroller.onpointermove = (event) => {
      if (!drag || !(drag.moved ||= Math.abs(event.clientX - drag.x) > 4)) return;
      this.look(drag.from - (event.clientX - drag.x) / this.scale(), this.span);
    };
    scroller.onpointerup = (event) => {
      if (drag && !drag.moved) this.click(event);
      drag = null;
    };
    scroller.onpointercancel = () => (drag = null);
    scroller.onwheel = (event) => {
      if (event.ctrlKey || event.metaKey) this.zoom(Math.exp(event.deltaY / 200), this.tickAt(this.pointerX(event)));
      else if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) this.look(this.from + event.deltaX / this.scale(), this.span);
      else return;
      event.preventDefault();
    };
  }

  /** @type {(event: MouseEvent) => number} */
  pointerX = (event) => event.clientX - this.canvas.getBoundingClientRect().left;
  /** Where the lanes' names end, as the style sheet has it. @type {() => number} */
  left = () => Math.min(200, this.list.scroller.clientWidth * 0.35);
  /** Pixels to a tick. @type {() => number} */
  scale = () => Math.max(1, this.list.scroller.clientWidth - this.left() - 2 * PLOT_MARGIN) / this.span;
  /** @type {(x: number) => number} */
  tickAt = (x) => this.from + (x - this.left() - PLOT_MARGIN) / this.scale();

  /**
   * Picks the nearest event of the lane under the pointer, or its first for a click on its name.
   * @param {PointerEvent} event
   */
  click(event) {
    const place = (event.clientY - this.list.sheet.getBoundingClientRect().top) / LongList.ITEM_HEIGHT;
    const lane = this.lanes[Math.floor(place)];
    if (!lane) return;
    const tick = this.pointerX(event) < this.left() ? -1 : this.tickAt(this.pointerX(event));
    const last = this.run.sides.length - 1;
    const side = place % 1 < 0.5 ? 0 : last;
    const { rowTick } = this.run;
    /** @type {(rows: number[], side: number) => {row: number, side: number}[]} */
    const around = (rows, side) => {
      const after = partitionPoint(rows, (row) => rowTick[row] < tick);
      return rows.slice(Math.max(0, after - 1), after + 1).map((row) => ({ row, side }));
    };
    // Of marks that are equally near, the one in the clicked half wins.
    const near = [...around(lane.only[side], side), ...around(lane.only[1 - side], 1 - side), ...around(lane.same, last)];
    near.sort((a, b) => Math.abs(rowTick[a.row] - tick) - Math.abs(rowTick[b.row] - tick));
    this.onPick(this.run.pickAt(near[0].row, near[0].side));
  }

  /**
   * @param {number} factor Below 1 zooms in.
   * @param {number} [around] The tick that stays where it is.
   */
  zoom(factor, around = this.pick ? this.run.event(this.pick).tick : this.from + this.span / 2) {
    const span = Math.max(this.span * factor, SPAN_TICKS_MIN);
    this.look(around - ((around - this.from) * span) / this.span, span);
  }

  /** @type {(from: number, span: number) => void} */
  look = (from, span) => {
    const whole = this.run.tracks;
    this.span = Math.max(1, Math.min(span, whole.to - whole.from));
    this.from = Math.max(whole.from, Math.min(from, whole.to - this.span));
    this.draw();
  };

  /** @param {Lane[]} lanes */
  show(lanes) {
    this.lanes = lanes;
    this.list.resize(lanes.length);
    this.list.draw();
  }

  /** @param {Picked} pick */
  select(pick) {
    this.pick = pick;
    const { tick, lane } = this.run.event(pick);
    if (this.lanes.includes(lane)) this.list.reveal(this.lanes.indexOf(lane));
    if (tick < this.from || tick > this.from + this.span) this.look(tick - this.span / 2, this.span);
    this.list.draw();
  }

  /**
   * @param {Lane} lane
   * @returns {HTMLElement}
   */
  laneElement(lane) {
    const name = tinted(element("span", "name", lane.label), lane.kind);
    name.title = lane.label;
    const made = element("div", "lane", name);
    made.classList.toggle("differs", laneDiffers(lane));
    made.classList.toggle("picked", this.pick !== null && this.run.event(this.pick).lane === lane);
    return made;
  }

  /**
   * A colour of the style sheet, as it is in the present theme.
   * @param {string} name
   * @returns {string}
   */
  colour(name) {
    this.canvas.style.color = `var(--${name})`;
    return getComputedStyle(this.canvas).color;
  }

  draw() {
    const { canvas, pen } = this;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight];
    [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = `11px ${getComputedStyle(canvas).fontFamily}`;
    const [left, scale, scrollTop] = [this.left(), this.scale(), this.list.scroller.scrollTop];
    /** @type {(tick: number) => number} */
    const xOf = (tick) => Math.round(left + PLOT_MARGIN + (tick - this.from) * scale);
    /** @type {(index: number) => number} */
    const yOf = (index) => AXIS_HEIGHT + index * LongList.ITEM_HEIGHT - scrollTop;
    /** @type {(top: number) => void} */
    const clipBelow = (top) => {
      pen.beginPath();
      pen.rect(left, top, this.list.scroller.clientWidth - left, height);
      pen.clip();
    };
    clipBelow(0);
    this.drawAxis(xOf, scale, height);
    this.drawFirstDifference(xOf, height);
    clipBelow(AXIS_HEIGHT);
    this.drawMarks(xOf, yOf, scale);
    this.drawChain(xOf, yOf);
  }

  /**
   * @param {(tick: number) => number} xOf
   * @param {number} scale
   * @param {number} height
   */
  drawAxis(xOf, scale, height) {
    const least = 110 / scale;
    const power = 10 ** Math.floor(Math.log10(least));
    const step = Math.max(1, power * ([1, 2, 5].find((digit) => digit * power >= least) ?? 10));
    const [line, muted] = [this.colour("line"), this.colour("muted")];
    for (let tick = Math.ceil(this.from / step) * step; tick <= this.from + this.span; tick += step) {
      this.pen.fillStyle = line;
      this.pen.fillRect(xOf(tick), 8, 1, height);
      this.pen.fillStyle = muted;
      const text = this.run.when(tick);
      const fits = xOf(tick) + 5 + this.pen.measureText(text).width < this.list.scroller.clientWidth;
      if (fits) this.pen.fillText(text, xOf(tick) + 5, 18);
    }
  }

  /**
   * @param {(tick: number) => number} xOf
   * @param {number} height
   */
  drawFirstDifference(xOf, height) {
    const tick = this.run.rowTick[this.run.differences[0]];
    if (!(tick >= this.from && tick <= this.from + this.span)) return;
    const { pen } = this;
    const text = `first difference: tick ${tick}`;
    const width = pen.measureText(text).width + 14;
    const x = Math.min(xOf(tick), this.list.scroller.clientWidth - width);
    pen.fillStyle = this.colour("card");
    pen.fillRect(x - 4, 0, width + 8, AXIS_HEIGHT);
    pen.fillStyle = this.colour("alarm");
    pen.fillRect(xOf(tick), 5, 1, height);
    pen.fillRect(x, 5, width, 18);
    pen.fillStyle = this.colour("card");
    pen.fillText(text, x + 7, 18);
  }

  /**
   * In a comparison, what only the old run has is in a lane's upper half, and the new in its lower.
   * @param {(tick: number) => number} xOf
   * @param {(index: number) => number} yOf
   * @param {number} scale
   */
  drawMarks(xOf, yOf, scale) {
    const { rowTick, isPair } = this.run;
    const colours = new Map([...KIND_ORDER, "same", "old", "new"].map((name) => [name, this.colour(name)]));
    /** @type {(rows: number[], colour: string, top: number, height: number, width: number) => void} */
    const marks = (rows, colour, top, height, width) => {
      this.pen.fillStyle = colours.get(colour) ?? "";
      for (let next = this.from; ; ) {
        const tick = rowTick[rows[partitionPoint(rows, (row) => rowTick[row] < next)]];
        if (!(tick <= this.from + this.span)) return;
        this.pen.fillRect(xOf(tick) - (width >> 1), top, width, height);
        next = tick + Math.max(1, (MARK_WIDTH - 1) / scale);
      }
    };
    const [first, end] = this.list.inSight();
    for (let index = first; index < end; index++) {
      const [lane, top] = [this.lanes[index], yOf(index)];
      marks(lane.same, isPair ? "same" : lane.kind, top + 5, 13, MARK_WIDTH);
      marks(lane.only[0], "old", top + 3, 8, 7);
      marks(lane.only[1], "new", top + 12, 8, 7);
    }
  }

  /**
   * Joins the selected event to its causes.
   * @param {(tick: number) => number} xOf
   * @param {(index: number) => number} yOf
   */
  drawChain(xOf, yOf) {
    if (!this.pick) return;
    const { pen } = this;
    const events = this.run.chain(this.pick).links.map((link) => this.run.event(link));
    const points = events
      .filter(({ lane }) => this.lanes.includes(lane))
      .map(({ tick, lane }) => ({ x: xOf(tick) + 0.5, y: yOf(this.lanes.indexOf(lane) + 0.5) + 0.5 }));
    pen.strokeStyle = this.colour("pick");
    pen.lineWidth = 1.5;
    points.forEach(({ x, y }, index) => {
      const before = points[index - 1];
      const radius = index === points.length - 1 ? 10 : 6;
      pen.beginPath();
      pen.arc(x, y, radius, 0, 2 * Math.PI);
      if (before) {
        const bend = x - before.x < 20 ? x + 24 : (x + before.x) / 2;
        pen.moveTo(before.x + 6, before.y);
        pen.bezierCurveTo(bend, before.y, bend, y, x + Math.sign(bend - x) * radius, y);
      }
      pen.stroke();
    });
  }
}
