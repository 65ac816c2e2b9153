"""Runs the build.py of the current directory. The environment names the tools."""

import functools
import os
import subprocess
from pathlib import Path
from typing import Any, Dict, Sequence, Union

import script_link

Word = Union[str, Path, Sequence[Path]]


class BuildContext(script_link.Partial):
    """What ART gives a build.py."""

    def __init__(self, mode: str, tool_variables: Dict[str, str]) -> None:
        self.mode = mode
        self.jvm = mode == "jvm"
        self.host = mode == "host"
        self.target = mode == "target"
        self.test_name = os.environ["TEST_NAME"]
        self.test_dir = Path.cwd()
        self.android_build_top = Path(os.environ["ANDROID_BUILD_TOP"])
        self.java_home = Path(os.environ["JAVA_HOME"])
        self.java_path = Path(os.environ["JAVA"])
        self.javac_path = Path(os.environ["JAVAC"])
        self.javac_args = os.environ["JAVAC_ARGS"]
        self.bash_env = dict(os.environ)
        self.javac = functools.partial(self.run, self.javac_path)
        for name, variable in tool_variables.items():
            path = Path(os.environ[variable])
            setattr(self, name, functools.partial(self.run, path))
            setattr(self, name + "_path", path)

    def bash(self, cmd: str) -> "subprocess.CompletedProcess[bytes]":
        return subprocess.run(
            cmd, shell=True, executable="bash", cwd=self.test_dir, env=self.bash_env, check=True
        )

    def run(self, executable: Path, args: Sequence[Word]) -> "subprocess.CompletedProcess[str]":
        words = ["bash"] if executable.suffix == ".sh" else []
        for word in [executable, *args]:
            words.append(str(word) if isinstance(word, (str, Path)) else ":".join(map(str, word)))
        done = subprocess.run(
            words,
            cwd=self.test_dir,
            env=self.bash_env,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            check=False,
        )
        print(done.stdout, end="", flush=True)
        done.check_returncode()
        return done

    def default_build(self, **keywords: Any) -> None:
        script_link.ask(keywords=keywords)


def main() -> None:
    given = script_link.receive()
    context = BuildContext(given["mode"], given["tools"])
    if script_link.call(Path("build.py"), "build", context):
        script_link.ask(done=True)


if __name__ == "__main__":
    main()
