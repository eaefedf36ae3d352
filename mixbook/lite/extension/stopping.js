// Pyodide can be interrupted only on a host that sets special headers, so Stop offers a restart.

import { Dialog, showDialog } from "./jupyter.js";
import { words } from "./words.js";

export function offerRestartOnStop(commands, session) {
  commands.commandExecuted.connect(async (_, { id }) => {
    if (id !== "notebook:interrupt-kernel" || session.session?.kernel?.status !== "busy") return;
    const { button } = await showDialog({
      title: words.stopTitle,
      body: words.stopBody,
      buttons: [
        Dialog.cancelButton({ label: words.keepRunning }),
        Dialog.warnButton({ label: words.restart }),
      ],
    });
    if (button.accept) await session.restartKernel();
  });
}
