#!/usr/bin/env python3
"""Stands in for Android's soong_zip, with the flags that ART's tests give it."""

import os
import sys
import zipfile
from pathlib import Path
from typing import Dict, Iterator, List


def give_up(flag: str) -> None:
    reason = f"its scripts give soong_zip the flag {flag}, which is not supported"
    Path(os.environ["DEOPTCHECK_UNSUPPORTED"]).write_text(reason, encoding="utf-8")
    sys.exit(reason)


def files_at(path: Path) -> List[Path]:
    return sorted(file for file in path.rglob("*") if file.is_file()) if path.is_dir() else [path]


def main(words: Iterator[str]) -> None:
    output = ""
    root = "."
    drops_folders = False
    method = zipfile.ZIP_DEFLATED
    files: Dict[str, Path] = {}
    for flag in words:
        if flag == "-o":
            output = next(words)
        elif flag == "-C":
            root, drops_folders = next(words), False
        elif flag == "-j":
            drops_folders = True
        elif flag == "-L":
            method = zipfile.ZIP_STORED if next(words) == "0" else zipfile.ZIP_DEFLATED
        elif flag in ("-f", "-D"):
            for file in files_at(Path(next(words))):
                files[file.name if drops_folders else os.path.relpath(file, root)] = file
        elif flag not in ("--jar", "-jar"):
            give_up(flag)
    with zipfile.ZipFile(output, "w", method, strict_timestamps=False) as archive:
        for name, file in files.items():
            archive.write(file, name)


if __name__ == "__main__":
    main(iter(sys.argv[1:]))
