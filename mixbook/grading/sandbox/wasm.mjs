// Runs inside/emscripten.py in Pyodide. Usage: deno run wasm.mjs FOLDER DISK_BYTES [snapshot]
// With "snapshot" it prints the interpreter's memory, with NumPy imported, and runs nothing else.
import { pathToFileURL } from "node:url";

const [folder, diskBytes, makesSnapshot] = Deno.args;
const { stdin, stdout, exit } = Deno;
const read = (name) => Deno.readFileSync(`${folder}/${name}`);
const load = (name) => import(pathToFileURL(`${folder}/${name}`).href);
const snapshot = makesSnapshot ? undefined : read("snapshot.bin");
const [ENOSPC, FILE_BYTES] = [51, 4096]; // Emscripten's number, and the charge for an empty file

function print(bytes) {
  for (let done = 0; done < bytes.length; ) done += stdout.writeSync(bytes.subarray(done));
  return bytes.length;
}

// A snapshot holds memory alone, so NumPy's compiled modules must land where they were when it
// was made. They do if they are loaded in one order, before Python has allocated anything.
function install(Module) {
  const contents = read("packages.bin");
  const files = JSON.parse(new TextDecoder().decode(read("packages.json")));
  let start = 0;
  for (const [path, size] of files) {
    Module.FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    Module.FS.writeFile(path, contents.subarray(start, (start += size)), { canOwn: true });
  }
  for (const [path] of files.filter(([path]) => path.endsWith(".so"))) {
    Module.loadDynamicLibrary(path, { global: false, nodelete: true }, {});
  }
  if (snapshot) Module.growMemory(snapshot.length);
}

// The files are in memory. Only /tmp can be written, and it holds `diskBytes`.
function limitDisk(FS) {
  const { MEMFS } = FS.filesystems;
  const tmp = FS.lookupPath("/tmp").node;
  const children = (node) => (FS.isDir(node.mode) ? Object.values(node.contents ?? {}) : []);
  const size = (node) =>
    children(node).reduce((sum, child) => sum + size(child), node.usedBytes || FILE_BYTES);
  const protect = (node) => {
    if (node === tmp || FS.isChrdev(node.mode)) return;
    node.mode &= ~0o222;
    children(node).forEach(protect);
  };
  protect(FS.root);
  const requireRoom = (node, bytes) => {
    const isFull = FS.isFile(node.mode) && size(tmp) + bytes - node.usedBytes > diskBytes;
    if (isFull) throw new FS.ErrnoError(ENOSPC);
  };
  const { write } = FS;
  FS.write = (stream, heap, at, length, position, ...rest) => {
    requireRoom(stream.node, (position ?? stream.position) + length);
    return write(stream, heap, at, length, position, ...rest);
  };
  const { resizeFileStorage } = MEMFS;
  MEMFS.resizeFileStorage = (node, bytes) => {
    if (bytes > node.usedBytes) requireRoom(node, bytes);
    resizeFileStorage(node, bytes);
  };
}

const { loadPyodide } = await load("pyodide.mjs");
const { default: createModule } = await load("pyodide.asm.mjs");
const pyodide = await loadPyodide({
  indexURL: folder,
  jsglobals: Object.create(null),
  env: { PYTHONHASHSEED: "0", PYTHONDONTWRITEBYTECODE: "1", LC_ALL: "C.UTF-8" },
  _sysExecutable: "/python",
  _makeSnapshot: Boolean(makesSnapshot),
  _loadSnapshot: snapshot,
  createPyodideModule: (settings) =>
    createModule(Object.assign(settings, { onRuntimeInitialized() { install(this); } })),
});

if (makesSnapshot) {
  pyodide.runPython("from inside import emscripten; emscripten.prepare()");
  print(pyodide.makeMemorySnapshot());
  exit(0);
}

const { FS } = pyodide;
FS.registerDevice(FS.makedev(99, 0), {
  read: (_, heap, at, length) => stdin.readSync(new Uint8Array(heap.buffer, at, length)) ?? exit(0),
  write: (_, heap, at, length) => print(new Uint8Array(heap.buffer, at, length)),
});
FS.mkdev("/dev/grader", FS.makedev(99, 0));
limitDisk(FS);
pyodide.setStdin({ stdin: () => null });
pyodide.setStdout({ write: (bytes) => bytes.length });
pyodide.setStderr({ write: (bytes) => bytes.length });

// Python can reach JavaScript, so Deno's permissions are the boundary: from here on there are
// none. Storage and workers need no permission, so they go, with every other way into Deno.
Deno.permissions.revokeSync({ name: "read" });
const REMOVED = "Deno process caches localStorage sessionStorage Worker BroadcastChannel navigator";
for (const name of REMOVED.split(" ")) delete globalThis[name];

// This never returns to the event loop, so nothing that a student schedules there ever runs.
try {
  pyodide.runPython("emscripten.serve()");
} catch {
  // Pyodide has met something that it cannot do.
  print(new TextEncoder().encode('{"unsupported": true}\n'));
} finally {
  exit(1);
}
