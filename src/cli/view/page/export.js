
// Copying the command and saving the picture. Both wait for what the user last asked for, never taking an older view.

const MESSAGE_TIME = 4000;
let savedSize = null; // "shown" or "scene", while a picture is awaited for saving.

// Whether no other view is to come. If the server is gone, the one on the page can still be taken away.
function isLastView() {
  return isSettled() || (!$("silence").hidden && isOfFrame());
}

async function commandOfView() {
  while (!isLastView()) await nextNews();
  if (!isOfFrame()) throw new Error("the frame could not be loaded");
  // A text field would drop any line break in a quoted word.
  return picture.command;
}

$("copy").onclick = async () => {
  try {
    if (isLastView()) {
      await navigator.clipboard.writeText(await commandOfView());
    } else {
      write("copy", "Waiting…");
      // The clipboard is only open during the click, so it gets a promise.
      const text = commandOfView().then((command) => new Blob([command], { type: "text/plain" }));
      await navigator.clipboard.write([new ClipboardItem({ "text/plain": text })]);
    }
    write("copy", "Copied");
  } catch {
    $("command").select();
    write("copy", isOfFrame() ? "Press Ctrl-C" : "Not copied");
  }
  setTimeout(() => write("copy", "Copy command"), MESSAGE_TIME / 2);
};

function setSaving(size) {
  savedSize = size;
  $("saving").hidden = !size;
  $("unsaved").hidden = true;
  if (size) saveIfFinished();
}

function hasScenesSize() {
  return picture.size.join() === state.scene_size.join();
}

function download() {
  const isPng = picture.bytes[0] === 0x89;
  const frame = state.frames > 1 ? `.frame-${picture.frame}` : "";
  const samples = picture.samples < picture.goal ? `.${picture.samples}-samples` : "";
  const link = document.createElement("a");
  link.download = `${state.name}${frame}.${picture.size.join("x")}${samples}.${isPng ? "png" : "jpg"}`;
  link.href = URL.createObjectURL(new Blob([picture.bytes], { type: isPng ? "image/png" : "image/jpeg" }));
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  setSaving(null);
}

function saveIfFinished() {
  const isThere = isLastView() && isOfFrame() && (savedSize !== "scene" || hasScenesSize());
  const isReady = isThere && picture.samples > 0;
  $("save-now").disabled = !isReady;
  if (savedSize && isReady && picture.samples === picture.goal) download();
}

function abandonSaving() {
  if (!savedSize) return;
  setSaving(null);
  $("unsaved").hidden = false;
  setTimeout(() => ($("unsaved").hidden = true), MESSAGE_TIME);
}

$("save").onclick = () => {
  write("save-shown", `As shown, ${picture.size.join("×")}`);
  write("save-scene", `At the scene's size, ${state.scene_size.join("×")}`);
  $("save-shown").hidden = hasScenesSize();
  $("sizes").showModal();
};
$("save-shown").onclick = () => setSaving("shown");
// The page goes to that size, so that the picture, the command and the file agree.
$("save-scene").onclick = () => {
  $("scene-size").selected = true;
  askForSize();
  setSaving("scene");
};
$("save-now").onclick = download;
$("save-cancel").onclick = () => setSaving(null);
