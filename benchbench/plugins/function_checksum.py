"""Checksum functions as cloudpickle serialises them, without file names and line numbers."""

import dis
import io
import sys
from hashlib import sha256
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle


def compute_function_checksum(value: object) -> tuple[str, set[str]]:
    """Return the checksum of `value`, and the modules that it refers to by name."""
    content = io.BytesIO()
    pickler = _ChecksumPickler(content)
    pickler.dump(value)
    return sha256(content.getbuffer()).hexdigest(), pickler.modules


class _ChecksumPickler(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.modules: set[str] = set()

    def persistent_id(self, value: Any) -> Any:
        if isinstance(value, ModuleType):
            self.modules.add(name := value.__name__)
            self.modules.update(key for key in list(sys.modules) if key.startswith(f"{name}."))
            return name
        if isinstance(value, CodeType):
            instructions = dis.get_instructions(value)
            for module in [
                instruction.argval
                for instruction in instructions
                if instruction.opname == "IMPORT_NAME"
            ]:
                self.modules.update([module, *(f"{module}.{name}" for name in value.co_names)])
            names = value.co_names, value.co_varnames, value.co_argcount
            return value.co_code, value.co_exceptiontable, value.co_consts, names
        return sorted(value, key=repr) if type(value) in (set, frozenset) else None

    def reducer_override(self, value: Any) -> Any:
        """Reduce functions and classes to the parts that are equal in every process.

        The output is never unpickled, so it only has to identify the value.
        """
        if isinstance(value, FunctionType | type):
            if (reduced := super().reducer_override(value)) is not NotImplemented:
                definition = value.__bases__ if isinstance(value, type) else value.__code__
                return tuple, (value.__name__, definition), reduced[2:3]
            self.modules.add(value.__module__)
        elif callable(value) and "__wrapped__" in getattr(value, "__dict__", ()):
            if value.__module__ == "__main__" or "<locals>" in value.__qualname__:  # numba, a cache
                return tuple, (), (value.__wrapped__, getattr(value, "targetoptions", None))
            self.modules.add(value.__module__)
            return tuple, (value.__module__, value.__qualname__)
        return NotImplemented
