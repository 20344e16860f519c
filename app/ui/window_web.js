// The JavaScript half of this folder's _web files. The page has a <canvas> to draw on, and an unseen <textarea> that
// holds the focus, since only such a thing is told of the clipboard and of an input method.
addToLibrary({
  $surface: {events: [], lastFrame: 0, opened: 0},

  // A key's name in ImGui. Letters go by the layout, and digits by their place.
  $keyName: (it) => ({
    ArrowLeft: 'LeftArrow', ArrowRight: 'RightArrow', ArrowUp: 'UpArrow', ArrowDown: 'DownArrow',
    ' ': 'Space', '.': 'Period', '-': 'Minus', '=': 'Equal', '+': 'Equal',
  })[it.key] ?? (/^[a-z]$/i.test(it.key) ? it.key.toUpperCase() : it.code.match(/^(?:Key|Digit)(.)$/)?.[1] ?? it.key),

  // A Mac's Command key serves as Ctrl.
  $modifiersOf: (it) => ({ctrl: it.ctrlKey || it.metaKey, shift: it.shiftKey, alt: it.altKey}),

  $listenToPointer__deps: ['$surface', '$modifiersOf'],
  $listenToPointer: () => {
    const {canvas, typing, events} = surface;
    const placeOf = (it) => ({x: it.offsetX, y: it.offsetY, ...modifiersOf(it)});
    const press = (it, down) => events.push({...placeOf(it), button: [0, 2, 1, 3, 4][it.button] ?? 0, down});
    canvas.onpointermove = (it) => void events.push(placeOf(it));
    canvas.onpointerleave = () => void events.push({x: -1e9, y: -1e9});
    canvas.onpointerup = canvas.onpointercancel = (it) => void press(it, false);
    canvas.onpointerdown = (it) => {
      canvas.setPointerCapture(it.pointerId);
      typing.focus();
      press(it, true);
    };
    canvas.onmousedown = canvas.oncontextmenu = (it) => it.preventDefault();
    canvas.onwheel = (it) => {
      const notch = [100, 3, 1][it.deltaMode];  // in pixels, lines or pages
      events.push({...placeOf(it), notches: [-it.deltaX / notch, -it.deltaY / notch]});
      it.preventDefault();
    };
  },

  $listenToKeys__deps: ['$surface', '$keyName', '$modifiersOf'],
  $listenToKeys: () => {
    const {typing, events} = surface;
    typing.onkeydown = (it) => {
      if (it.isComposing || it.key === 'Process') return;
      const key = keyName(it);
      const isShortcut = (it.ctrlKey && !it.altKey) || it.metaKey;
      const isTheBrowsers = isShortcut ? /^([^ACOSXYZ]|F\d+|Tab|Page.*)$/.test(key) : /^F1[12]$/.test(key);
      if (isTheBrowsers) return;
      it.preventDefault();
      events.push({...modifiersOf(it), key, down: true});
      if (it.metaKey) events.push({key, down: false});  // a Mac will not say so
      if (!isShortcut && [...it.key].length === 1) events.push({typed: it.key});
    };
    typing.onkeyup = (it) => void events.push({...modifiersOf(it), key: keyName(it), down: false});
    typing.oninput = (it) => {
      if (it.isComposing) return;
      events.push({typed: typing.value});
      typing.value = '';
    };
    typing.addEventListener('compositionend', typing.oninput);
    typing.onpaste = (it) => {
      const pasted = it.clipboardData.getData('text/plain').replaceAll('\r\n', '\n').toWellFormed();
      events.push({pasted, ctrl: true, shift: false, alt: false, key: 'V', down: true}, {key: 'V', down: false});
      it.preventDefault();
    };
    typing.onfocus = typing.onblur = (it) => void events.push({focused: it.type === 'focus'});
    typing.focus();
  },

  // Files that come together go in one folder, so that a scenario finds its source.
  $openFiles__deps: ['$surface', '$FS'],
  $openFiles: async (files) => {
    const folder = `/opened/${++surface.opened}`;
    FS.mkdirTree(folder);
    for (const file of files) FS.writeFile(`${folder}/${file.name}`, new Uint8Array(await file.arrayBuffer()));
    const kinds = [/\.playlist$/i, /\.toml$/i, /\.wlt$/i, /\.(cu|ptx)$/i, /./];
    const [chosen] = kinds.flatMap((kind) => files.filter((file) => kind.test(file.name)));
    if (chosen) surface.events.push({dropped: `${folder}/${chosen.name}`});
  },

  js_open_canvas__deps: ['$surface', '$GL', '$listenToPointer', '$listenToKeys', '$openFiles'],
  js_open_canvas: () => {
    surface.canvas = document.querySelector('canvas');
    surface.typing = document.querySelector('textarea');
    const wishes = {majorVersion: 2, alpha: false, depth: false, antialias: false};
    GL.makeContextCurrent(GL.createContext(surface.canvas, wishes));
    listenToPointer();
    listenToKeys();
    document.ondragover = (it) => it.preventDefault();
    document.ondrop = (it) => {
      it.preventDefault();
      openFiles([...it.dataTransfer.files]);
    };
  },

  $wantedPixels: (canvas) =>
    [canvas.clientWidth, canvas.clientHeight].map((length) => Math.max(Math.floor(length * devicePixelRatio), 1)),

  js_has_events__deps: ['$surface', '$wantedPixels'],
  js_has_events: () => {
    const {canvas, events} = surface;
    return events.length > 0 || `${wantedPixels(canvas)}` !== `${[canvas.width, canvas.height]}`;
  },

  js_take_events__deps: ['$surface', '$wantedPixels', '$stringToNewUTF8'],
  js_take_events: () => {
    const {canvas, events} = surface;
    const [width, height] = wantedPixels(canvas);
    if (width !== canvas.width || height !== canvas.height) Object.assign(canvas, {width, height});
    const seconds = Math.max(performance.now() - surface.lastFrame, 1) / 1000;
    surface.lastFrame = performance.now();
    // ImGui multiplies these out again and rounds down.
    const density = devicePixelRatio;
    const size = {width: (width + 0.01) / density, height: (height + 0.01) / density};
    return stringToNewUTF8(JSON.stringify({...size, density, seconds, events: events.splice(0)}));
  },

  js_set_title__deps: ['$UTF8ToString'],
  js_set_title: (title) => void (document.title = UTF8ToString(title)),

  js_set_cursor__deps: ['$surface', '$UTF8ToString'],
  js_set_cursor: (name) => void (surface.canvas.style.cursor = UTF8ToString(name)),

  // navigator.clipboard is only for pages that came by HTTPS, which a lab's server may lack.
  js_copy__deps: ['$surface', '$UTF8ToString'],
  js_copy: (text) => {
    surface.typing.value = UTF8ToString(text);
    surface.typing.select();
    document.execCommand('copy');
    surface.typing.value = '';
  },

  // An input method shows its choices at the caret, and keeps off our single-key commands.
  js_place_typing__deps: ['$surface'],
  js_place_typing: (isTyping, x, y) => {
    surface.typing.readOnly = !isTyping;
    surface.typing.style.translate = `${x}px ${y}px`;
  },

  js_choose_files__deps: ['$openFiles'],
  js_choose_files: () => {
    const chooser = Object.assign(document.createElement('input'), {type: 'file', multiple: true});
    chooser.onchange = () => openFiles([...chooser.files]);
    chooser.click();
  },

  // Fills a square of `side` by `side` bytes with how far each pixel is covered, and returns the character's advance.
  js_draw_character__deps: ['$surface'],
  js_draw_character: (code, size, baseline, side, coverage) => {
    const pen = surface.pen ??= document.createElement('canvas').getContext('2d', {willReadFrequently: true});
    Object.assign(pen.canvas, {lang: 'zh-Hans', width: side, height: side});
    pen.font = `${size}px "PingFang SC", "Microsoft YaHei", "Noto Sans CJK SC", sans-serif`;
    pen.fillText(String.fromCodePoint(code), 1, baseline);
    HEAPU8.set(pen.getImageData(0, 0, side, side).data.filter((_, at) => at % 4 === 3), coverage);
    return pen.measureText(String.fromCodePoint(code)).width;
  },
});
