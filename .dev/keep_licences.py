"""Copies each conda package's licences out of the download cache, which is about to go: keep_licences.py PREFIX"""

import json
import shutil
import sys
from pathlib import Path

if __name__ == "__main__":
    prefix = Path(sys.argv[1])
    for path in prefix.glob("conda-meta/*.json"):
        record = json.loads(path.read_text())
        licences = Path(record["extracted_package_dir"], "info", "licenses")
        if licences.is_dir():
            shutil.copytree(licences, prefix / "licences" / record["name"])
