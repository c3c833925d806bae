
// One request is under way at a time, and moves add up meanwhile. So nothing queues, however slow the link is.

const MOST_SIDE = 4096;
// After a rough picture, the next move is awaited this many milliseconds before a larger one is asked for.
const DRAG_GAP = 80;
// The server answers within half of this even if it has no news.
const STALL_TIME = 5000;
const RETRY_TIME = 1000;
const ADDRESS = `view${location.search}`;
const [WINDOW] = crypto.getRandomValues(new Uint32Array(1));

let wish = null; // What the user has done since the last request.
let sent = null; // The wish whose answer is awaited.
let interrupt = () => {}; // Ends the wait for a better picture.
const listeners = []; // Of the next answer or silence.
let stallTimer = null;

function ask(change) {
  wish = { ...wish, ...change };
  interrupt();
}

function changeView(change) {
  abandonSaving();
  ask(change);
}

function askForSize() {
  const sides = room();
  const shrink = Math.min(1, MOST_SIDE / Math.max(...sides));
  const fitted = sides.map((side) => Math.max(1, Math.floor(side * shrink)));
  ask({ size: $("scene-size").selected ? "scene" : { window: fitted } });
  place();
}

// Whether the server has done all that the user asked for.
function isSettled() {
  return Boolean(state) && !wish && !sent && !state.loading;
}

function nextNews() {
  return new Promise((resume) => listeners.push(resume));
}

function announce() {
  saveIfFinished();
  listeners.splice(0).forEach((resume) => resume());
}

function showSilence(text) {
  showMessage("silence", text);
  announce();
}

function pause(milliseconds) {
  return new Promise((resume) => {
    interrupt = resume;
    setTimeout(resume, wish ? 0 : milliseconds);
  });
}

// Starts the wait for a sign of life anew. A stalled request stays open, since it may hold a move.
function watchForStall() {
  clearTimeout(stallTimer);
  const text = "No answer for a while. spherule view is stopped or very busy, or the tunnel hangs. Still waiting.";
  stallTimer = setTimeout(() => $("silence").hidden && showSilence(text), STALL_TIME);
}

// A large picture on a slow link is no stall.
async function read(response) {
  const chunks = [];
  for (const reader = response.body.getReader(); ; ) {
    showMessage("silence", null);
    watchForStall();
    const { done, value } = await reader.read();
    if (done) return new Uint8Array(await new Blob(chunks).arrayBuffer());
    chunks.push(value);
  }
}

async function exchange(request, signal) {
  const response = await fetch(ADDRESS, { method: "POST", body: JSON.stringify(request), signal });
  const bytes = await read(response);
  if (!response.ok) throw new Error(new TextDecoder().decode(bytes));
  const end = bytes.indexOf(10);
  const answer = JSON.parse(new TextDecoder().decode(bytes.subarray(0, end)));
  if (answer.picture) await showPicture(answer.picture, bytes.subarray(end + 1));
  return answer;
}

async function converse() {
  watchForStall();
  for (let after = 0; ; ) {
    const waiting = new AbortController();
    sent = wish;
    wish = null;
    interrupt = () => sent || waiting.abort();
    try {
      const answer = await exchange({ window: WINDOW, after, ...sent }, waiting.signal);
      after = answer.serial;
      sent = null;
      // A server that had forgotten this window has forgotten its size.
      if (answer.picture && answer.fits_window === $("scene-size").selected) askForSize();
      showState(answer);
      announce();
      if (answer.picture?.samples === 0 && !wish) await pause(DRAG_GAP);
    } catch (error) {
      if (waiting.signal.aborted) continue;
      if (error instanceof TypeError) showSilence("No answer. Are spherule view and the tunnel running?");
      else showMessage("error", error.message);
      await new Promise((resume) => setTimeout(resume, RETRY_TIME));
      after = 0;
      askForSize();
    }
  }
}

// Zooming the page or moving it to another screen changes its pixels, but perhaps not its size.
function followPixelRatio() {
  matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", followPixelRatio, { once: true });
  askForSize();
}

$("frame").oninput = () => {
  changeView({ frame: $("frame").valueAsNumber });
  showFooter();
};
$("reset").onclick = () => changeView({ reset: true, orbit: undefined, pan: undefined, zoom: undefined });
$("step-out").onclick = () => {
  changeView({ step_out: true });
  canvas.focus();
};
$("size").onchange = () => {
  abandonSaving();
  askForSize();
};
addEventListener("pagehide", () => navigator.sendBeacon(ADDRESS, JSON.stringify({ window: WINDOW, close: true })));
new ResizeObserver(askForSize).observe($("stage"));
followPixelRatio();
converse();
