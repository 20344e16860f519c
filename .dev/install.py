"""Installs conda-forge packages on a machine that has no conda: install.py PREFIX [--no-deps] PACKAGE..."""

import asyncio
import sys

from rattler import VirtualPackage, install, solve


async def create(prefix: str, words: list[str]) -> None:
    packages = [word for word in words if word != "--no-deps"]
    records = await solve(["conda-forge"], packages, virtual_packages=VirtualPackage.detect())
    if "--no-deps" in words:
        names = {package.split("=")[0] for package in packages}
        records = [record for record in records if record.name.normalized in names]
    megabytes = sum(record.size or 0 for record in records) // 1_000_000
    print(f"{len(records)} packages, {megabytes} MB", file=sys.stderr)
    await install(records, target_prefix=prefix, show_progress=sys.stderr.isatty())


if __name__ == "__main__":
    asyncio.run(create(sys.argv[1], sys.argv[2:]))
