// Tells a student that the site has another version of their notebook, and lets them take it.

import { button } from "./banner.js";
import { BACKUPS } from "./drive.js";
import { assignmentFile, publishedNames, publishedNotebook } from "./files.js";
import { merge } from "./merge.js";
import { words } from "./words.js";

async function take(fresh, context, drive) {
  const unlisted = await (await fetch(new URL("unlisted-releases.json", import.meta.url))).json();
  await context.save();
  const own = context.model.toJSON();
  // A lab has no answers to move.
  await drive.replace(context.path, assignmentFile(own) ? await merge(own, fresh, unlisted) : fresh);
  await context.revert();
}

async function newVersion(context) {
  const own = context.model.toJSON();
  const name = assignmentFile(own) ?? context.path;
  if (context.path.startsWith(`${BACKUPS}/`) || !(await publishedNames()).includes(name)) return null;
  const fresh = await publishedNotebook(name);
  return fresh.metadata.mixbook?.fingerprint === own.metadata.mixbook?.fingerprint ? null : fresh;
}

export async function offerNewVersion(context, drive, banner) {
  // Without the network, the student carries on with what they have.
  const fresh = await newVersion(context).catch(console.warn);
  if (!fresh) return banner.drop("version");
  const accept = button(words.take, async () => {
    banner.drop("version");
    await take(fresh, context, drive);
    banner.say("taken", words.taken);
  });
  banner.say("version", assignmentFile(fresh) ? words.newAssignment : words.newLab, accept);
}
