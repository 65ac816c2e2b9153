"""Runs a test's script, and tells deoptcheck what it asks for: one line of JSON each way."""

import json
import os
import runpy
import socket
import subprocess
import traceback
from pathlib import Path
from typing import Any

LINK_FD = 3

os.set_inheritable(LINK_FD, False)
_link = socket.socket(fileno=LINK_FD).makefile("rw", encoding="utf-8")


class NotUnderstood(AttributeError):
    """The script uses something of ART's context that this one lacks."""


class Partial:
    """An object that names what a script misses in it."""

    known_as = "ctx"

    def __getattr__(self, name: str) -> Any:
        raise NotUnderstood(f"{self.known_as}.{name}")


def receive() -> Any:
    line = _link.readline()
    if not line:
        os._exit(1)
    return json.loads(line)


def ask(**message: Any) -> Any:
    _link.write(json.dumps(message, default=os.fspath) + "\n")
    _link.flush()
    return receive()


def _place_of(error: BaseException, script: Path) -> str:
    if isinstance(error, SyntaxError):
        return f":{error.lineno or 1}"
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if frame.filename == str(script)]
    return f":{own[-1].lineno}" if own else ""


def _cause_of(error: BaseException) -> str:
    if isinstance(error, SyntaxError):
        return error.msg
    if isinstance(error, subprocess.CalledProcessError):
        return f"{error.cmd} ended with status {error.returncode}"
    if isinstance(error, AssertionError) and not error.args:
        return traceback.extract_tb(error.__traceback__)[-1].line or "an assertion failed"
    return f"{type(error).__name__}: {error}"


def _kind_of(error: BaseException) -> str:
    if isinstance(error, SyntaxError):
        return "unreadable"
    return "refused" if isinstance(error, AssertionError) else "failed"


def call(script: Path, function: str, *arguments: object) -> bool:
    """Calls the script's function. If that fails, says why and gives False."""
    try:
        names = runpy.run_path(str(script))
        if function not in names:
            raise SyntaxError(f"it defines no function {function}")
        names[function](*arguments)
        return True
    except NotUnderstood as error:
        ask(trouble="unknown", place="", cause=str(error))
    except ModuleNotFoundError as error:
        ask(trouble="unknown", place="", cause=f"the module {error.name}")
    except (Exception, SystemExit) as error:
        ask(trouble=_kind_of(error), place=_place_of(error, script), cause=_cause_of(error))
    return False
