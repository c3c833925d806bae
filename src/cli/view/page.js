"use strict";
// One request is under way at a time, and moves add up meanwhile. So nothing queues, however slow the link is.

const MOST_SIDE = 4096;
const MOST_MOVE = 100;
// After a move, the next one is awaited this many milliseconds before a larger picture is asked for.
const DRAG_GAP = 80;

const $ = (id) => document.getElementById(id);
const canvas = $("picture");
const clamp = (number, most) => Math.max(-most, Math.min(most, number));
let wish = null; // What the user has done since the last request.
let interrupt = () => {}; // Ends the wait for a better picture.
let size = null; // Of the finished picture.

function ask(change) {
  wish = { ...wish, ...change };
  interrupt();
}

function drag(kind, across, down) {
  const [x, y] = wish?.[kind] ?? [0, 0];
  const height = canvas.clientHeight || 1;
  ask({ [kind]: [clamp(x + across / height, MOST_MOVE), clamp(y + down / height, MOST_MOVE)] });
}

function zoom(doublings) {
  ask({ zoom: clamp((wish?.zoom ?? 0) + doublings, MOST_MOVE) });
}

function askForSize() {
  const sides = [$("stage").clientWidth, $("stage").clientHeight];
  const shrink = Math.min(1, MOST_SIDE / Math.max(...sides));
  const fitted = sides.map((side) => Math.max(1, Math.floor(side * shrink)));
  ask({ size: $("scene-size").selected ? "scene" : { window: fitted } });
  place();
}

function place() {
  if (!size) return;
  const scale = Math.min($("stage").clientWidth / size[0], $("stage").clientHeight / size[1]);
  [canvas.style.width, canvas.style.height] = size.map((side) => `${side * scale}px`);
}

// Text that stays the same is left alone, so that it can be selected.
function write(id, text) {
  if ($(id).textContent !== text) $(id).textContent = text;
}

function showError(text) {
  write("error", text ?? "");
  $("error").hidden = !text;
}

let samples = "";

async function show(status, bytes) {
  const { picture } = status;
  if (picture) {
    const bitmap = await createImageBitmap(new Blob([bytes]));
    [canvas.width, canvas.height] = [bitmap.width, bitmap.height];
    canvas.getContext("2d").drawImage(bitmap, 0, 0);
    bitmap.close();
    size = picture.size;
    place();
    if ($("command").value !== picture.command) $("command").value = picture.command;
    $("copy").dataset.command = picture.command;
    $("progress").style.width = `${(100 * picture.samples) / picture.goal}%`;
    samples = picture.samples === picture.goal ? "finished" : `${picture.samples} of ${picture.goal} samples`;
  }
  document.title = `${status.name} · spherule`;
  write("name", status.name);
  write("status", status.loading ? "loading" : size ? `${size.join("×")} · ${samples}` : "");
  write("scene-size", `Scene's ${status.scene_size.join("×")}`);
  write("warnings", status.warnings.join("\n"));
  $("warned").hidden = !status.warnings.length;
  showError(status.error);
  $("frames").hidden = status.frames < 2;
  $("frame").max = status.frames - 1;
  if (wish?.frame === undefined) $("frame").value = status.frame;
  showFrame();
}

function showFrame() {
  write("number", `${$("frame").value} / ${$("frame").max}`);
}

function pause(milliseconds) {
  return new Promise((resume) => {
    interrupt = resume;
    setTimeout(resume, wish ? 0 : milliseconds);
  });
}

async function converse() {
  for (let after = 0; ; ) {
    const [change, waiting] = [wish, new AbortController()];
    wish = null;
    interrupt = () => change || waiting.abort();
    try {
      const body = JSON.stringify({ after, ...change });
      const response = await fetch(`view${location.search}`, { method: "POST", body, signal: waiting.signal });
      if (!response.ok) throw new Error(await response.text());
      const bytes = new Uint8Array(await response.arrayBuffer());
      const end = bytes.indexOf(10);
      const status = JSON.parse(new TextDecoder().decode(bytes.subarray(0, end)));
      await show(status, bytes.subarray(end + 1));
      after = status.serial;
      if (change && !wish) await pause(DRAG_GAP);
    } catch (error) {
      if (waiting.signal.aborted) continue;
      showError(error instanceof TypeError ? "No answer. Are spherule view and the tunnel running?" : error.message);
      await new Promise((resume) => setTimeout(resume, 1000));
      after = 0;
      askForSize();
    }
  }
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

$("frame").oninput = () => {
  ask({ frame: $("frame").valueAsNumber });
  showFrame();
};
$("reset").onclick = () => ask({ reset: true, orbit: undefined, pan: undefined, zoom: undefined });
$("size").onchange = askForSize;
$("copy").onclick = async () => {
  try {
    // A text field would drop any line break in a quoted word.
    await navigator.clipboard.writeText($("copy").dataset.command ?? "");
    write("copy", "Copied");
  } catch {
    $("command").select();
    write("copy", "Press Ctrl-C");
  }
  setTimeout(() => write("copy", "Copy command"), 2000);
};
new ResizeObserver(askForSize).observe($("stage"));
askForSize();
converse();
