// The list of events, old beside new, and the selected one with its causes.

const SIDE_NAMES = ["old", "new"];

class EventList {
  /** The rows that pass the filter. @type {number[]} */
  rows = [];
  /** @type {?Picked} */
  pick = null;

  /**
   * @param {Run} run
   * @param {LongList} list
   * @param {(pick: Picked) => void} onPick
   */
  constructor(run, list, onPick) {
    this.run = run;
    this.list = list;
    this.onPick = onPick;
    list.makeItem = (index) => this.rowElement(index);
    const heads = run.sides.map(({ title }, side) => element("span", this.sideClass(side), run.isPair ? `${SIDE_NAMES[side]}: ${title}` : title));
    byId("heads").replaceChildren(element("span", "", "Tick"), ...heads);
  }

  /** @type {(side: number) => string} */
  sideClass = (side) => (this.run.isPair ? SIDE_NAMES[side] : "");

  /** A row's place among those shown, or the place that it would have. @type {(row: number) => number} */
  placeOf = (row) => partitionPoint(this.rows, (other) => other < row);

  /** @param {number[]} rows */
  show(rows) {
    this.rows = rows;
    this.list.resize(rows.length);
    this.select(this.pick);
  }

  /** @param {?Picked} pick */
  select(pick) {
    this.pick = pick;
    const row = pick ? this.run.event(pick).row : 0;
    this.list.reveal(this.placeOf(row));
    this.list.draw();
    this.list.scroller.setAttribute("aria-activedescendant", `row-${row}`);
    byId("detail").replaceChildren(...(pick ? this.detail(pick) : ["Nothing happens in this run."]));
  }

  /**
   * @param {number} index
   * @returns {HTMLElement}
   */
  rowElement(index) {
    const { run, pick } = this;
    const row = this.rows[index];
    const tick = run.rowTick[row];
    const [startsTick, isFirst] = [tick !== run.rowTick[this.rows[index - 1]], row === run.differences[0]];
    const showsTick = startsTick || isFirst || index === Math.round(this.list.scroller.scrollTop / LongList.ITEM_HEIGHT);
    const cells = run.sides.map((_, side) => {
      const cell = element("span", `cell ${this.sideClass(side)}`);
      const event = run.eventAt[side][row];
      if (event < 0) return cell;
      cell.append(...eventText(run.event({ side, event })));
      cell.classList.toggle("picked", pick?.side === side && pick.event === event);
      cell.onclick = () => this.onPick({ side, event });
      return cell;
    });
    const made = element("div", "row", element("span", "when", showsTick ? run.when(tick) : ""), ...cells);
    made.classList.toggle("starts-tick", startsTick);
    made.classList.toggle("differs", run.differs(row));
    made.classList.toggle("first-difference", isFirst);
    const isPicked = pick !== null && run.event(pick).row === row;
    const place = { ariaPosInSet: String(index + 1), ariaSetSize: String(this.rows.length) };
    return Object.assign(made, { id: `row-${row}`, role: "option", ariaSelected: String(isPicked) }, place);
  }

  /**
   * @param {Picked} pick
   * @returns {HTMLElement[]}
   */
  detail(pick) {
    const { shape, subject } = this.run.event(pick);
    const side = this.run.sides[pick.side];
    const facts = [subject.name !== subject.label && subject.name, subject.location, `phase ${shape.phase}`];
    const parts = [
      element("h2", "label", subject.label),
      element("p", "where", facts.filter(Boolean).join(" · ")),
      element("h3", "", this.run.isPair ? `Why, in the ${SIDE_NAMES[pick.side]} run` : "Why"),
      this.chainElement(pick),
    ];
    if (!side.hasCauses) parts.push(element("p", "muted", "A golden keeps events, and not their causes."));
    const trigger = this.run.chain(pick).links.map((link) => this.run.event(link).subject).findLast(({ listing }) => listing);
    if (trigger?.listing) parts.push(element("h3", "", `Definition of ${trigger.label}`), element("pre", "", trigger.listing));
    return parts;
  }

  /**
   * @param {Picked} pick
   * @returns {HTMLElement}
   */
  chainElement(pick) {
    const { links, skipped } = this.run.chain(pick);
    const items = links.flatMap((link, index) => {
      const event = this.run.event(link);
      const isLater = index === 0 || this.run.event(links[index - 1]).tick !== event.tick;
      const when = isLater ? element("span", "when", `tick ${this.run.when(event.tick)}`) : "";
      const button = element("button", "", when, ...eventText(event));
      button.toggleAttribute("disabled", event.row < 0);
      button.onclick = () => {
        this.onPick(link);
        this.list.scroller.focus();
      };
      const steps = [index === 1 && skipped > 0 ? counted(skipped, "more link") : "", event.note];
      return [...steps.filter(Boolean).map((step) => element("li", "step", step)), element("li", "", button)];
    });
    return element("ol", "chain", ...items);
  }
}
