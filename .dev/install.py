"""Installs conda-forge packages on a machine that has no conda: install.py PREFIX PACKAGE..."""

import asyncio
import sys

from rattler import VirtualPackage, install, solve


async def create(prefix: str, packages: list[str]) -> None:
    records = await solve(["conda-forge"], packages, virtual_packages=VirtualPackage.detect())
    megabytes = sum(record.size or 0 for record in records) // 1_000_000
    print(f"{len(records)} packages, {megabytes} MB", file=sys.stderr)
    await install(records, target_prefix=prefix, show_progress=sys.stderr.isatty())


if __name__ == "__main__":
    asyncio.run(create(sys.argv[1], sys.argv[2:]))
