// Mouse, fingers and keys on the picture.

const MOST_MOVE = 100;
const clamp = (number, most) => Math.max(-most, Math.min(most, number));

function drag(kind, across, down) {
  const [x, y] = wish?.[kind] ?? [0, 0];
  const height = canvas.clientHeight || 1;
  changeView({ [kind]: [clamp(x + across / height, MOST_MOVE), clamp(y + down / height, MOST_MOVE)] });
}

function zoom(doublings) {
  changeView({ zoom: clamp((wish?.zoom ?? 0) + doublings, MOST_MOVE) });
}

const pointers = new Map();
canvas.onpointerdown = (event) => {
  canvas.setPointerCapture(event.pointerId);
  pointers.set(event.pointerId, event);
};
canvas.onpointerup = canvas.onpointercancel = (event) => pointers.delete(event.pointerId);
canvas.onpointermove = (event) => {
  const before = pointers.get(event.pointerId);
  if (!before) return;
  pointers.set(event.pointerId, event);
  const [across, down] = [event.clientX - before.clientX, event.clientY - before.clientY];
  if (!across && !down) return;
  const other = [...pointers.values()].find((pointer) => pointer !== event);
  if (other) {
    const apart = (pointer) => Math.hypot(pointer.clientX - other.clientX, pointer.clientY - other.clientY) || 1;
    drag("pan", across / 2, down / 2);
    zoom(Math.log2(apart(event) / apart(before)));
  } else {
    drag(event.shiftKey || event.buttons > 1 ? "pan" : "orbit", across, down);
  }
};
canvas.oncontextmenu = (event) => event.preventDefault();
canvas.addEventListener("wheel", (event) => {
  event.preventDefault();
  // A pinch on a touchpad comes as small steps with Ctrl.
  const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 5 : 1);
  if (pixels) zoom(-clamp(pixels, 250) / 500);
}, { passive: false });
canvas.onkeydown = (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
  const doublings = { "+": 0.2, "=": 0.2, "-": -0.2 }[event.key];
  if (step) drag(event.shiftKey ? "pan" : "orbit", ...step.map((way) => (way * canvas.clientHeight) / 36));
  if (doublings) zoom(doublings);
};
