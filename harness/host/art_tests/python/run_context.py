"""Runs the run.py of the current directory, which only lists the steps that are to be taken."""

import copy
import os
import shlex
import string
from pathlib import Path
from typing import Any, Dict, List, Optional

import script_link

STDOUT_FILE = "test-stdout.txt"

_first_environment = dict(os.environ)


class WholeWord(str):
    """A word of deoptcheck's command line, which no shell is to take apart."""


class Environment:
    """Variables as attributes."""

    def __getattr__(self, name: str) -> Optional[str]:
        return os.environ.get(name)

    def __setattr__(self, name: str, value: object) -> None:
        os.environ[name] = str(value)


class Arguments(script_link.Partial):
    """The flags of the run, under the names that ART gives them."""

    known_as = "args"

    def __init__(self, values: Dict[str, Any]) -> None:
        for name, value in values.items():
            setattr(self, name, list(map(WholeWord, value)) if isinstance(value, list) else value)


def words_of(text: object) -> List[str]:
    """ART pastes a script's options into a command line."""
    if isinstance(text, WholeWord):
        return [text]
    return [string.Template(word).safe_substitute(os.environ) for word in shlex.split(str(text))]


def changed_variables() -> List[str]:
    return [f"{name}={text}" for name, text in os.environ.items()
            if _first_environment.get(name) != text]


class RunContext(script_link.Partial):
    """What ART gives a run.py."""

    def __init__(self, is_on_device: bool) -> None:
        self.env = Environment()
        self.target = is_on_device
        self.chroot = ""
        self.dex_location = os.environ["DEX_LOCATION"]
        self.test_name = os.environ["TEST_NAME"]
        self.expected_stdout = Path.cwd() / "expected-stdout.txt"
        self.expected_stderr = Path.cwd() / "expected-stderr.txt"

    def echo(self, text: str) -> None:
        self.run(f"echo {text} > {STDOUT_FILE}")

    def export(self, **variables: object) -> None:
        for name, value in variables.items():
            os.environ[name] = " ".join(words_of(value))

    def run(
        self, cmd: str, check: bool = True, expected_exit_code: int = 0, desc: Optional[str] = None
    ) -> None:
        status = expected_exit_code if check else None
        script_link.ask(shell=cmd, status=status, environment=changed_variables())

    def default_run(self, args: Arguments, **keywords: Any) -> None:
        values = copy.deepcopy(vars(args))
        for name, value in keywords.items():
            is_more = isinstance(values.get(name), list) and isinstance(value, list)
            values[name] = values[name] + value if is_more else value
        for name, value in values.items():
            if isinstance(value, list):
                values[name] = [word for text in value for word in words_of(text)]
        script_link.ask(keywords=values, environment=changed_variables())


def main() -> None:
    given = script_link.receive()
    context = RunContext(given["isOnDevice"])
    if script_link.call(Path("run.py"), "run", context, Arguments(given["arguments"])):
        script_link.ask(
            done=True,
            stdout=os.path.relpath(context.expected_stdout),
            stderr=os.path.relpath(context.expected_stderr),
        )


if __name__ == "__main__":
    main()
