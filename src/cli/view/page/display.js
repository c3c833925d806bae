"use strict";
// What the page shows of the server's answers. The scripts of this folder are joined into one, and this is the first.

const $ = (id) => document.getElementById(id);
const canvas = $("picture");
let state = null; // The last answer.
let picture = null; // What was said of the last picture, with its `bytes`.

// Text that stays the same is left alone, so that it can be selected.
function write(id, text) {
  if ($(id).textContent !== text) $(id).textContent = text;
}

function showMessage(id, text) {
  write(id, text ?? "");
  $(id).hidden = !text;
}

function showNotices(noun, texts) {
  write(`${noun}s-count`, `${texts.length} ${noun}${texts.length === 1 ? "" : "s"}`);
  write(`${noun}s-text`, texts.join("\n"));
  $(`${noun}s`).hidden = !texts.length;
}

// The room for the picture, in pixels of the screen.
function room() {
  const { width, height } = $("stage").getBoundingClientRect();
  return [width, height].map((side) => Math.max(1, Math.floor(side * devicePixelRatio + 0.01)));
}

// Whole pixels of the screen keep it sharp.
function place() {
  if (!picture) return;
  const sides = room();
  const scale = Math.min(...sides.map((side, axis) => side / picture.size[axis]));
  const lengths = picture.size.map((side) => Math.round(side * scale));
  const css = (pixels) => `${pixels / devicePixelRatio}px`;
  [canvas.style.width, canvas.style.height] = lengths.map(css);
  [canvas.style.left, canvas.style.top] = lengths.map((length, axis) => css((sides[axis] - length) >> 1));
}

async function showPicture(about, bytes) {
  const bitmap = await createImageBitmap(new Blob([bytes]));
  canvas.width = bitmap.width;
  canvas.height = bitmap.height;
  canvas.getContext("2d").drawImage(bitmap, 0, 0);
  bitmap.close();
  picture = { ...about, bytes };
  place();
  $("progress").style.width = `${(100 * picture.samples) / picture.goal}%`;
  $("enclosed").hidden = !picture.enclosed;
}

function showState(answer) {
  state = answer;
  document.title = `${state.name} · spherule`;
  write("name", state.name);
  write("scene-size", `Scene's ${state.scene_size.join("×")}`);
  showNotices("warning", state.warnings);
  showNotices("note", state.notes);
  showMessage("error", state.error);
  $("frames").hidden = state.frames < 2;
  $("frame").max = state.frames - 1;
  if (wish?.frame === undefined) $("frame").value = state.frame;
  showFooter();
}

// Whether the picture is of the frame that the slider is at.
function isOfFrame() {
  return picture?.frame === ($("frames").hidden ? state?.frame : $("frame").valueAsNumber);
}

function showFooter() {
  const { value, max } = $("frame");
  write("number", `${value} / ${max}`);
  $("number").style.width = `${2 * max.length + 2}ch`;
  if (!picture) return;
  const isLoading = state.loading || !isSettled();
  const samples = picture.samples === picture.goal ? "finished" : `${picture.samples} of ${picture.goal} samples`;
  const other = isLoading ? "loading" : `still frame ${picture.frame}`;
  write("status", state.loading || !isOfFrame() ? other : `${picture.size.join("×")} · ${samples}`);
  const command = isOfFrame() ? picture.command : "";
  if ($("command").value !== command) $("command").value = command;
  $("command").placeholder = `Frame ${value} ${isLoading ? "is loading" : "could not be loaded"}`;
  $("copy").disabled = $("save").disabled = !isOfFrame() && !isLoading;
}

