// Making elements. The content's text only ever becomes text nodes, so it cannot become markup.

/**
 * @param {string} tag
 * @param {string} className
 * @param {...(Node | string)} children
 * @returns {HTMLElement}
 */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/** @type {(id: string) => HTMLElement} */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {(id: string) => HTMLInputElement} */
const fieldById = (id) => /** @type {HTMLInputElement} */ (byId(id));

/** @type {(count: number, noun: string) => string} */
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/**
 * Gives an element the colour of a kind of event.
 * @param {HTMLElement} target
 * @param {string} kind
 * @returns {HTMLElement}
 */
function tinted(target, kind) {
  target.style.setProperty("--tint", `var(--${kind})`);
  return target;
}

/**
 * An event as its kind, name and values.
 * @param {{shape: Shape, subject: Subject}} event
 * @returns {HTMLElement[]}
 */
function eventText({ shape, subject }) {
  return [
    tinted(element("span", "kind", shape.kind), shape.kind),
    element("span", `label ${shape.kind}`, subject.label),
    element("span", "values", shape.values),
  ];
}

/** A list of any length, of which only the items in sight exist. */
class LongList {
  static ITEM_HEIGHT = 22;
  count = 0;
  /** @type {(index: number) => HTMLElement} */
  makeItem = () => element("div", "");
  /** @type {() => void} */
  afterDraw = () => {};

  /** @param {HTMLElement} scroller */
  constructor(scroller) {
    this.scroller = scroller;
    this.sheet = scroller.appendChild(element("div", ""));
    scroller.addEventListener("scroll", () => this.draw());
    new ResizeObserver(() => this.draw()).observe(scroller);
  }

  /** @param {number} count */
  resize(count) {
    this.count = count;
    this.sheet.replaceChildren();
    this.sheet.style.height = `${count * LongList.ITEM_HEIGHT}px`;
  }

  /** @returns {[number, number]} The first item in sight, and the one after the last. */
  inSight() {
    const { scrollTop, clientHeight } = this.scroller;
    const end = Math.ceil((scrollTop + clientHeight) / LongList.ITEM_HEIGHT);
    return [Math.max(0, Math.floor(scrollTop / LongList.ITEM_HEIGHT)), Math.min(end, this.count)];
  }

  draw() {
    const [first, end] = this.inSight();
    const items = Array.from({ length: end - first }, (_, offset) => {
      const item = this.makeItem(first + offset);
      item.style.top = `${(first + offset) * LongList.ITEM_HEIGHT}px`;
      item.style.height = `${LongList.ITEM_HEIGHT}px`;
      return item;
    });
    this.sheet.replaceChildren(...items);
    this.afterDraw();
  }

  /**
   * Scrolls by as little as shows a near item, and puts a far one a third of the way down.
   * @param {number} index
   */
  reveal(index) {
    const { scrollTop, clientHeight } = this.scroller;
    const top = index * LongList.ITEM_HEIGHT;
    const least = Math.min(top, Math.max(scrollTop, top + LongList.ITEM_HEIGHT - clientHeight));
    const isNear = Math.abs(least - scrollTop) <= LongList.ITEM_HEIGHT;
    this.scroller.scrollTop = isNear ? least : top - clientHeight / 3;
  }
}
