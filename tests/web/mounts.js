// Shows report.cpp the folder that it was started in, and that folder's assets where a page has them.
Module['preRun'] = () => {
  for (const [inside, outside] of [['/here', '.'], ['/warploom/assets', 'assets']]) {
    FS.mkdirTree(inside);
    FS.mount(NODEFS, {root: outside}, inside);
  }
  FS.chdir('/here');
};
