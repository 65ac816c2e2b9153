const ROW_HEIGHT = 18;
const AXIS_HEIGHT = 22;
const COLORS = {
  text: '#1c2026', grid: '#b5bcc6', heading: '#dde2e9', match: '#ee82ee', marker: '#d0021b',
};

// Draws a scene, and lets the user zoom and pan it. A scene has:
//   rows     arrays of boxes {start, end, name, heading}, each sorted by start
//   length   where the last box ends
//   markers  {time}, drawn as lines across all rows
//   tick     optional: formats a place on the axis
class Chart {
  constructor(viewport, canvas, extent, onHover) {
    Object.assign(this, {viewport, canvas, extent, onHover});
    this.isMatch = () => false;
    viewport.addEventListener('scroll', () => this.draw());
    window.addEventListener('resize', () => this.draw());
    canvas.addEventListener('mousedown', (event) => this.press(event));
    canvas.addEventListener('mousemove', (event) => this.move(event));
    canvas.addEventListener('mouseleave', () => onHover(null));
    canvas.addEventListener('click', (event) => this.click(event));
    canvas.addEventListener('wheel', (event) => this.wheel(event), {passive: false});
  }

  show(scene) {
    this.scene = scene;
    this.top = scene.tick ? AXIS_HEIGHT : 0;
    this.viewport.scrollTop = 0;
    this.reset();
  }

  reset() {
    this.zoom(0, this.scene.length);
  }

  zoom(from, to) {
    this.span = Math.max(1, Math.min(to - from, this.scene.length));
    this.from = Math.max(0, Math.min(from, this.scene.length - this.span));
    this.draw();
  }

  toPixel(place) {
    return (place - this.from) / this.span * this.width;
  }

  locate(event) {
    const bounds = this.canvas.getBoundingClientRect();
    return {x: event.clientX - bounds.left, y: event.clientY - bounds.top};
  }

  itemAt(event) {
    const {x, y} = this.locate(event);
    if (y < this.top) {
      return this.scene.markers.find((marker) => Math.abs(this.toPixel(marker.time) - x) <= 5);
    }
    const row = this.scene.rows[Math.floor((y - this.top + this.viewport.scrollTop) / ROW_HEIGHT)];
    return row?.find((box) => this.toPixel(box.start) <= x &&
                              x < Math.max(this.toPixel(box.end), this.toPixel(box.start) + 1));
  }

  press(event) {
    this.drag = {x: event.clientX, from: this.from, moved: false};
  }

  move(event) {
    const pixels = this.drag && event.buttons === 1 ? event.clientX - this.drag.x : 0;
    if (Math.abs(pixels) > 3 || (pixels !== 0 && this.drag.moved)) {
      this.drag.moved = true;
      const from = this.drag.from - pixels / this.width * this.span;
      this.zoom(from, from + this.span);
    }
    this.onHover(this.itemAt(event));
  }

  click(event) {
    const box = this.drag?.moved ? null : this.itemAt(event);
    this.drag = null;
    if (box?.end > box?.start) this.zoom(box.start, box.end);
  }

  wheel(event) {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const share = this.locate(event).x / this.width;
    const span = this.span * Math.exp(Math.max(-0.5, Math.min(event.deltaY / 200, 0.5)));
    const from = this.from + share * (this.span - span);
    this.zoom(from, from + span);
  }

  // The canvas is only as tall as the window, since a stack may be thousands of frames deep.
  draw() {
    const {clientWidth: width, clientHeight: height, scrollTop} = this.viewport;
    const {rows} = this.scene;
    this.width = width;
    this.extent.style.height = `${Math.max(0, this.top + rows.length * ROW_HEIGHT - height)}px`;
    Object.assign(this.canvas.style, {width: `${width}px`, height: `${height}px`});
    this.canvas.width = width * devicePixelRatio;
    this.canvas.height = height * devicePixelRatio;
    const pen = this.canvas.getContext('2d');
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = '11px ui-monospace, monospace';
    pen.textBaseline = 'middle';
    this.letterWidth = pen.measureText('m').width;

    const last = Math.min(rows.length, Math.ceil((scrollTop + height) / ROW_HEIGHT));
    for (let i = Math.floor(scrollTop / ROW_HEIGHT); i < last; i++) {
      this.drawRow(pen, rows[i], this.top + i * ROW_HEIGHT - scrollTop);
    }
    if (this.scene.tick) this.drawAxis(pen);
    this.drawMarkers(pen, height);
  }

  drawRow(pen, boxes, y) {
    let painted = -Infinity;
    for (const box of boxes) {
      if (box.end < this.from) continue;
      if (box.start > this.from + this.span) break;
      const left = Math.max(0, this.toPixel(box.start));
      const right = Math.min(this.width, this.toPixel(box.end));
      const matches = !box.heading && this.isMatch(box.name);
      if (right <= 0 && box.start < this.from) continue;
      if (right <= painted && !matches) continue;
      const width = Math.max(1, right - left - 1);
      painted = left + width;
      pen.fillStyle = matches ? COLORS.match : box.heading ? COLORS.heading : colorOf(box.name);
      pen.fillRect(left, y, width, ROW_HEIGHT - 1);
      const room = Math.floor((width - 6) / this.letterWidth);
      if (room < 3) continue;
      pen.fillStyle = COLORS.text;
      pen.fillText(shorten(box, room), left + 3, y + ROW_HEIGHT / 2, width - 6);
    }
  }

  drawAxis(pen) {
    pen.clearRect(0, 0, this.width, AXIS_HEIGHT);
    const smallest = Math.max(1, this.span / this.width * 130);
    const power = 10 ** Math.floor(Math.log10(smallest));
    const step = power * [1, 2, 5, 10].find((factor) => factor * power >= smallest);
    const first = Math.ceil(this.from / step);
    for (let i = 0; i <= this.span / step; i++) {
      const place = (first + i) * step;
      pen.fillStyle = COLORS.grid;
      pen.fillRect(this.toPixel(place), 0, 1, AXIS_HEIGHT);
      pen.fillStyle = COLORS.text;
      pen.fillText(this.scene.tick(place, step), this.toPixel(place) + 4, AXIS_HEIGHT / 3);
    }
  }

  drawMarkers(pen, height) {
    pen.fillStyle = COLORS.marker;
    for (const x of new Set(this.scene.markers.map(({time}) => Math.round(this.toPixel(time))))) {
      pen.fillRect(x - 3, AXIS_HEIGHT - 8, 7, 7);
      pen.fillRect(x, AXIS_HEIGHT - 1, 1, height);
    }
  }
}

// The methods of one class share a hue.
function colorOf(name) {
  const hash = (text) => [...text].reduce((sum, c) => (sum * 31 + c.codePointAt(0)) % 9973, 7);
  colorOf.known ??= new Map();
  if (!colorOf.known.has(name)) {
    const hue = 12 + hash(name.replace(/\.[^.]*$/, '')) % 44;
    colorOf.known.set(name, `hsl(${hue} 90% ${66 + hash(name) % 12}%)`);
  }
  return colorOf.known.get(name);
}

// The package goes first, since the class and the method say more.
function shorten({name, heading}, room) {
  const text = name.length <= room || heading ? name : name.split('.').slice(-2).join('.');
  return text.length <= room ? text : `${text.slice(0, room - 1)}…`;
}
