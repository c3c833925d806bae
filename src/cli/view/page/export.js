
// Copying the command and saving the picture. Both wait for what the user last asked for, never taking an older view.

const MESSAGE_TIME = 4000;
let isSaving = false;

async function commandOfView() {
  while (!isSettled()) await nextAnswer();
  if (!isOfFrame()) throw new Error("the frame could not be loaded");
  // A text field would drop any line break in a quoted word.
  return picture.command;
}

$("copy").onclick = async () => {
  try {
    if (isSettled()) {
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

function setSaving(is) {
  isSaving = is;
  $("saving").hidden = !is;
  if (is) $("unsaved").hidden = true;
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
  setSaving(false);
}

function saveIfFinished() {
  const isReady = isSettled() && isOfFrame() && picture.samples > 0;
  $("save-now").disabled = !isReady;
  if (isSaving && isReady && picture.samples === picture.goal) download();
}

function abandonSaving() {
  if (!isSaving) return;
  setSaving(false);
  $("unsaved").hidden = false;
  setTimeout(() => ($("unsaved").hidden = true), MESSAGE_TIME);
}

$("save").onclick = () => {
  write("save-shown", `As shown, ${picture.size.join("×")}`);
  write("save-scene", `At the scene's size, ${state.scene_size.join("×")}`);
  $("save-shown").hidden = $("scene-size").selected;
  $("sizes").showModal();
};
$("save-shown").onclick = () => {
  setSaving(true);
  saveIfFinished();
};
// The page goes to that size, so that the picture, the command and the file agree.
$("save-scene").onclick = () => {
  $("scene-size").selected = true;
  askForSize();
  setSaving(true);
  saveIfFinished();
};
$("save-now").onclick = download;
$("save-cancel").onclick = () => setSaving(false);
