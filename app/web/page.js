// The JavaScript half of main.cpp: the page's address, its storage and its clock.
addToLibrary({
  // Each file of the settings folder is one item of the browser's storage. Only what this tab has changed is written,
  // so that two tabs do not undo each other's work. Sites in different folders keep apart.
  $keptFiles: '=new Map()',
  $storageKey: (path) => `warploom ${new URL('.', location).pathname} ${path}`,

  js_restore_settings__deps: ['$keptFiles', '$storageKey', '$FS', '$PATH', '$UTF8ToString'],
  js_restore_settings: (folder) => {
    FS.mkdirTree(UTF8ToString(folder));
    try {
      for (const [key, text] of Object.entries(localStorage)) {
        if (!key.startsWith(storageKey(UTF8ToString(folder)))) continue;
        const path = key.slice(storageKey('').length);
        FS.mkdirTree(PATH.dirname(path));
        FS.writeFile(path, text);
        keptFiles.set(path, text);
      }
    } catch {
      // Storage is forbidden, as the first try to keep something will say.
    }
  },

  js_keep_settings__deps: ['$keptFiles', '$storageKey', '$FS', '$UTF8ToString'],
  js_keep_settings: (folder) => {
    const filesIn = (path) => !FS.isDir(FS.stat(path).mode) ? [path]
        : FS.readdir(path).filter((name) => !/^\.+$/.test(name)).flatMap((name) => filesIn(`${path}/${name}`));
    const now = new Map(filesIn(UTF8ToString(folder)).map((path) => [path, FS.readFile(path, {encoding: 'utf8'})]));
    try {
      for (const path of keptFiles.keys()) if (!now.has(path)) localStorage.removeItem(storageKey(path));
      for (const [path, text] of now) if (keptFiles.get(path) !== text) localStorage.setItem(storageKey(path), text);
    } catch {
      return false;
    }
    keptFiles = now;
    return true;
  },

  // The part of the address after its #, once each time that the user changes it.
  $knownLink: null,
  js_take_link__deps: ['$knownLink', '$stringToNewUTF8'],
  js_take_link: () => {
    const link = knownLink === location.hash ? null : Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
    knownLink = location.hash;
    return stringToNewUTF8(JSON.stringify(link));
  },

  js_show_link__deps: ['$knownLink', '$UTF8ToString'],
  js_show_link: (json) => {
    const {lesson, exercise, step, ...rest} = JSON.parse(UTF8ToString(json));
    const parts = Object.entries({lesson, exercise, step, ...rest}).filter(([, value]) => value);
    const hash = parts.length > 0 ? `#${new URLSearchParams(parts)}` : '';
    if (hash !== location.hash) history.replaceState(null, '', location.pathname + location.search + hash);
    knownLink = location.hash;
  },

  js_run__deps: ['$getWasmTableEntry', '$UTF8ToString'],
  js_run: (tick, describe) => {
    globalThis.describeWarploom = () => JSON.parse(UTF8ToString(getWasmTableEntry(describe)()));
    requestAnimationFrame(function frame() {
      getWasmTableEntry(tick)();
      requestAnimationFrame(frame);
    });
  },

  js_has_drawn: () => Module['onDrawn'](),
});
