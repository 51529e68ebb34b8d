"""Run an R function as a method. One R process serves all of a worker's calls to it."""

import os
import re
import secrets
import shutil
import subprocess
import sys
import weakref
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

from benchbench.plugins.external.program import Program, map_into_root

# Maps each argument that an R function may request to the plugin input it is derived from.
R_INPUTS = {
    **{name: name for name in ("expression", "sets", "design", "blocks", "weights", "ranking")},
    **{
        "case": "design",
        "contrast": "design",
        "set_weights": "set_weights",
        "labelings": "labelings",
        "permutations": "permutations",
    },
}

_SCRIPT_DIRECTORY = Path(__file__).parent
_PACKAGE_REFERENCE = re.compile(
    r"""(?:library|require|requireNamespace|loadNamespace)\(\s*["']?([\w.]+)|([\w.]+):::?[\w.`]"""
)


class RFunction(Program):
    """An R function, which is defined in the first of `files`."""

    def __init__(
        self,
        declaration: Path,
        location: str,
        files: list[Path],
        inputs: list[str],
        options: Mapping[str, Any],
        function: str,
        kind: str,
    ) -> None:
        plugin_inputs = {"data", "rng", *(R_INPUTS[name] for name in inputs)}
        plugin_inputs |= {"sets"} if "set_weights" in plugin_inputs else set()
        super().__init__(declaration, location, files, sorted(plugin_inputs), options)
        self.script, self.function, self._inputs, self._kind = files[0], function, inputs, kind
        self._session: _RSession | None = None

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_session": None}

    def get_versions(self) -> str:
        scripts = [text for path, text in self.files.items() if path.suffix.lower() == ".r"]
        matches = _PACKAGE_REFERENCE.findall(b"\n".join(scripts).decode(errors="replace"))
        packages = " ".join(sorted({"".join(groups) for groups in matches}))
        process = subprocess.run(
            [self.locate_executable("Rscript"), "--default-packages=NULL", "versions.R"],
            cwd=_SCRIPT_DIRECTORY, env=os.environ | {"BENCHBENCH_PACKAGES": packages}, check=False,
            stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace",
        )  # fmt: skip
        if process.returncode:
            raise self.build_error("needs R, which failed to start.", process.stderr)
        return process.stdout.splitlines()[-1] + (_SCRIPT_DIRECTORY / "serve.R").read_text(
            encoding="utf-8"
        )

    def __call__(self, **plugin_arguments: Any) -> Any:
        from benchbench.plugins.external import r_messages

        request = r_messages.encode_request(plugin_arguments, self._inputs, self.options)
        if self._session is None or self._session.process.poll() is not None:
            self._session = _RSession(self)
        try:
            reply, output = self._session.send_request(request)
        except BaseException:  # such as Ctrl-C: the next call must not read this call's reply
            self._session.close()
            raise
        if reply is None:
            status = self._session.process.returncode
            raise self.build_error(f"terminated its R process with status {status}.", output)
        values = r_messages.decode_message(reply)
        if "error" in values:
            reason = self._session.restore_paths(values["error"][0])
            raise self.build_error(f"failed in R: {reason}", output)
        sys.stderr.write(output)
        return r_messages.convert_result(values, self._kind)


class _RSession:
    """A persistent R process. Values are exchanged through two files, separate from R's output.

    A line on R's standard input starts a call, and a random token in its output ends it. R exits
    when its standard input closes, which also happens if this process is killed.
    """

    def __init__(self, function: RFunction) -> None:
        rscript = function.locate_executable("Rscript")
        self._scratch = Path(mkdtemp(prefix="benchbench-")).resolve()
        self._root = self._scratch / "files"
        self._token = secrets.token_hex()
        shutil.copy(_SCRIPT_DIRECTORY / "serve.R", self._scratch)
        environment = {
            "BENCHBENCH_HOME": str(function.copy_to(self._root)),
            "BENCHBENCH_SCRIPT": str(map_into_root(self._root, function.script)),
            "BENCHBENCH_FUNCTION": function.function,
            "BENCHBENCH_TOKEN": self._token,
        }
        self.process = subprocess.Popen(
            [rscript, "serve.R"], cwd=self._scratch, env=os.environ | environment,
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
        )  # fmt: skip
        self.close = weakref.finalize(self, _stop_process, self.process, self._scratch)

    def send_request(self, request: bytes) -> tuple[bytes | None, str]:
        """Return the reply, or None if R has exited, and the text that R printed."""
        assert self.process.stdin is not None and self.process.stdout is not None
        (self._scratch / "request").write_bytes(request)
        with suppress(BrokenPipeError):
            os.write(self.process.stdin.fileno(), b"\n")
        output, reply = [], None
        for line in self.process.stdout:
            text, token, _ = line.partition(self._token.encode())
            output.append(text)
            if token:
                reply = (self._scratch / "reply").read_bytes()
                break
        else:
            self.process.wait()
            self.close()
        return reply, self.restore_paths(b"".join(output).decode(errors="replace"))

    def restore_paths(self, text: str) -> str:
        """Replace the paths of the private copies in `text` by those of the user's files."""
        return text.replace(str(self._root), "")


def _stop_process(process: subprocess.Popen[bytes], scratch: Path) -> None:
    with process:
        assert process.stdin is not None
        process.stdin.close()
        try:
            process.wait(1)
        except subprocess.TimeoutExpired:
            process.kill()
    shutil.rmtree(scratch, ignore_errors=True)
