// The JavaScript half of this folder's _web files. Emscripten links it in as a library.
addToLibrary({
  js_can_sleep: () => 'Suspending' in WebAssembly,
  js_milliseconds: () => performance.now(),

  // Lets the browser draw and take input. A timer would waste 4 ms each time, and far more in a hidden tab.
  $nextTurn: () => new Promise((resolve) => {
    const {port1, port2} = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(null);
  }),

  // The browser switches WebAssembly's own stack. C++ has a second one in its memory, which is ours to switch.
  $pageStack: 0,
  js_start_sideline__deps: ['$nextTurn', '$pageStack', '$stackSave', '$stackRestore', '$getWasmTableEntry',
                            'js_can_sleep', 'malloc', 'free'],
  js_start_sideline: (run, argument) => void nextTurn().then(async () => {
    const stack = _malloc({{{ STACK_SIZE }}});
    const work = getWasmTableEntry(run);
    if (!_js_can_sleep() || !stack) return work(argument);
    pageStack = stackSave();
    stackRestore(stack + {{{ STACK_SIZE }}} & ~15);
    await WebAssembly.promising(work)(argument);
    stackRestore(pageStack);
    _free(stack);
  }),

  // Makes an async function into one that C++ can call from a sideline, as if it returned when it is done.
  $asleep__deps: ['$nextTurn', '$pageStack', '$stackSave', '$stackRestore'],
  $asleep: (wait) => !('Suspending' in WebAssembly) ? abort : new WebAssembly.Suspending(async (...all) => {
    const stack = stackSave();
    stackRestore(pageStack);
    await wait(...all);
    await nextTurn();
    stackRestore(stack);
  }),

  js_sleep__deps: ['$asleep'],
  js_sleep: '=asleep((milliseconds) => milliseconds && new Promise((wake) => setTimeout(wake, milliseconds)))',

  // These two know the layouts of RawRequest and RawAnswer.
  $readRequest__deps: ['$UTF8ToString'],
  $readRequest: (at) => {
    const [address, type, posted, bytes] = HEAPU32.subarray(at >> 2);
    return {
      address: UTF8ToString(address),
      method: posted ? 'POST' : 'GET',
      headers: posted ? {'Content-Type': UTF8ToString(type)} : {},
      body: posted ? HEAPU8.slice(posted, posted + bytes) : null,
    };
  },
  $writeAnswer__deps: ['malloc'],
  $writeAnswer: (at, status, bytes) => {
    const body = _malloc(bytes.length + 1);
    if (body) HEAPU8.set(bytes, body);
    HEAPU32.set(body ? [status, body, bytes.length] : [0, 0, 0], at >> 2);
  },

  $fetchInto__deps: ['$readRequest', '$writeAnswer'],
  $fetchInto: async (request, answer) => {
    const {address, ...options} = readRequest(request);
    try {
      const response = await fetch(address, options);
      writeAnswer(answer, response.status, new Uint8Array(await response.arrayBuffer()));
    } catch {
      writeAnswer(answer, 0, []);
    }
  },
  js_fetch_asleep__deps: ['$asleep', '$fetchInto'],
  js_fetch_asleep: '=asleep(fetchInto)',

  js_fetch_awake__deps: ['$readRequest', '$writeAnswer'],
  js_fetch_awake: (request, answer) => {
    const {address, method, headers, body} = readRequest(request);
    const asking = new XMLHttpRequest();
    try {
      asking.open(method, address, false);
      for (const header of Object.entries(headers)) asking.setRequestHeader(...header);
      asking.overrideMimeType('text/plain; charset=x-user-defined');  // one character for each byte
      asking.send(body);
      writeAnswer(answer, asking.status, Uint8Array.from(asking.responseText, (it) => it.charCodeAt(0)));
    } catch {
      writeAnswer(answer, 0, []);
    }
  },

  js_download__deps: ['$UTF8ToString'],
  js_download: (name, bytes, count) => {
    const link = document.createElement('a');
    link.download = UTF8ToString(name);
    link.href = URL.createObjectURL(new Blob([HEAPU8.slice(bytes, bytes + count)]));
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60000);
  },
});
