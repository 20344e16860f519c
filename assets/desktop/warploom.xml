<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-warploom-trace">
    <comment>Warploom trace</comment>
    <magic><match type="string" offset="0" value="WARPLOOM"/></magic>
    <glob pattern="*.wlt"/>
  </mime-type>
</mime-info>
